//! What follows from the messages about people.

use crate::command::Order;
use crate::{Health, Role};

impl Role {
    pub fn is_centre(self) -> bool {
        matches!(self, Self::AmbulanceCentre | Self::FireStation | Self::PoliceOffice)
    }

    /// Of its body, in millimetres.
    pub fn radius(self) -> f64 {
        if self == Self::Civilian { 200.0 } else { 500.0 }
    }
}

impl Health {
    pub const FULL_HP: u32 = 10_000;

    pub fn unhurt() -> Self {
        Self { hp: Self::FULL_HP, buriedness: 0, harm: Vec::new() }
    }

    /// What HP falls by in a step, outside a bed.
    pub fn damage(&self) -> u32 {
        self.harm.iter().sum::<f64>().round() as u32
    }

    pub fn can_act(&self) -> bool {
        self.hp > 0 && self.buriedness == 0
    }
}

impl Order {
    /// Speech and subscriptions are free.
    pub fn is_action(&self) -> bool {
        !matches!(self, Self::Speak(_) | Self::Subscribe(_))
    }
}
