//! The commands that every FUSS program has.

mod check;
mod checkpoint;
mod control;
mod credentials;
mod determinism;
mod export;
mod get;
mod module;
mod replay;
mod run;
mod status;
mod sweep;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use fskernel::Logging;
use fuss_client::Target;
use fuss_proto::kernel::control_request::{Action, Pause, Resume};
use fuss_sdk::Result;

use crate::program::Program;

/// Run a simulation, or act on one that is running
#[derive(Parser)]
struct Arguments<C: Subcommand> {
    #[command(subcommand)]
    command: OwnOrCommon<C>,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum OwnOrCommon<C: Subcommand> {
    #[command(flatten)]
    Own(C),
    #[command(flatten)]
    Common(Box<Command>),
}

#[derive(Subcommand)]
enum NoCommand {}

impl Program {
    /// Does what the command line says.
    pub fn main(self) -> ExitCode {
        self.main_with(|_, none: NoCommand| match none {})
    }

    /// The same, with commands of the program's own beside those of `fuss`. `execute` is given
    /// such a one, and its error is printed.
    pub fn main_with<C: Subcommand>(
        self,
        execute: impl FnOnce(&Self, C) -> Result<ExitCode>,
    ) -> ExitCode {
        let Arguments { command, logging } = Arguments::parse();
        exit_with(&logging, || match command {
            OwnOrCommon::Own(own) => execute(&self, own),
            OwnOrCommon::Common(common) => common.execute(&self),
        })
    }
}

/// A command that every program has.
#[derive(Subcommand)]
#[command(about = None, long_about = None)]
pub enum Command {
    /// Start a kernel and the modules that a scenario names
    Run(Box<run::Start>),
    /// Validate a scenario, and print the order of its phases
    Check(check::Arguments),
    /// Run a scenario many times, with other parameters and seeds, and make a table of the results
    Sweep(Box<sweep::Arguments>),
    /// Do the runs that a sweep sends over standard input
    #[command(hide = true)]
    SweepWorker,
    /// Make an FMU of a scenario, for other tools
    Export(export::Arguments),
    /// Be the program of such an FMU, whose library calls over standard input
    #[command(hide = true)]
    ServeFmu,
    /// Run a recording again, with no clients
    Replay(replay::Arguments),
    /// Watch a recording or a game log in the browser
    View(view::Arguments),
    /// Show where a run is, and for whom it waits
    Status(status::Arguments),
    /// Pause a run after the step under way
    Pause(Target),
    /// Run one step, or several, and pause
    Step {
        /// How many steps
        #[arg(default_value_t = 1)]
        count: u64,
        /// Which run
        #[command(flatten)]
        target: Target,
    },
    /// Let a paused run go on
    Resume(Target),
    /// Print a block of a run as JSON
    Get(get::Arguments),
    /// Save a run, so that --restore can go on from there
    Checkpoint(checkpoint::Arguments),
    /// Start one module by hand; it waits for its kernel
    Module(module::Arguments),
    /// Run this host's modules for a launcher, whose link is standard input and output
    #[command(hide = true)]
    Outpost,
    /// Make a token and a certificate, for modules that you start on other hosts
    Credentials(credentials::Arguments),
}

impl Command {
    /// Carries it out, with the kinds of module that `program` has.
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        match self {
            Self::Run(start) => start.execute(program),
            Self::Check(check) => check.execute(program),
            Self::Sweep(arguments) => arguments.execute(program),
            Self::SweepWorker => crate::sweep::serve(program).map(|()| ExitCode::SUCCESS),
            Self::Export(arguments) => arguments.execute(program).map(|()| ExitCode::SUCCESS),
            Self::ServeFmu => crate::exported::serve(program).map(|()| ExitCode::SUCCESS),
            Self::Module(arguments) => arguments.execute(program),
            Self::Outpost => crate::outpost::serve(program).map(|()| ExitCode::SUCCESS),
            Self::Replay(arguments) => arguments.execute(program),
            Self::View(arguments) => arguments.execute(program),
            Self::Credentials(arguments) => arguments.execute().map(|()| ExitCode::SUCCESS),
            Self::Checkpoint(arguments) => ask(arguments.execute()),
            Self::Status(arguments) => ask(arguments.execute()),
            Self::Get(arguments) => ask(arguments.execute()),
            Self::Pause(target) => ask(control::execute(target, Action::Pause(Pause {}))),
            Self::Resume(target) => ask(control::execute(target, Action::Resume(Resume {}))),
            Self::Step { count, target } => ask(control::execute(target, Action::Step(count))),
        }
    }
}

fn ask(call: impl Future<Output = Result>) -> Result<ExitCode> {
    fuss_client::runtime()?.block_on(call).map(|()| ExitCode::SUCCESS)
}

/// A whole `main`: sets up logging, does the work, and prints its error.
pub fn exit_with(logging: &Logging, work: impl FnOnce() -> Result<ExitCode>) -> ExitCode {
    logging.around(|| {
        fskernel::signals::end_with_caller()?;
        work()
    })
}
