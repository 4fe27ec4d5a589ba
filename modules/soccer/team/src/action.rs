//! The commands of which a player may give one in a cycle.

use fuss_soccer_model::{Vec2, wrap};
use fuss_soccer_wire::put;
use fuss_soccer_wire::text::Piece;

/// The one body command of a cycle. Angles are in radians, from the way the body faces, and powers
/// go up to 100.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the arguments of the protocol's commands")]
pub enum Action {
    /// Sends no body command.
    Wait,
    /// Jumps to a place, before a kick-off or with a caught ball.
    Move(Vec2),
    /// Turns by less than `moment`, the faster the player moves.
    Turn { moment: f64 },
    /// Speeds up in a direction, without turning.
    Dash { power: f64, angle: f64 },
    /// Dashes with a power for each leg, which also turns the body. A negative one pushes back.
    Stride { left: f64, right: f64 },
    /// Adds to the ball's velocity.
    Kick { power: f64, angle: f64 },
    /// Reaches further than a kick, may fail, and leaves the player down for a while.
    Tackle { angle: f64 },
    /// Takes the ball in the goalie's hands.
    Catch { angle: f64 },
}

#[doc(hidden)]
impl Piece for Action {
    fn put_in(&self, out: &mut String) {
        match *self {
            Self::Wait => {}
            Self::Move(to) => put!(out, "(move ", rounded(to.x), ' ', rounded(to.y), ')'),
            Self::Turn { moment } => put!(out, "(turn ", degrees(moment), ')'),
            Self::Dash { power, angle } => {
                put!(out, "(dash ", rounded(power), ' ', degrees(angle), ')');
            }
            Self::Stride { left, right } => {
                let angle = |power: f64| if power < 0.0 { 180 } else { 0 };
                put!(out, "(dash (l ", rounded(left.abs()), ' ', angle(left), ") (r ");
                put!(out, rounded(right.abs()), ' ', angle(right), "))");
            }
            Self::Kick { power, angle } => {
                put!(out, "(kick ", rounded(power), ' ', degrees(angle), ')');
            }
            Self::Tackle { angle } => put!(out, "(tackle ", degrees(angle), ')'),
            Self::Catch { angle } => put!(out, "(catch ", degrees(angle), ')'),
        }
    }
}

pub fn degrees(angle: f64) -> f64 {
    rounded(wrap(angle).to_degrees())
}

/// A command that the server cannot read would take the `(done)` after it along, so numbers are
/// kept finite and free of exponents.
fn rounded(number: f64) -> f64 {
    if number.abs() < 1e4 { (number * 100.0).round() / 100.0 } else { 0.0 }
}
