//! `run` and `check`.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use fskernel::{Kernel, Scenario, Settings};

use crate::Result;
use crate::launch::run::resolve;
use crate::launch::{HANDED_OVER_IN, Output, Program, Run, RunOptions, cargo_variables};

#[derive(clap::Args)]
pub struct Start {
    /// The scenario file [default: that of the run to restore]
    #[arg(required_unless_present = "restore")]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

#[derive(clap::Args)]
pub struct Check {
    /// The scenario file
    scenario: PathBuf,
}

impl Start {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let scenario =
            load(program, || Ok(self.options.kernel.scenario(self.scenario.as_deref())?))?;
        let output = Output::new(self.options.kernel.json)?;
        let run = Run::start(program, scenario, &self.options)?;
        let report = run.finish()?;
        output.result(&report, &report)?;
        Ok(report.exit_code())
    }
}

impl Check {
    /// Phases are declared in code, so this lets the modules join, and ends before any phase runs.
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let scenario = load(program, || Ok(Scenario::load(&self.scenario)?))?;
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

/// If the scenario's modules are in another program, that one takes over this process and its
/// command line. It starts in the scenario's folder, where a command such as `cargo run` works.
pub fn load(program: &Program, read: impl FnOnce() -> Result<Scenario>) -> Result<Scenario> {
    let handed_over_in = env::var_os(HANDED_OVER_IN);
    if let Some(folder) = &handed_over_in {
        env::set_current_dir(folder)?;
    }
    let scenario = read()?;
    let Some(other) = program.other_for(&scenario).filter(|_| handed_over_in.is_none()) else {
        return Ok(scenario);
    };
    let words = resolve(&scenario, scenario.folder(), other, &["program"])?;
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .args(program.command_line().iter().skip(1))
        .current_dir(scenario.folder());
    cargo_variables().for_each(|name| _ = command.env_remove(name));
    let error = command.env(HANDED_OVER_IN, env::current_dir()?).exec();
    Err(scenario.mistake(&["program"], &format!("cannot start the program: {error}")).into())
}
