//! `fuss soccerbots`

mod thresholds;

use std::path::Path;
use std::process::ExitCode;

use fuss_soccerbots::internal::{Field, HISTORY, Strategy, Team, picture};
use fuss_soccerbots::model::blocks::GAME;
use libfuss::internal::{Output, Run, RunOptions, Scenario};
use libfuss::{Program, Result};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::json;

use crate::batch::{self, Entrant, Game, Plan};

const MINUTES: &str = "10";

#[derive(clap::Subcommand)]
#[command(about = None, long_about = None)]
pub enum Command {
    /// Play one match. With --run-dir, plot the thresholds of a team that specialises
    Match(Box<Match>),
    /// Play many: by default, the base and the two specialising teams against all opponents
    Batch(batch::Arguments<SoccerBots>),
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
    run: RunOptions,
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
        let Self { left, right, minutes, run: mut options } = self;
        let output = Output::new(options.kernel.json)?;
        let scenario = toml::toml! {
            [modules]
            bots-field = { parameters = { minutes = minutes } }
            left = { kind = "bots-team", parameters = { side = "left", team = left } }
            right = { kind = "bots-team", parameters = { side = "right", team = right } }
        };
        let scenario = match options.kernel.restore {
            Some(_) => options.kernel.scenario(None)?,
            None => {
                Scenario::parse(Path::new("the match's scenario"), &toml::to_string(&scenario)?)?
            }
        };
        if options.watch.port.is_some() {
            options.kernel.pace.get_or_insert(libfuss::internal::Pace::Times(1.0));
        }
        let run = Run::start(program, scenario, &options)?;
        let (report, game) = (run.finish()?, run.download(GAME).unwrap_or_default());
        if let Some(folder) = &options.kernel.run_dir {
            thresholds::plot_into(folder, &run.table(HISTORY))?;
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
