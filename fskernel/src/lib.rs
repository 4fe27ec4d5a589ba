//! The shells around the kernel's state machine, which is `fskernel_core`.
//!
//! `Hub` gives it a lock and a clock, `store` its files, and `Server` its endpoints. These serve
//! the launcher and the `fskernel` binary; a module's author needs `libfuss` only.
#![doc(hidden)]

mod clock;
mod closing;
mod endpoint;
mod grpc;
mod hub;
pub mod interrupt;
mod lanes;
mod limits;
mod logging;
mod options;
mod process;
mod reception;
mod server;
pub mod signals;
mod stderr;
mod store;
mod toml_file;
mod wait;

pub use endpoint::PrivateEndpoint;
pub use grpc::routes;
pub use hub::{Hub, Mailbox};
pub use limits::{allow_many_connections, with_advice};
pub use logging::{LOG_FORMAT_VARIABLE, Logging, logs_are_json, print_error};
pub use options::{KernelOptions, Transport};
pub use reception::Reception;
pub use server::Server;
pub use store::{
    Archive, Flaw, LogRequest, remove_leftovers, save_checkpoint, target_of, temporary_folder,
    write_atomically,
};
pub use toml_file::{load_scenario, load_scenario_as, read_toml, scenario_at};

/// The kernel's own errors are typed. Those of its shells are only ever shown.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
