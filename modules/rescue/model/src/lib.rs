//! What the rescue modules share: the state of a city, its settings, and the blocks and phases
//! through which the modules work together. A module that adds to the simulation needs only this
//! crate and `libfuss`. With this one, the buried lose 5 HP more in each step:
//!
//! ```
//! use fuss_rescue_model::{Health, blocks::HEALTH, phases};
//! # use fuss_sdk as libfuss;
//! use libfuss::{Cycle, Declaration, Harness, Module, Phase, Result};
//!
//! struct Cold;
//!
//! impl Module for Cold {
//!     fn declare(&self, me: &mut Declaration) {
//!         me.join_phase(Phase::after("cold", phases::TRAFFIC, 30)).updates(HEALTH);
//!     }
//!
//!     fn cycle(&mut self, cycle: &mut Cycle) -> Result {
//!         for (id, health) in cycle.download(HEALTH)?.iter().filter(|(_, it)| it.buriedness > 0) {
//!             let hp = health.hp.saturating_sub(5);
//!             cycle.upload_if_changed(HEALTH, id, Health { hp, ..health.clone() })?;
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let mut test = Harness::new(Cold);
//! test.upload(HEALTH, (7, Health { buriedness: 30, ..Health::unhurt() }))?;
//! test.cycle("cold")?;
//! assert_eq!(test.download(HEALTH)?.get(7).unwrap().hp, Health::FULL_HP - 5);
//! # Ok::<(), libfuss::Error>(())
//! ```
//!
//! Lengths are in millimetres. Messages may gain fields, so make one with `..Default::default()`.
#![warn(missing_docs)]

pub mod blocks;
mod map;
mod person;
pub mod phases;

// The built-in modules share these, which may change in any release.
#[doc(hidden)]
pub mod atlas;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod selection;
#[doc(hidden)]
pub mod senses;
#[doc(hidden)]
pub mod wayfinding;

pub use schema::*;

/// The id of an area, a person or a blockade. As a `u64` it is the key of their rows.
pub type Id = u32;

/// With it came bodies that take up room, drawn turns on the radio, and centres that work.
#[doc(hidden)]
pub const BODIES_EDITION: u32 = 2;

/// The number of the step under way. The league counts from 1.
pub fn step_of(cycle: &fuss_sdk::Cycle) -> u32 {
    u32::try_from(cycle.step() + 1).unwrap_or(u32::MAX)
}

/// `fuss.rescue.v1`
#[allow(missing_docs, reason = "the schema explains the fields that need it")]
mod schema {
    include!(concat!(env!("OUT_DIR"), "/fuss.rescue.v1.rs"));
}
