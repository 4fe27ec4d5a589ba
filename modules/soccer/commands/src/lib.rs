//! `fuss soccer`: its subcommands, and the modules that they run.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod analyze;
mod batch;
mod configuration;
mod drill;
mod invocation;
mod r#match;
mod modules;
mod outside_team;
mod reference;
mod restored;
mod result;
mod server;
mod setup;
mod team;
mod team_file;

use std::process::ExitCode;

use libfuss::{Program, Result};

pub use self::invocation::Invocation;
pub use self::modules::add_modules;

#[derive(clap::Subcommand)]
#[command(about = None, long_about = None)]
pub enum Command {
    /// Play a whole match, as fast as the teams can
    Match(r#match::Arguments),
    /// Play many matches, and say which team is better
    Batch(fuss_batch::Arguments<batch::Soccer>),
    /// Play a round robin, and make a table with ratings
    League(fuss_batch::League<batch::Soccer>),
    /// Wait for outside teams, as rcssserver does
    #[command(version, display_name = "fuss")]
    Server(server::Arguments),
    /// Play the built-in team against any server
    Team(team::Arguments),
    /// Print figures, passes, shots, goals and positions from game logs
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
}

impl Command {
    pub fn execute(self, program: &Program, invocation: &Invocation) -> Result<ExitCode> {
        match self {
            Self::Match(arguments) => arguments.execute(program),
            Self::Batch(arguments) => arguments.execute(program),
            Self::League(arguments) => arguments.execute(program),
            Self::Server(arguments) => arguments.execute(program, invocation.as_rcssserver),
            Self::Analyze(arguments) => arguments.execute(),
            Self::Team(arguments) => arguments.execute(),
        }
    }
}
