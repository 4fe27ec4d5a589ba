//! The result stays the same whatever happens to a run, and what goes wrong is named.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the way to fail")]

mod access;
mod checkpoints;
mod damage;
mod fixtures;
mod guest;
mod limits;
mod refusals;
mod replays;
mod reports;
mod restarts;
mod stage;
#[path = "../support/mod.rs"]
mod support;
