//! `fuss soccerbots`: its subcommands, and the modules that they run.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod thresholds;

use std::path::Path;
use std::process::ExitCode;

use fuss_batch::{Entrant, Game, Plan};
use fuss_soccerbots::built_in::{Field, HISTORY, Strategy, Team, picture};
use fuss_soccerbots::model::blocks::GAME;
use libfuss::launch::{Launch, Run, Scenario};
use libfuss::{Program, Result};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::json;

const MINUTES: &str = "10";

#[derive(clap::Subcommand)]
#[command(about = None, long_about = None)]
pub enum Command {
    /// Play one match. With --run-dir, plot the thresholds of a team that specialises
    Match(Box<Match>),
    /// Play many: by default, the base and the two specialising teams against all opponents
    Batch(fuss_batch::Arguments<SoccerBots>),
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Match {
    /// base, specialising, centre-heavy, dave, aik, brian, cd, schema or matti
    #[arg(long, value_name = "TEAM", default_value = "specialising", value_parser = team, conflicts_with = "restore")]
    left: String,
    /// The same for the right team
    #[arg(long, value_name = "TEAM", default_value = "base", value_parser = team, conflicts_with = "restore")]
    right: String,
    /// The length of the match
    #[arg(long, value_name = "N", default_value = MINUTES, value_parser = clap::value_parser!(u16).range(1..), conflicts_with = "restore")]
    minutes: u16,
    #[command(flatten)]
    run: Launch,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SoccerBots {
    /// The length of a match [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    minutes: Option<u16>,
}

impl Command {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        match self {
            Self::Match(arguments) => arguments.execute(program),
            Self::Batch(arguments) => arguments.execute(program),
        }
    }
}

impl Match {
    fn execute(self, program: &Program) -> Result<ExitCode> {
        let Self { left, right, minutes, run: mut launch } = self;
        let output = launch.output()?;
        let scenario = toml::toml! {
            [modules]
            bots-field = { parameters = { minutes = minutes } }
            left = { kind = "bots-team", parameters = { side = "left", team = left } }
            right = { kind = "bots-team", parameters = { side = "right", team = right } }
        };
        let scenario = match launch.restored()? {
            Some(scenario) => scenario,
            None => Scenario::parse("the match's scenario", &toml::to_string(&scenario)?)?,
        };
        let run = Run::start(program, scenario, launch.real_time_if_watched())?;
        let (report, game) = (run.finish()?, run.download(GAME).unwrap_or_default());
        if let Some(folder) = launch.run_dir() {
            thresholds::plot_into(folder, &run.download(HISTORY).unwrap_or_default())?;
        }
        let mut result = serde_json::to_value(&report)?;
        result["left"] = json!({ "score": game.left_score });
        result["right"] = json!({ "score": game.right_score });
        output.result(&result, report.to_string())?;
        Ok(report.exit_code())
    }
}

impl Game for SoccerBots {
    const NAME: &str = "soccerbots";
    const MATCHES: u32 = 100;
    const VERSIONS: &[&str] = &["base", "specialising", "centre-heavy"];
    const OPPONENTS: &[&str] = &["base", "dave", "aik", "brian", "cd", "schema", "matti"];

    fn settle(&self, plan: &mut Plan, teams: &[&String]) -> Result {
        plan.set("--minutes", self.minutes, MINUTES);
        teams.iter().try_for_each(|name| Ok(team(name).map(drop)?))
    }

    fn prepare(
        plan: &Plan,
        [left, right]: [Entrant; 2],
        _: &Path,
        command: &mut std::process::Command,
    ) -> Result {
        command.args(["--left", left.team, "--right", right.team]);
        command.args(plan.options.iter().map(|(name, value)| format!("{name}={value}")));
        Ok(())
    }
}

fn team(name: &str) -> std::result::Result<String, String> {
    let strategy = Strategy::deserialize(name.into_deserializer());
    strategy.map(|_| name.into()).map_err(|error: serde::de::value::Error| {
        error.to_string().replace("unknown variant", "there is no team")
    })
}

pub fn add_modules(program: Program) -> Program {
    program
        .module::<Field>("bots-field")
        .module::<Team>("bots-team")
        .picture(picture().for_kind("bots-field"))
}
