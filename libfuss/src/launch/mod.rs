//! Starting runs and modules, and the command line that every FUSS program shares.

mod attendance;
mod children;
mod commands;
mod dial;
mod elsewhere;
mod guard;
mod hosted;
mod output;
mod pool;
mod program;
mod run;
mod serve;
mod target;
mod trial;
mod trust;
mod watch;

pub use attendance::{attend, reach};
pub use commands::{Command, FLAW, exit_with};
pub use dial::{Obstacle, client, endpoint};
pub use guard::Guard;
pub use output::Output;
pub use program::Program;
pub use run::{Run, RunOptions};
pub use serve::{leave, registration};
pub use target::Target;
pub use trial::Trial;
pub use trust::confirm_commands;

/// Tells a module's process where its kernel is...
const KERNEL_VARIABLE: &str = "FUSS_KERNEL";
/// ...and under which name to register.
pub const MODULE_VARIABLE: &str = "FUSS_MODULE";
/// Set for a process that a launcher has started, and that will print its errors.
const LAUNCHED: &str = "FUSS_LAUNCHED";
/// Set for a program that has been handed a scenario: the folder in which the user typed.
const HANDED_OVER_IN: &str = "FUSS_HANDED_OVER_IN";

/// What `cargo run` has told this program of its own package. Another cargo that saw these would
/// take them for a change, and build the TLS library and all above it anew.
pub fn cargo_variables() -> impl Iterator<Item = std::ffi::OsString> {
    let is_cargo_s =
        |name: &[u8]| name.starts_with(b"CARGO_PKG_") || name.starts_with(b"CARGO_MANIFEST_");
    std::env::vars_os()
        .map(|(name, _)| name)
        .filter(move |name| is_cargo_s(name.as_encoded_bytes()))
}

pub fn is_launched() -> bool {
    std::env::var_os(LAUNCHED).is_some()
}

pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
