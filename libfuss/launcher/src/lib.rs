//! Starting runs and modules, and the command line that every FUSS program shares.
//!
//! What is documented here is public through `libfuss`. Any release may change the rest.
#![warn(missing_docs)]

mod caller;
mod children;
mod commands;
mod elsewhere;
mod environment;
mod guard;
mod hosted;
mod launch;
mod output;
mod pool;
mod program;
mod progress;
mod report;
mod run;
mod scenario;
mod shell_command;
mod trial;
mod trust;
mod watch;

#[doc(hidden)]
pub use commands::{Command, exit_with};
#[doc(hidden)]
pub use environment::cargo_variables;
#[doc(hidden)]
pub use guard::Guard;
pub use launch::Launch;
pub use output::Output;
pub use program::Program;
pub use report::Report;
pub use run::Run;
pub use scenario::{Scenario, read_toml};
pub use shell_command::ShellCommand;
pub use trial::Trial;
