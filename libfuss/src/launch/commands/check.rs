//! `check`: whether a scenario's modules fit together.

use std::path::PathBuf;
use std::process::ExitCode;

use fskernel::{Kernel, Scenario, Settings};

use super::determinism;
use super::run::load;
use crate::Result;
use crate::launch::{Output, Program, Run, RunOptions};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario file
    scenario: PathBuf,
    /// Run it, then again with each module restarted midway, and name the first difference
    #[arg(long)]
    determinism: bool,
    /// For how many steps [default: the scenario's limit, or 1000]
    #[arg(long, value_name = "N", requires = "determinism")]
    steps: Option<u64>,
    /// With which seed [default: the scenario's, or a new one]
    #[arg(long, value_name = "N", requires = "determinism")]
    seed: Option<u64>,
}

impl Arguments {
    /// Phases are declared in code, so this lets the modules join, and ends before any phase runs.
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let scenario = load(program, false, || Ok(Scenario::load(&self.scenario)?))?;
        if self.determinism {
            return determinism::check(program, scenario, self.steps, self.seed);
        }
        let settings = Settings { plan_only: true, ..Settings::default() };
        let options = RunOptions { single_process: true, ..RunOptions::default() };
        let run = Run::with_kernel(program, scenario, &options, |scenario| {
            Kernel::new(scenario, settings)
        })?;
        let report = run.finish()?;
        Output::new(false)?.line(run.look(Kernel::plan).trim_end())?;
        Ok(report.exit_code())
    }
}
