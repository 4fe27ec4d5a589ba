//! The commands that every FUSS program has.

mod control;
mod get;
mod module;
mod run;
mod status;

use std::io::{self, Write};
use std::process::ExitCode;

use fuss_proto::kernel::control_request::{Action, Pause, Resume};

use super::program::Program;
use super::target::Target;
use crate::Result;

#[derive(clap::Subcommand)]
#[command(about = None, long_about = None)]
pub enum Command {
    /// Start a kernel and the modules that a scenario names
    Run(run::Start),
    /// Validate a scenario, and print the order of its phases
    Check(run::Check),
    /// Show where a run is, and for whom it waits
    Status(status::Arguments),
    /// Pause a run after the step under way
    Pause(Target),
    /// Run one step, or several, and pause
    Step {
        /// How many steps
        #[arg(default_value_t = 1)]
        count: u64,
        #[command(flatten)]
        target: Target,
    },
    /// Let a paused run go on
    Resume(Target),
    /// Print a block of a run as JSON
    Get(get::Arguments),
    /// Start one module by hand; it waits for its kernel
    Module(module::Arguments),
}

impl Command {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        match self {
            Self::Run(start) => start.execute(program),
            Self::Check(check) => check.execute(program),
            Self::Module(arguments) => super::runtime()?.block_on(arguments.execute(program)),
            Self::Status(arguments) => ask(arguments.execute()),
            Self::Get(arguments) => ask(arguments.execute()),
            Self::Pause(target) => ask(control::execute(target, Action::Pause(Pause {}))),
            Self::Resume(target) => ask(control::execute(target, Action::Resume(Resume {}))),
            Self::Step { count, target } => ask(control::execute(target, Action::Step(count))),
        }
    }
}

fn ask(call: impl Future<Output = Result>) -> Result<ExitCode> {
    super::runtime()?.block_on(call).map(|()| ExitCode::SUCCESS)
}

/// A whole `main`: sets up logging, does the work, and prints its error.
pub fn exit_with(work: impl FnOnce() -> Result<ExitCode>) -> ExitCode {
    fskernel::log_to_stderr();
    work().unwrap_or_else(|error| {
        writeln!(io::stderr(), "error: {error}").ok();
        ExitCode::FAILURE
    })
}
