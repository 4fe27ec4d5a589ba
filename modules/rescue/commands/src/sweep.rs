//! `fuss rescue sweep`.

use std::process::ExitCode;

use fuss_rescue_city::City;
use libfuss::launch::{Scenario, Subject, Sweep};
use libfuss::{Program, Result};
use toml::toml;

use crate::sections::{SERVICES, with, world};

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
}

/// The league's settings go by their own names, some of which begin as a module's does.
fn name_of(name: &str) -> String {
    match name {
        "map" => "city.folder".into(),
        "buildings" => "city.buildings".into(),
        "seed" | "random.seed" => "seed".into(),
        _ if name.starts_with("modules.") => name.into(),
        setting => format!("city.settings.{}", toml::Value::from(setting)),
    }
}
