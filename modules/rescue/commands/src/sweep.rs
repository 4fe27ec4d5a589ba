//! `fuss rescue sweep`.

use std::process::ExitCode;

use fuss_rescue_city::City;
use libfuss::launch::{Scenario, Subject, Sweep};
use libfuss::{Program, Result};
use toml::toml;

use crate::sections::{with, world};
use crate::teams::{Agents, Manners, PROXY, SERVICES};

const MEASURES: &[&str] =
    &["score=rescue.score.score", "civilians_alive=rescue.score.civilians_alive"];

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[group(id = "rescue_sweep")]
pub struct Arguments {
    /// Folders that hold `map` and `config` [default: cities made from the seeds]
    #[arg(value_name = "MAP_FOLDER")]
    maps: Vec<String>,
    /// Switch fire on, with the scenario's ignitions or N drawn from the seed
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true)]
    fire: Option<Option<u32>>,
    /// A team: builtin, rest, or a start command with {host} and {port}; repeat it to compare teams
    #[arg(long, value_name = "AGENTS")]
    agents: Vec<String>,
    /// The command with which a team precomputes; once for each start command, or '' for none
    #[arg(long, value_name = "COMMAND", requires = "agents")]
    precompute: Vec<String>,
    #[command(flatten)]
    manners: Manners,
    #[command(flatten)]
    sweep: Sweep,
}

impl Arguments {
    pub fn execute(mut self, program: &Program) -> Result<ExitCode> {
        let is_new =
            !self.maps.is_empty() || self.fire.is_some() || !self.sweep.has_stored_scenario();
        let (mut modules, services) = (world(City::default(), self.fire)?, SERVICES.to_vec());
        modules.insert("agents".into(), with(toml! { services = services }));
        let scenario = Scenario::parse(
            "the rescue scenario",
            &toml::to_string(&toml! { modules = modules })?,
        )?;
        if !self.agents.is_empty() {
            let teams = self.teams()?;
            self.sweep.vary_first_by_name("agents", teams);
        }
        if !self.maps.is_empty() {
            // In quotes, since a folder's name may look like a number.
            let quoted = self.maps.iter().map(serde_json::to_string);
            self.sweep.vary_first("map", quoted.collect::<serde_json::Result<_>>()?);
        }
        self.sweep.execute(
            program,
            Subject { scenario: is_new.then_some(scenario), name_of, measures: MEASURES },
        )
    }

    /// Each as it was typed, with the module that plays it or serves it.
    fn teams(&self) -> Result<Vec<(String, String)>> {
        const UNEVEN: &str = "give --precompute once for each start command, in their order, with '' for one that has none. builtin and rest do not count.";
        let mut precomputations = self.precompute.iter().map(|it| it.trim());
        let module = |typed: &String| {
            let module = match typed.parse().map_err(|advice| format!("--agents {typed}: {advice}"))? {
                Agents::Builtin => toml! { kind = "agents" },
                Agents::Rest => toml! { parameters = { services = [] } },
                Agents::Started(command) if command.contains("{port}") => {
                    let precompute = precomputations.next().or(self.precompute.is_empty().then_some(""));
                    let precompute = Some(precompute.ok_or(UNEVEN)?).filter(|it| !it.is_empty());
                    let mut parameters = self.manners.parameters(&Agents::Started(command), precompute)?;
                    parameters.insert("port".into(), 0.into());
                    toml! {
                        kind = PROXY
                        parameters = parameters
                    }
                }
                _ => return Err(format!("--agents {typed}: each run of a sweep starts its team on a port of its own. Give a start command that passes on {{port}}.").into()),
            };
            Ok((serde_json::to_string(typed)?, toml::Value::from(module).to_string()))
        };
        let teams = self.agents.iter().map(module).collect::<Result<_>>()?;
        precomputations.next().map_or(Ok(teams), |_| Err(UNEVEN.into()))
    }
}

/// The league's settings go by their own names, some of which begin as a module's does.
fn name_of(name: &str) -> String {
    match name {
        "map" => "city.folder".into(),
        "agents" => "modules.agents".into(),
        "buildings" => "city.buildings".into(),
        "seed" | "random.seed" => "seed".into(),
        _ if name.starts_with("modules.") => name.into(),
        setting => format!("city.settings.{}", toml::Value::from(setting)),
    }
}
