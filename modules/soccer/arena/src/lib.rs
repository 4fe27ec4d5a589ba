//! Soccer for learning: many worlds that step together, on the server's own field, referee and senses, with
//! no kernel and no sockets. The Python package gives it its public shape.
#![doc(hidden)]

mod arena;
mod command;
mod demonstrations;
mod episode;
mod interface;
mod observation;
mod remote;
mod skills;
mod state;
mod task;
mod template;

pub use crate::arena::{Arena, Outputs};
pub use crate::command::{Command, Kind};
pub use crate::demonstrations::Demonstrations;
pub use crate::episode::{ENDINGS, EVENTS, Evidence};
pub use crate::interface::Interface;
pub use crate::remote::play;
pub use crate::state::{STATE_SIZE, put_state};
pub use crate::task::Task;
