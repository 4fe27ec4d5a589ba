//! The FUSS kernel: a registry, shared memory and ordered phases. It knows no domain.
//!
//! `Kernel` is a state machine with no socket, thread or clock. `Hub` gives it a lock and a clock,
//! and `Server` a gRPC endpoint. These serve `libfuss` and the `fskernel` binary; a module's
//! author needs `libfuss` only.
#![doc(hidden)]

mod address;
mod clock;
mod closing;
mod contract;
mod credentials;
mod dates;
mod difference;
mod endpoint;
mod grpc;
mod hint;
mod hub;
mod kernel;
mod local_stream;
mod logging;
mod memory;
mod options;
mod order;
mod pacing;
mod plan;
mod process;
mod registry;
mod report;
mod scenario;
mod schema;
mod server;
pub mod signals;
mod stderr;
mod store;
mod text;
mod timetable;
mod toml_file;
mod trail;
mod wait;

pub use address::{Address, local_runs, temporary_folder};
pub use credentials::{CREDENTIALS_VARIABLE, Credentials};
pub use dates::text_to_dates;
pub use difference::Difference;
pub use grpc::routes;
pub use hint::{did_you_mean, in_plain_words, with_advice};
pub use hub::Hub;
pub use kernel::{
    Checkpoint, Ending, Kernel, Limits, Output, Period, Purpose, Sample, Settings, Turn,
};
pub use local_stream::LocalStream;
pub use logging::{LOG_FORMAT_VARIABLE, Logging, logs_are_json, print_error, tell};
pub use options::{KernelOptions, parse_time};
pub use order::{LOAD, RESTORE, SAVE, SETUP};
pub use pacing::Pace;
pub use report::Report;
pub use scenario::{ModuleSpec, Scenario, split_command};
pub use schema::{Schema, Schemas};
pub use server::Server;
pub use store::{
    Archive, Flaw, LogRequest, as_cell, save_checkpoint, sweep, target_of, write_atomically,
};
pub use text::{printable, printable_line};
pub use toml_file::read_toml;

/// It goes up when a correction to one of our modules would change most of their stored runs. The
/// module keeps its old way for a run of an earlier edition. `docs/compatibility.md` lists them.
pub const EDITION: u32 = 1;
