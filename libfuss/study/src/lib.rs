//! Many runs in one folder, which can be resumed, sharded and merged. A [`sweep`] and a game's batch
//! both stand on this. It starts no run itself.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

pub mod crew;
mod estimate;
pub mod folder;
mod shard;
pub mod sweep;

pub use estimate::{ERROR_RATE, Estimate};
pub use shard::Shard;
