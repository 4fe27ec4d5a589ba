//! A RoboCup 2D client library, and the built-in team that is written with it.
//!
//! A [`Team`] joins any server of protocol 19. Each of its players keeps a [`World`] from its own
//! senses, and in every cycle a behaviour turns that into one [`Action`]. Write the behaviour with
//! [`skills`], and leave to [`tactics`] whatever you do not study.
//!
//! ```no_run
//! use fuss_soccer_team::{Agreement, Team, skills, tactics};
//!
//! let team = Team::join("127.0.0.1:6000".parse()?, "Shooters", Agreement::default())?;
//! team.play(|mind| match mind.can_kick() && mind.ball.pos.x > 30.0 {
//!     true => skills::kick(mind, tactics::THEIR_GOAL, 3.0),
//!     false => tactics::decide(mind),
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Whichever side a player is on, it sees itself attack towards positive x. So in [`pitch`], its
//! own areas are those of [`Side::Left`]. Lengths are in metres, angles in radians and times in
//! cycles.
//!
//! Only [`Team`] has sockets and a clock. The players share nothing, so a seeded match in synch
//! mode is the same on every run.
#![warn(missing_docs)]

mod action;
mod agreement;
mod brain;
mod call;
mod coach;
mod gaze;
mod line_up;
mod mind;
mod network;
mod perception;
mod race;
pub mod skills;
mod speech;
pub mod tactics;
mod team;

pub use action::Action;
pub use agreement::Agreement;
#[doc(hidden)]
pub use brain::Brain;
pub use fuss_soccer_model::settings::ServerOptions;
pub use fuss_soccer_model::{PlayMode, PlayerId, PlayerType, Rect, Side, Vec2, pitch, wrap};
pub use mind::{Layer, Mind};
pub use perception::{Ball, Me, Other, Rules, World};
pub use team::Team;
