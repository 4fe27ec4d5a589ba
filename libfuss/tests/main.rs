//! The tests of the launcher and the transports, most of them with real processes of the rig.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the way to fail")]

mod authoring;
mod couplings;
mod faults;
mod layouts;
mod loops;
mod mistakes;
mod models;
mod network;
mod signals;
mod studies;
mod support;
mod timing;
mod tools;
