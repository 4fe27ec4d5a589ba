//! What the soccer modules share: the state of a match, its parameters, and the [`blocks`] and
//! [`phases`] through which the modules work together. A module that adds to the game needs only
//! this crate and `libfuss`.
//!
//! A new rule reads the [`World`], and makes its call with a [`Request`], as a trainer would:
//!
//! ```
//! use fuss_soccer_model::blocks::{REQUESTS, WORLD};
//! use fuss_soccer_model::request::{Award, Kind};
//! use fuss_soccer_model::{PlayMode, Player, Request, Settings, Side, Vec2, World, phases, pitch};
//! # use fuss_sdk as libfuss;
//! use libfuss::{Cycle, Declaration, Harness, Module, Phase, Result};
//!
//! /// Only the goalie may enter its team's goal area.
//! struct GoalAreaRule;
//!
//! impl Module for GoalAreaRule {
//!     fn declare(&self, me: &mut Declaration) {
//!         // After the referee, and before anything is published.
//!         let phase = Phase::after("goal-area", phases::FIELD, 80);
//!         me.join_phase(phase).reads(WORLD).writes(REQUESTS);
//!     }
//!
//!     fn cycle(&mut self, cycle: &mut Cycle) -> Result {
//!         let world = cycle.download(WORLD)?;
//!         let trespasses = |p: &&Player| !p.goalie && pitch::goal_area(p.side()).contains(p.pos);
//!         if world.mode == PlayMode::PlayOn
//!             && let Some(player) = world.on_pitch().find(trespasses)
//!         {
//!             let side = Some(player.side().other());
//!             let kind = Some(Kind::Award(Award { pos: player.pos, side, ..Award::default() }));
//!             cycle.upload(REQUESTS, Request { kind, ..Request::default() })?;
//!         }
//!         Ok(())
//!     }
//! }
//!
//! # fn main() -> Result {
//! let mut world = World::new(&Settings::default());
//! world.mode = PlayMode::PlayOn;
//! (world.players[1].on_pitch, world.players[1].pos) = (true, Vec2::new(-50.0, 0.0));
//!
//! let mut rule = Harness::new(GoalAreaRule);
//! rule.upload(WORLD, world)?;
//! rule.cycle("goal-area")?;
//! let call = &rule.download(REQUESTS)?[0].kind;
//! assert!(matches!(call, Some(Kind::Award(Award { side: Some(Side::Right), .. }))));
//! # Ok(())
//! # }
//! ```
//!
//! Lengths are in metres, angles in radians and times in cycles, except in a client's commands,
//! which keep their degrees. From the centre spot, x runs towards the right team's goal, and y down
//! the screen.
//!
//! Most structs here are messages of the protobuf package `fuss.soccer.v1`, to which any release
//! may add fields. Build them with `..Default::default()`, and match them with `..`. Only [`Vec2`]
//! and [`Polar`] will never grow.
#![warn(missing_docs)]

pub mod blocks;
mod chance;
mod collision;
pub mod events;
mod geometry;
mod ids;
mod mode;
mod named;
pub mod phases;
pub mod pitch;
mod player;
mod schema;
pub mod settings;
mod world;

pub use geometry::{Rect, wrap};
pub use ids::{PlayerId, Side};
pub use mode::PlayMode;
pub use schema::{
    Action, Advice, Analysis, Arm, Ball, Clock, Contact, Counts, Graphic, Head, Incident, Language,
    News, Nothing, Orders, Play, Player, Polar, Remark, Request, Speech, Stamina, Team, Thought,
    Totals, Vec2, ViewWidth, World, action, advice, analysis, incident, news, orders, play,
    request, thought,
};
pub use settings::{PlayerType, Settings};
// For the built-in modules alone.
#[doc(hidden)]
pub use {
    collision::{Collisions, REBOUND},
    geometry::{EPSILON, bound},
    schema::{Benches, Notebook, Roster, Transcript, benches, notebook, roster},
};
