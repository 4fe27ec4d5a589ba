//! The `fuss` command: the only code that knows every domain.

mod soccer;

use std::env;
use std::process::ExitCode;

use clap::Parser;
use libfuss::Program;
use libfuss::internal::{self, exit_with};

/// Compose a simulation from modules, and get the same result in one process or many
#[derive(Parser)]
#[command(name = "fuss", bin_name = "fuss", version)]
enum Command {
    #[command(flatten)]
    Common(internal::Command),
    /// Play RoboCup 2D soccer
    #[command(subcommand)]
    Soccer(Box<soccer::Command>),
}

fn main() -> ExitCode {
    let invocation = soccer::Invocation::new(env::args_os().collect());
    let program = soccer::add_modules(Program::new());
    exit_with(|| match Command::try_parse_from(&invocation.arguments) {
        Ok(Command::Common(command)) => command.execute(&program),
        Ok(Command::Soccer(command)) => command.execute(&program, &invocation),
        // rcssserver has one status for every error.
        Err(usage) if usage.use_stderr() && invocation.is_server() => {
            usage.print().ok();
            Ok(ExitCode::FAILURE)
        }
        Err(usage) => usage.exit(),
    })
}
