//! `sweep`, of a scenario's file.

use std::path::PathBuf;
use std::process::ExitCode;

use fuss_sdk::Result;

use crate::{Program, Scenario, Subject, Sweep, scenario};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario file, or an .fmu, .ssp or .ssd [default: that of the sweep in --run-dir, or of --from]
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
        let load =
            |file: &PathBuf| scenario::load(file, self.as_if_at.as_deref(), false).map(Scenario);
        let scenario = self.scenario.as_ref().map(load).transpose()?;
        self.sweep.execute(program, Subject { scenario, name_of: str::to_owned, measures: &[] })
    }
}
