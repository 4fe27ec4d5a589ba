//! SoccerBots, the five-a-side robot game of TeamBots. A team of your own is a module that needs
//! only [`model`] and `libfuss`. This one sends all its robots after the ball:
//!
//! ```
//! use fuss_soccerbots::model::blocks::{GAME, ORDERS};
//! use fuss_soccerbots::model::{Game, Order, Orders, Robot, Side, Vector, phases};
//! # use fuss_sdk as libfuss;
//! use libfuss::{Cycle, Declaration, Harness, Module, Result};
//!
//! #[derive(serde::Deserialize)]
//! struct Swarm {
//!     side: Side,
//! }
//!
//! impl Module for Swarm {
//!     fn declare(&self, me: &mut Declaration) {
//!         me.join_phase(phases::placed(phases::THINK)).reads(GAME).writes(ORDERS);
//!     }
//!
//!     fn cycle(&mut self, cycle: &mut Cycle) -> Result {
//!         let game = cycle.download(GAME)?;
//!         let chase = |robot: &Robot| Order {
//!             way: Vector { x: game.ball.x - robot.pos.x, y: game.ball.y - robot.pos.y },
//!             kick: true,
//!         };
//!         let robots = game.team(self.side).iter().map(chase).collect();
//!         cycle.upload(ORDERS, (self.side.key(), Orders { robots }))
//!     }
//! }
//!
//! let mut test = Harness::new(Swarm { side: Side::Left });
//! let (robots, ball) = (vec![Robot::default(); 10], Vector { x: 1.0, y: 0.0 });
//! test.upload(GAME, Game { robots, ball, ..Game::default() })?;
//! test.cycle(phases::THINK)?;
//! assert_eq!(test.download(ORDERS)?.get(Side::Left.key()).unwrap().robots[0].way, ball);
//! # Ok::<(), libfuss::Error>(())
//! ```
#![warn(missing_docs)]

#[allow(missing_docs, reason = "it is internal")]
mod field;
pub mod model;
mod physics;
#[allow(missing_docs, reason = "it is internal")]
mod teams;

/// Our own modules, for `fuss soccerbots`. They may change in any release.
#[doc(hidden)]
pub mod built_in {
    pub use crate::field::Field;
    pub use crate::teams::{HISTORY, Specialists, Strategy, Team};

    pub fn picture() -> fuss_sdk::Picture {
        fuss_sdk::Picture::new(&[("main.js", include_str!("../picture/main.js"))])
    }
}

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors"));
