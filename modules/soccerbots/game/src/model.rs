//! The measures of the game, its blocks and its phases.

use std::time::Duration;

use glam::DVec2;
use libfuss::{Phase, Table, Value};

include!(concat!(env!("OUT_DIR"), "/fuss.soccerbots.v1.rs"));

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors"));
libfuss::protobuf_data!(DESCRIPTORS, "fuss.soccerbots.v1": Game, Orders, Specialists);

/// The robots, the ball and the score.
pub const GAME: Value<Game> = Value::new("soccerbots.game");
/// The left team's under 0, and the right one's under 1.
pub const ORDERS: Table<Orders> = Table::new("soccerbots.orders");
/// By side too, for a team that specialises.
pub const SPECIALISTS: Table<Specialists> = Table::new("soccerbots.specialists");
/// A copy of those every two seconds, under twice the second plus the side.
pub const HISTORY: Table<Specialists> = Table::new("soccerbots.history").transient();

/// The timer, in which all moves.
pub const MOVE: &str = "move";
/// Its interval.
pub const STEP: Duration = Duration::from_millis(50);
/// The robots of a team.
pub const PER_SIDE: usize = 5;

/// From the centre spot to a corner, were it not blocked.
pub const CORNER: DVec2 = DVec2::new(2.74 / 2.0, 1.525 / 2.0);
/// How far along each wall a corner is blocked.
pub const CORNER_BLOCK: f64 = 0.1;
/// From post to post.
pub const GOAL_WIDTH: f64 = 0.5;
/// A robot's radius.
pub const ROBOT: f64 = 0.06;
/// The ball's.
pub const BALL: f64 = 0.02;

/// The phase in which teams give their orders.
pub fn thinking() -> Phase {
    Phase::before("think", MOVE, 50)
}

impl From<Vector> for DVec2 {
    fn from(Vector { x, y }: Vector) -> Self {
        Self::new(x, y)
    }
}

impl From<DVec2> for Vector {
    fn from(DVec2 { x, y }: DVec2) -> Self {
        Self { x, y }
    }
}
