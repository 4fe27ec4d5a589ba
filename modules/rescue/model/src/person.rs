//! What follows from the messages about people.

use crate::area::Kind;
use crate::command::Order;
use crate::{Health, Map, Person, Role};

impl Role {
    /// A centre is a building that talks, and has no body.
    pub fn is_centre(self) -> bool {
        matches!(self, Self::AmbulanceCentre | Self::FireStation | Self::PoliceOffice)
    }
}

impl Person {
    /// One who is still in an ambulance there is not.
    pub fn is_in_refuge(&self, map: &Map) -> bool {
        self.carrier.is_none() && map.area(self.area).is_some_and(|it| it.kind() == Kind::Refuge)
    }
}

impl Health {
    /// What everybody starts with.
    pub const FULL_HP: u32 = 10_000;

    /// With full HP, and not buried.
    pub fn unhurt() -> Self {
        Self { hp: Self::FULL_HP, buriedness: 0, harm: Vec::new() }
    }

    /// What HP falls by in a step, outside a bed.
    pub fn damage(&self) -> u32 {
        self.harm.iter().sum::<f64>().round() as u32
    }

    /// The person is alive and not buried.
    pub fn can_act(&self) -> bool {
        self.hp > 0 && self.buriedness == 0
    }
}

impl Order {
    /// An agent has one action in a step. Speech and subscriptions are free.
    pub fn is_action(&self) -> bool {
        !matches!(self, Self::Speak(_) | Self::Subscribe(_))
    }
}
