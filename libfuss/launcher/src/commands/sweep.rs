//! `sweep`, of a scenario's file.

use std::path::PathBuf;
use std::process::ExitCode;

use fskernel::load_scenario_as;
use fuss_sdk::Result;

use crate::{Program, Scenario, Subject, Sweep};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario file [default: that of the sweep in --run-dir, or of --from]
    #[arg(required_unless_present_any = ["run_dir", "merge", "from"])]
    scenario: Option<PathBuf>,
    /// As for `run`
    #[arg(long, hide = true, requires = "scenario")]
    as_if_at: Option<PathBuf>,
    #[command(flatten)]
    sweep: Sweep,
}

impl Arguments {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let load = |file: &PathBuf| {
            load_scenario_as(file, self.as_if_at.as_ref().unwrap_or(file)).map(Scenario)
        };
        let scenario = self.scenario.as_ref().map(load).transpose()?;
        self.sweep.execute(program, Subject { scenario, name_of: str::to_owned, measures: &[] })
    }
}
