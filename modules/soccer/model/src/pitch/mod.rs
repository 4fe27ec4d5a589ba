//! The measures of the pitch, in metres. The origin is the centre spot.

mod landmarks;

#[doc(hidden)]
pub use self::landmarks::{Landmark, landmarks};
use crate::{Rect, Side};

/// From the centre spot to a goal line.
pub const HALF_LENGTH: f64 = 52.5;
/// From the centre spot to a touchline.
pub const HALF_WIDTH: f64 = 34.0;
/// How far beyond the lines a player may go.
pub const MARGIN: f64 = 5.0;
/// The circle's radius, which is also how far opponents must keep from a set play.
pub const CENTRE_CIRCLE: f64 = 9.15;
/// From the goal line.
pub const PENALTY_AREA_LENGTH: f64 = 16.5;
/// Along the goal line.
pub const PENALTY_AREA_WIDTH: f64 = 40.32;
/// From the goal line.
pub const GOAL_AREA_LENGTH: f64 = 5.5;
/// Along the goal line.
pub const GOAL_AREA_WIDTH: f64 = 18.32;
/// Behind the goal line. A goal's width is a parameter.
pub const GOAL_DEPTH: f64 = 2.44;
/// The radius of a goalpost.
pub const POST_RADIUS: f64 = 0.06;

/// All that is within the lines.
pub const PITCH: Rect = Rect::across(-HALF_LENGTH, HALF_LENGTH, 2.0 * HALF_WIDTH);

/// The x that lies `depth` in front of a side's own goal line.
pub fn from_goal_line(side: Side, depth: f64) -> f64 {
    side.forward() * (depth - HALF_LENGTH)
}

/// The area in front of a side's own goal.
fn area(side: Side, depth: f64, width: f64) -> Rect {
    Rect::across(from_goal_line(side, 0.0), from_goal_line(side, depth), width)
}

/// A side's own half.
pub fn half(side: Side) -> Rect {
    area(side, HALF_LENGTH, 2.0 * HALF_WIDTH)
}

/// The penalty area that a side defends.
pub fn penalty_area(side: Side) -> Rect {
    area(side, PENALTY_AREA_LENGTH, PENALTY_AREA_WIDTH)
}

/// The goal area that a side defends.
pub fn goal_area(side: Side) -> Rect {
    area(side, GOAL_AREA_LENGTH, GOAL_AREA_WIDTH)
}
