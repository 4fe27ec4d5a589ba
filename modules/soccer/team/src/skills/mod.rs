//! How to run, intercept and kick: from a wish to this cycle's command. A skill keeps no plan, so
//! call it again in every cycle.

mod intercepting;
mod kicking;
mod running;

pub use self::intercepting::intercept;
pub(crate) use self::intercepting::{intercept_within, meet};
pub(crate) use self::kicking::{Foot, push};
pub use self::kicking::{kick, tackle_chance};
pub(crate) use self::running::{decaying_sum, drift, reach, step_to};
pub use self::running::{run_to, turn_to};

/// The most that a dash or a kick can have.
pub const FULL_POWER: f64 = 100.0;
