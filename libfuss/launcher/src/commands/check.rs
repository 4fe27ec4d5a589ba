//! `check`: whether a scenario's modules fit together.

use std::path::PathBuf;
use std::process::ExitCode;

use fskernel_core::{Kernel, Override, Settings, is_imported};
use fuss_sdk::Result;

use super::determinism;
use super::run::load;
use crate::overrides::Overrides;
use crate::{Launch, Output, Program, Run, scenario};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario file, or an .fmu, .ssp or .ssd
    scenario: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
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
        if is_imported(&self.scenario) {
            Output::new(false)?.line(fuss_fmi::describe(&self.scenario)?.trim_end())?;
        }
        let scenario = load(program, false, || {
            Ok(scenario::load(&self.scenario, None, false)?.with(&self.overrides.set)?)
        })?;
        if self.determinism {
            // Only a process can be restarted.
            let fmus =
                scenario.modules.iter().filter(|(_, it)| it.fmu.is_some() && !it.is_isolated());
            let apart = Vec::from_iter(fmus.map(|(name, _)| Override {
                name: format!("modules.{name:?}.isolate"),
                value: "true".into(),
            }));
            return determinism::check(program, scenario.with(&apart)?, self.steps, self.seed);
        }
        let seed = scenario.seed.unwrap_or_default();
        let settings = Settings { seed, plan_only: true, ..Settings::default() };
        let options = Launch { single_process: true, ..Launch::default() };
        let run = Run::with_kernel(program, scenario, &options, |scenario| {
            Ok(Kernel::new(scenario, settings)?)
        })?;
        let report = run.finish()?;
        if !is_imported(&self.scenario) {
            Output::new(false)?.line(run.look(Kernel::plan).trim_end())?;
        }
        Ok(report.exit_code())
    }
}
