//! The tests of `fuss` and its domains, most of them with real processes.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the way to fail")]

mod commands;
mod compatibility;
mod drills;
mod hosts;
mod layers;
mod market;
mod pinned;
mod projects;
mod reference;
mod rescue;
mod saved_files;
mod soccer;
mod soccerbots;
#[path = "../libfuss/tests/support/mod.rs"]
mod support;
