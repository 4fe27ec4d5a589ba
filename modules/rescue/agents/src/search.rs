//! What an agent does when it knows of nothing better: it looks into buildings.

use fuss_rescue_model::area::{Kind, Material};
use fuss_rescue_model::atlas::Place;
use fuss_rescue_model::geometry::{Bounds, METRE};
use fuss_rescue_model::{Id, Move};
use fuss_sdk::Random;

use crate::turn::Turn;

/// In metres: how far it looks for work outside its district, and what that counts for.
const NEIGHBOURHOOD: f64 = 150.0;
const ABROAD: f64 = 120.0;
/// Steel and concrete seldom bury anybody.
const STURDY: f64 = 400.0;

impl Turn<'_> {
    pub fn search(&mut self) -> Option<Move> {
        self.mind.task = None;
        let (atlas, is_inside) = (&self.briefing.atlas, self.here.kind.is_building());
        if is_inside {
            self.announce_done(self.here.id);
        }
        let is_open = |&id: &Id| {
            id != self.here.id
                && atlas.place(id).is_some_and(|it| !it.kind.is_building() || self.is_wanted(it))
        };
        let goal =
            self.crying().or(self.mind.searching.filter(is_open)).or_else(|| self.next_building());
        self.mind.searching = goal.or_else(|| self.anywhere());
        let order = self.head_for(self.mind.searching?, None);
        self.mind.searching = self.mind.searching.filter(|_| order.is_some());
        order
    }

    fn is_unsearched(&self, place: &Place) -> bool {
        place.kind.is_building() && place.kind != Kind::Refuge && !self.mind.is_done(place)
    }

    fn is_wanted(&self, place: &Place) -> bool {
        self.is_unsearched(place) && !self.shuns(place.id)
    }

    /// A building from which a civilian that nobody has found may be calling.
    pub fn crying(&self) -> Option<Id> {
        let is_unknown = |speaker| {
            self.senses.map.agent(speaker).is_none() && self.mind.note_on(speaker).is_none()
        };
        self.percept.heard().iter().find(|heard| is_unknown(heard.speaker))?;
        let odds = |place: &&Place| {
            (
                self.shuns(place.id),
                self.mind.searching != Some(place.id),
                self.cost_of_searching(place) as u64,
            )
        };
        self.within_earshot().min_by_key(odds).map(|place| place.id)
    }

    /// Those that have not been searched. People start at a building's centre.
    fn within_earshot(&self) -> impl Iterator<Item = &Place> {
        let voice = self.senses.settings.radio.channels.first().and_then(|channel| channel.range);
        let (at, range) = (self.me.person.at, f64::from(voice.unwrap_or(0)));
        let near = self.briefing.atlas.near(Bounds::around(at, range));
        near.filter(move |place| self.is_unsearched(place) && place.centre.distance(at) <= range)
    }

    fn cost_of_searching(&self, place: &Place) -> f64 {
        let is_wooden = self.senses.map.areas[place.index].material() == Material::Wood;
        self.distance_to(place.id) + if is_wooden { 0.0 } else { STURDY }
    }

    fn next_building(&self) -> Option<Id> {
        let atlas = &self.briefing.atlas;
        let own = self
            .briefing
            .districts
            .get(&self.me.id)?
            .iter()
            .filter_map(|&id| Some((atlas.place(id)?, 0.0)));
        let near = atlas
            .near(Bounds::around(self.me.person.at, NEIGHBOURHOOD * METRE))
            .map(|place| (place, ABROAD));
        let cost = |&(place, extra): &(&Place, f64)| (self.cost_of_searching(place) + extra) as u64;
        own.chain(near)
            .filter(|(place, _)| self.is_wanted(place))
            .min_by_key(cost)
            .map(|(place, _)| place.id)
    }

    /// A road to patrol, since fires and work may turn up anywhere.
    fn anywhere(&self) -> Option<Id> {
        let near =
            self.briefing.atlas.near(Bounds::around(self.me.person.at, NEIGHBOURHOOD * METRE));
        let roads: Vec<_> = near.filter(|place| !place.kind.is_building()).collect();
        let mut random = Random::new(0, "patrol", self.me.id.into(), self.senses.step.into());
        roads.get(random.below(roads.len())).map(|road| road.id)
    }
}
