//! The commands of which a player may give one in a cycle.

use std::f64::consts::PI;

use fuss_soccer_model::{Polar, Vec2, wrap};
use fuss_soccer_wire::player_command::PlayerCommand;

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

impl Action {
    /// The nearest to a command, if that is for the body.
    #[doc(hidden)]
    pub fn of(command: &PlayerCommand) -> Option<Self> {
        let ahead = |leg: Option<Polar>| {
            leg.map_or(0.0, |it| Vec2::polar(it.length, it.direction.to_radians()).x)
        };
        Some(match *command {
            PlayerCommand::Move(to) => Self::Move(to),
            PlayerCommand::Turn(moment) => Self::Turn { moment: moment.to_radians() },
            PlayerCommand::Dash(it) => {
                Self::Dash { power: it.length, angle: it.direction.to_radians() }
            }
            PlayerCommand::DashLegs { left, right } => {
                Self::Stride { left: ahead(left), right: ahead(right) }
            }
            PlayerCommand::Kick(it) => {
                Self::Kick { power: it.length, angle: it.direction.to_radians() }
            }
            PlayerCommand::Tackle { direction, .. } => {
                Self::Tackle { angle: direction.to_radians() }
            }
            PlayerCommand::Catch(direction) => Self::Catch { angle: direction.to_radians() },
            _ => return None,
        })
    }

    /// Its numbers are such that text keeps them.
    pub(crate) fn command(self) -> Option<PlayerCommand> {
        let polar = |power, angle| Polar { length: rounded(power), direction: degrees(angle) };
        let leg = |power: f64| Some(polar(power.abs(), if power < 0.0 { PI } else { 0.0 }));
        Some(match self {
            Self::Wait => return None,
            Self::Move(to) => PlayerCommand::Move(Vec2::new(rounded(to.x), rounded(to.y))),
            Self::Turn { moment } => PlayerCommand::Turn(degrees(moment)),
            Self::Dash { power, angle } => PlayerCommand::Dash(polar(power, angle)),
            Self::Stride { left, right } => {
                PlayerCommand::DashLegs { left: leg(left), right: leg(right) }
            }
            Self::Kick { power, angle } => PlayerCommand::Kick(polar(power, angle)),
            Self::Tackle { angle } => {
                PlayerCommand::Tackle { direction: degrees(angle), foul: false }
            }
            Self::Catch { angle } => PlayerCommand::Catch(degrees(angle)),
        })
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
