//! Soccer for learning: many worlds that step together, on the server's own field and referee, with
//! no kernel and no sockets. The Python package gives it its public shape.
#![doc(hidden)]

mod arena;
mod command;
mod episode;
mod input;
mod observation;
mod remote;
mod senses;
mod state;
mod task;

pub use crate::arena::{Arena, Outputs};
pub use crate::command::Command;
pub use crate::remote::play;
pub use crate::state::{STATE_SIZE, put_state};
pub use crate::task::Task;
