//! The FUSS kernel: a registry, shared memory and ordered phases. It knows no domain.
//!
//! `Kernel` is a state machine with no socket, thread or clock. `Hub` gives it a lock and a clock,
//! and `Server` a gRPC endpoint. These serve `libfuss` and the `fskernel` binary; a module's
//! author needs `libfuss` only.
#![doc(hidden)]

mod address;
mod grpc;
mod hint;
mod hub;
mod kernel;
mod memory;
mod options;
mod order;
mod pacing;
mod plan;
mod registry;
mod report;
mod scenario;
mod schema;
mod server;
mod timetable;

pub use address::{Address, local_runs};
pub use hint::did_you_mean;
pub use hub::Hub;
pub use kernel::{Ending, Kernel, Settings};
pub use options::KernelOptions;
pub use order::SETUP;
pub use pacing::Pace;
pub use report::{Report, log_to_stderr};
pub use scenario::{ModuleSpec, Scenario};
pub use server::Server;
