//! The kernel's state machine, driven by hand: no socket, thread or clock.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the way to fail")]

mod blocks;
mod catching_up;
mod chaos;
mod deadlines;
mod declare;
mod delays;
mod disorder;
mod driver;
mod events;
mod history;
mod holds;
mod membership;
mod private_state;
mod properties;
mod replay;
mod requests;
mod restore;
mod scenarios;
mod schedule;
mod scripts;
mod waiting;
