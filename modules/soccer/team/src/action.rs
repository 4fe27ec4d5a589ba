//! The commands of which a player may give one in a cycle.

use fuss_soccer_model::{Vec2, wrap};
use fuss_soccer_wire::put;
use fuss_soccer_wire::text::Piece;

/// Angles are in radians, from the way the body faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Wait,
    Move(Vec2),
    Turn { moment: f64 },
    Dash { power: f64, angle: f64 },
    Kick { power: f64, angle: f64 },
    Tackle { angle: f64 },
    Catch { angle: f64 },
}

impl Piece for Action {
    fn put_in(&self, out: &mut String) {
        match *self {
            Self::Wait => {}
            Self::Move(to) => put!(out, "(move ", rounded(to.x), ' ', rounded(to.y), ')'),
            Self::Turn { moment } => put!(out, "(turn ", degrees(moment), ')'),
            Self::Dash { power, angle } => {
                put!(out, "(dash ", rounded(power), ' ', degrees(angle), ')');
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
    if number.is_finite() { (number * 100.0).round() / 100.0 } else { 0.0 }
}
