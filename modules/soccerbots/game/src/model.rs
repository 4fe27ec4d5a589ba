//! What the field and the teams share: the game's state, measures, blocks and phases.
//!
//! Lengths are in metres from the centre spot. The left team attacks towards positive x.

use std::time::Duration;

use glam::DVec2;

pub use self::schema::*;

/// `fuss.soccerbots.v1`
#[allow(missing_docs, reason = "the schema explains the fields that need it")]
mod schema {
    include!(concat!(env!("OUT_DIR"), "/fuss.soccerbots.v1.rs"));
    fuss_sdk::protobuf_data!(crate::DESCRIPTORS, "fuss.soccerbots.v1": Game, Orders);
}

/// The blocks of a match.
pub mod blocks {
    use fuss_sdk::{Table, Value};

    use super::{Game, Orders};

    /// The robots, the ball and the score.
    pub const GAME: Value<Game> = Value::new("soccerbots.game");
    /// What each team's robots are to do, by [`Side::key`](super::Side::key).
    pub const ORDERS: Table<Orders> = Table::new("soccerbots.orders");
}

/// The phases of a step, in the order in which they run.
pub mod phases {
    use fuss_sdk::Phase;

    /// Teams give their orders. It is before [`FIELD`], with a tightness of 50.
    pub const THINK: &str = "think";
    /// The timer, in which all moves.
    // It has its module's name, so that the kernel's error names the module if that is missing.
    pub const FIELD: &str = "bots-field";

    /// One of the phases above, with its place.
    pub fn placed(name: &str) -> Phase {
        match name {
            THINK => Phase::before(name, FIELD, 50),
            FIELD => Phase::timer(name, super::STEP),
            _ => Phase::named(name),
        }
    }
}

/// The time that a step takes.
pub const STEP: Duration = Duration::from_millis(50);
/// How many robots a team has.
pub const PER_SIDE: usize = 5;

/// From goal to goal.
pub const PITCH_LENGTH: f64 = 2.74;
/// From wall to wall.
pub const PITCH_WIDTH: f64 = 1.525;
/// How far along each wall a corner is blocked.
pub const CORNER_BLOCK: f64 = 0.1;
/// From post to post.
pub const GOAL_WIDTH: f64 = 0.5;
/// Of a robot's round body.
pub const ROBOT_RADIUS: f64 = 0.06;
/// Of the ball.
pub const BALL_RADIUS: f64 = 0.02;

/// From the centre spot to a corner, were it not blocked.
pub(crate) const CORNER: DVec2 = DVec2::new(PITCH_LENGTH / 2.0, PITCH_WIDTH / 2.0);
/// From a robot's centre to that of a ball which it touches.
pub(crate) const TOUCH: f64 = ROBOT_RADIUS + BALL_RADIUS;

/// One of the two teams. In a scenario it is `"left"` or `"right"`.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// It attacks towards positive x.
    Left,
    /// It attacks towards negative x.
    Right,
}

impl Side {
    /// Its row in a table: 0 for the left, and 1 for the right.
    pub fn key(self) -> u64 {
        self as u64
    }

    /// Its opponent.
    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

impl Game {
    /// One side's robots, in the order of its [`Orders`].
    pub fn team(&self, side: Side) -> &[Robot] {
        self.robots.chunks(PER_SIDE).nth(side as usize).unwrap_or_default()
    }
}

// These two are hidden so that glam's version is no part of the interface.
#[doc(hidden)]
impl From<Vector> for DVec2 {
    fn from(Vector { x, y }: Vector) -> Self {
        Self::new(x, y)
    }
}

#[doc(hidden)]
impl From<DVec2> for Vector {
    fn from(DVec2 { x, y }: DVec2) -> Self {
        Self { x, y }
    }
}
