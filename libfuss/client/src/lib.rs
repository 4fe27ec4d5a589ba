//! A module's or a tool's side of the transports: finding a kernel, connecting, and coming back.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

pub mod blocking;
mod connection;
pub mod dial;
pub mod environment;
mod lane;
mod notice;
mod patience;
mod stream;
mod target;
mod task;

pub use connection::take_part;
pub use target::Target;

/// Ours all have one thread, since a change of thread costs more than most messages.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
