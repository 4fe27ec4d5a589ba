//! A fire brigade puts out fires and, while it knows of none, digs people out.

use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::METRE;
use fuss_rescue_model::{Extinguish, Id};

use crate::schema::Note;
use crate::schema::note::Topic;
use crate::turn::Turn;

/// The metres that each point of buriedness counts for.
const DIGGING: f64 = 4.0;
/// How many work on one fire, and on one victim.
const FIRE_CREW: usize = 8;
pub const DIGGING_CREW: usize = 2;

impl Turn<'_> {
    pub fn as_brigade(&mut self) -> Option<Order> {
        let fire =
            self.choose(FIRE_CREW, |_, note| (note.topic() == Topic::Burning).then_some(0.0));
        let Some(note) = fire.or_else(|| self.choose(DIGGING_CREW, Self::cost_of_digging)) else {
            return self.search().map(Order::Move);
        };
        if fire.is_some() {
            self.fight(note.area)
        } else if self
            .percept
            .people()
            .any(|it| it.id == note.subject && it.person.area == self.here.id)
        {
            Some(Order::Dig(note.subject))
        } else {
            self.go_to(note.area)
        }
    }

    pub fn is_burning(&self, area: Id) -> bool {
        self.mind.note_on(area).is_some_and(|note| note.topic() == Topic::Burning)
    }

    fn cost_of_digging(&self, note: &Note) -> Option<f64> {
        (note.topic() == Topic::Buried).then(|| f64::from(note.buriedness()) * DIGGING)
    }

    fn fight(&mut self, building: Id) -> Option<Order> {
        let (settings, water) = (&self.senses.settings.fire, self.percept.water());
        let is_at_tap = self.briefing.taps.contains(&self.here.id);
        let in_reach = self.in_sight.iter().filter(|it| {
            it.fire.is_burning()
                && self.distance_to(it.area.id) * METRE < settings.hose_reach.into()
        });
        let coolest = in_reach.min_by_key(|it| it.fire.temperature as u64);
        let litres = water.min(settings.most_water);
        match coolest {
            Some(it) if litres > 0 && it.area.id != self.here.id => {
                Some(Order::Extinguish(Extinguish { building: it.area.id, litres }))
            }
            _ if is_at_tap && water < settings.tank / 2 => None,
            _ if water == 0 => self.go_to(self.nearest(&self.briefing.taps)?),
            _ => {
                let atlas = &self.briefing.atlas;
                let door = atlas.neighbours(atlas.place(building)?).next()?;
                self.go_to(door.id)
            }
        }
    }
}
