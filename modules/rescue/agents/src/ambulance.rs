//! An ambulance team carries hurt civilians to refuges.

use fuss_rescue_model::Nothing;
use fuss_rescue_model::area::Kind;
use fuss_rescue_model::command::Order;

use crate::schema::Note;
use crate::schema::note::Topic;
use crate::turn::Turn;

/// It waits by a civilian who has no more buriedness than this, each point of which counts for...
pub const NEARLY_FREE: u32 = 20;
/// ...so many metres.
const WAIT: f64 = 30.0;
const SHUN_FULL_REFUGE: u32 = 60;

impl Turn<'_> {
    pub fn as_ambulance(&mut self) -> Option<Order> {
        if self.me.person.passenger.is_some() {
            return self.deliver();
        }
        let Some(note) = self.choose(1, Self::cost_of_carrying) else {
            return self.search().map(Order::Move);
        };
        let patient = self
            .percept
            .people()
            .find(|it| it.id == note.subject && it.person.area == self.here.id);
        match patient {
            Some(patient) => (patient.buriedness == 0).then_some(Order::Load(patient.id)),
            None => self.go_to(note.area),
        }
    }

    fn cost_of_carrying(&self, note: &Note) -> Option<f64> {
        let is_civilian = self.senses.map.agent(note.subject).is_none();
        let is_due =
            matches!(note.topic(), Topic::Hurt | Topic::Buried) && note.buriedness() <= NEARLY_FREE;
        (is_civilian && is_due && !self.is_burning(note.area))
            .then(|| f64::from(note.buriedness()) * WAIT)
    }

    fn deliver(&mut self) -> Option<Order> {
        if !self.percept.full_refuges().is_empty() {
            self.shun(self.here.id, SHUN_FULL_REFUGE);
        }
        let refuge = self.nearest(&self.briefing.refuges)?;
        match self.here.kind == Kind::Refuge && (refuge == self.here.id || self.shuns(refuge)) {
            true => Some(Order::Unload(Nothing {})),
            false => self.go_to(refuge),
        }
    }
}
