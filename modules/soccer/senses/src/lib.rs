//! A player as the server has it: what it sees and hears, and which of its commands count. The player proxy
//! and the arena share this, and `wire` only puts it into words.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod ears;
mod gaze;
mod seat;

pub use ears::{Ears, Heard, is_in_earshot};
pub use gaze::Gaze;
pub use seat::{Seat, Sequel};
