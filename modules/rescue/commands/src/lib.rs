//! `fuss rescue`: its subcommands, and the modules that they run.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod sections;
mod sweep;
mod teams;

use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use fuss_rescue_city::{City, FEWEST_BUILDINGS, MOST_BUILDINGS, Setting};
use fuss_rescue_model::Score;
use fuss_rescue_model::blocks::SCORE;
use fuss_rescue_simulators as simulators;
use indicatif::{ProgressBar, ProgressFinish};
use libfuss::launch::{Launch, Report, Run, Scenario};
use libfuss::{Program, Result};
use serde_json::json;
use toml::toml;

use crate::sections::world;
use crate::teams::{PROXY, Shell, Teams};

#[derive(clap::Subcommand)]
#[command(about = None, long_about = None)]
pub enum Command {
    /// Run a disaster on one of the league's maps, or in a generated city
    Run(Arguments),
    /// Run many, over maps, settings and seeds, and make a table of their scores
    Sweep(sweep::Arguments),
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// The folder that holds `map` and `config` [default: a city made from the seed]
    #[arg(value_name = "MAP_FOLDER", conflicts_with = "restore")]
    folder: Option<PathBuf>,
    /// The size of that city [default: 600]
    #[arg(long, value_name = "N", conflicts_with_all = ["folder", "restore"])]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(FEWEST_BUILDINGS)..=MOST_BUILDINGS.into()))]
    buildings: Option<u32>,
    /// Override one of the league's settings, as in clear.repair.rate=30; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting, conflicts_with = "restore")]
    settings: Vec<(String, String)>,
    /// Switch fire on, with the scenario's ignitions or N drawn from the seed
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, conflicts_with = "restore")]
    fire: Option<Option<u32>>,
    #[command(flatten)]
    teams: Teams,
    /// Print the scenario, for `fuss run`, and start nothing
    #[arg(long, conflicts_with = "restore")]
    print_scenario: bool,
    #[command(flatten)]
    run: Launch,
}

pub fn add_modules(program: Program) -> Program {
    program
        .module::<City>("city")
        .module::<simulators::Perception>("perception")
        .module::<simulators::Civilians>("civilians")
        .module::<simulators::Dispatch>("dispatch")
        .module::<simulators::Injury>("injury")
        .module::<simulators::Traffic>("traffic")
        .module::<simulators::Clearing>("clearing")
        .module::<simulators::Radio>("radio")
        .module::<simulators::Collapse>("collapse")
        .module::<simulators::Scorer>("score")
        .module::<fuss_rescue_fire::Burning>("fire")
        .module::<fuss_rescue_agents::Agents>("agents")
        .edge::<fuss_rescue_proxy::AgentProxy<Shell>>(PROXY)
        .starting(PROXY, fuss_rescue_proxy::COMMANDS_IN)
        .picture(fuss_rescue_city::picture().for_kind("city"))
}

impl Command {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let arguments = match self {
            Self::Run(arguments) => arguments,
            Self::Sweep(arguments) => return arguments.execute(program),
        };
        let output = arguments.run.output()?;
        let scenario = match arguments.run.restored()? {
            Some(scenario) => scenario,
            None => Scenario::parse("the rescue scenario", &arguments.scenario()?)?,
        };
        if arguments.print_scenario {
            return output.line(scenario.text().trim_end()).map(|()| ExitCode::SUCCESS);
        }
        let run = Run::start(program, scenario, &arguments.run)?;
        show_progress(&run);
        let (report, score) = (run.finish()?, run.download(SCORE).unwrap_or_default());
        let outcome = Outcome { report: &report, figures: figures(score) };
        output.result(&outcome, format!("{report}\n{}", in_words(score)))?;
        Ok(report.exit_code())
    }
}

impl Arguments {
    fn scenario(&self) -> Result<String> {
        let city = City {
            folder: self.folder.as_ref().map(path::absolute).transpose()?,
            buildings: self.buildings,
            settings: self
                .settings
                .iter()
                .map(|(name, value)| (name.clone(), Setting::Text(value.clone())))
                .collect(),
        };
        let launch = city.launch()?;
        if self.fire.is_none() && city.has_fires()? {
            tracing::warn!("the scenario's <fire> elements start no fire. For that, add --fire.");
        }
        let mut modules = world(city, self.fire)?;
        modules.extend(self.teams.modules(launch.port)?);
        let mut scenario = toml! { modules = modules };
        scenario.extend(launch.seed.map(|seed| ("seed".into(), (seed as i64 & i64::MAX).into())));
        Ok(toml::to_string(&scenario)?)
    }
}

fn setting(text: &str) -> Result<(String, String)> {
    let (name, value) =
        text.split_once('=').ok_or("give NAME=VALUE, as in clear.repair.rate=30")?;
    Ok((name.trim().into(), value.trim().into()))
}

/// It is drawn only if standard error is a terminal.
fn show_progress(run: &Run) {
    let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    while !run.has_ended(Duration::from_millis(100)) {
        if let Some(score) = run.download(SCORE).ok().filter(|_| run.is_set_up()) {
            bar.set_message(in_words(score));
        }
    }
}

fn in_words(
    Score { score, civilians_alive, civilians_in_refuge, burnt_area, .. }: Score,
) -> String {
    let burnt = if burnt_area > 0 { format!("; {burnt_area} m² burnt") } else { String::new() };
    format!(
        "score {score:.3}: {civilians_alive} civilians alive, {civilians_in_refuge} in refuges{burnt}"
    )
}

/// What `--json` prints.
#[derive(serde::Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(flatten)]
    figures: serde_json::Value,
}

fn figures(score: Score) -> serde_json::Value {
    json!({
        "score": score.score,
        "civilians_alive": score.civilians_alive,
        "civilians_in_refuge": score.civilians_in_refuge,
        "civilians_buried": score.civilians_buried,
        "civilian_hp": score.civilian_hp,
        "blockades": score.blockades,
        "repair_cost": score.repair_cost,
        "broken_buildings": score.broken_buildings,
        "burning_buildings": score.burning_buildings,
        "burnt_area": score.burnt_area,
    })
}
