//! The built-in team: eleven ordinary clients of protocol 19.
//!
//! Only `team` has sockets and a clock. Each player is a `brain` that turns messages into commands
//! and shares nothing with the others, so a seeded match in synch mode is the same on every run.
//! `perception` builds its picture of the pitch, the `agreement` gives it a duty, `tactics` chooses
//! what to do, `skills` finds the command that does it, and `gaze` points the head.
#![doc(hidden)]

mod action;
mod agreement;
mod brain;
mod call;
mod gaze;
mod mind;
mod perception;
mod skills;
mod tactics;
mod team;

pub use agreement::Agreement;
pub use brain::Brain;
pub use team::Team;
