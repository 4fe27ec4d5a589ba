//! What the rescue modules share: the state of a city, its settings, and the blocks and phases
//! through which the modules work together. A module that adds to the simulation needs only this
//! crate and `libfuss`.

#[doc(hidden)]
pub mod atlas;
pub mod blocks;
#[doc(hidden)]
pub mod geometry;
mod map;
mod person;
pub mod phases;
#[doc(hidden)]
pub mod selection;
#[doc(hidden)]
pub mod senses;
#[doc(hidden)]
pub mod wayfinding;

pub use schema::*;

/// Of an area, a person or a blockade.
pub type Id = u32;

/// The number of the step under way. The league counts from 1.
pub fn step_of(cycle: &libfuss::Cycle) -> u32 {
    u32::try_from(cycle.step() + 1).unwrap_or(u32::MAX)
}

/// `fuss.rescue.v1`
mod schema {
    include!(concat!(env!("OUT_DIR"), "/fuss.rescue.v1.rs"));
}
