//! The `fuss` command: the only code that knows every domain.

use std::process::ExitCode;

use clap::Parser;
use libfuss::Program;
use libfuss::internal::{self, exit_with};

/// Compose a simulation from modules, and get the same result in one process or many
#[derive(Parser)]
#[command(name = "fuss", version)]
enum Command {
    #[command(flatten)]
    Common(internal::Command),
}

fn main() -> ExitCode {
    exit_with(|| match Command::parse() {
        Command::Common(command) => command.execute(&Program::new()),
    })
}
