//! `fuss soccer`: its subcommands, and the modules that they run.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod analyze;
mod batch;
mod configuration;
mod invocation;
mod r#match;
mod outside_team;
mod reference;
mod restored;
mod result;
mod server;
mod setup;
mod team;
mod team_file;

use std::path::Path;
use std::process::ExitCode;

use libfuss::{Program, Result};

pub use self::invocation::Invocation;

const GAME_LOG: &str = "game-log";

#[derive(clap::Subcommand)]
#[command(about = None, long_about = None)]
pub enum Command {
    /// Play a whole match, as fast as the teams can
    Match(r#match::Arguments),
    /// Play many matches, and say which team is better
    Batch(fuss_batch::Arguments<batch::Soccer>),
    /// Wait for outside teams, as rcssserver does
    #[command(version, display_name = "fuss")]
    Server(server::Arguments),
    /// Play the built-in team against any server
    Team(team::Arguments),
    /// Print figures, passes, shots and positions from game logs
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
}

impl Command {
    pub fn execute(self, program: &Program, invocation: &Invocation) -> Result<ExitCode> {
        match self {
            Self::Match(arguments) => arguments.execute(program),
            Self::Batch(arguments) => arguments.execute(program),
            Self::Server(arguments) => arguments.execute(program, invocation.as_rcssserver),
            Self::Analyze(arguments) => arguments.execute(),
            Self::Team(arguments) => arguments.execute(),
        }
    }
}

pub fn add_modules(program: Program) -> Program {
    let picture = fuss_soccer_analysis::picture().for_kind("field").for_kind(GAME_LOG);
    program
        .module::<fuss_soccer_field::Field>("field")
        .module::<fuss_soccer_referee::Referee>("referee")
        .module::<fuss_soccer_coach::Coach>("coach")
        .edge::<fuss_soccer_player_proxy::PlayerProxy<fuss_soccer_team::Brain>>("player-proxy")
        .edge::<fuss_soccer_monitor_proxy::MonitorProxy>("monitor-proxy")
        .module::<fuss_soccer_analysis::Analyst>("analyst")
        .module::<fuss_soccer_analysis::Commentator>("commentator")
        .module::<fuss_soccer_charging::ChargingReferee>("charging-referee")
        .module::<fuss_soccer_referee::steward::Steward>("steward")
        .module::<fuss_soccer_game_log::GameLog>(GAME_LOG)
        .picture(picture.with_module("analyst").with_module("commentator"))
        .playing(scenario_of_log, fuss_soccer_game_log::FLAW)
}

fn scenario_of_log(path: &Path) -> Result<String> {
    if path.exists() && !path.is_file() {
        return Err(format!("{} is a folder or a pipe. Give a file.", path.display()).into());
    }
    fuss_soccer_game_log::open(path)?;
    let path = path.to_str().ok_or("the file's name must be UTF-8")?;
    Ok(toml::to_string(&toml::toml! { modules.game-log.parameters.path = path })?)
}
