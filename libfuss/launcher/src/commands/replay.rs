//! `replay`: a recording's inputs, fed to its other modules once more.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use fskernel::{Archive, Flaw, KernelOptions, LogRequest, load_scenario};
use fskernel_core::{Difference, Pace, Report, Scenario, parse_time, split_command};
use fuss_sdk::Result;
use fuss_text::did_you_mean;
use serde::Serialize;

use super::run::load;
use crate::watch::WatchOptions;
use crate::{Launch, Output, Program, Run, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file written by --record
    recording: PathBuf,
    /// Stop and fail at the first difference from the recording
    #[arg(long)]
    verify: bool,
    /// Start a module with this command in place of the recorded one; may be repeated
    #[arg(long, value_name = "MODULE=COMMAND", value_parser = swap)]
    swap: Vec<(String, Vec<String>)>,
    /// Use this scenario in place of the recorded one, as for other parameters
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// End after this many steps
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// End before this virtual time, such as 90s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Duration>,
    /// unpaced, real-time, or a multiple of real time
    #[arg(long)]
    pace: Option<Pace>,
    /// Wait for `step` or `resume` before the first step
    #[arg(long)]
    paused: bool,
    /// A folder by which `status` and the like can find the replay
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// Write a block's values over time into BLOCK.csv, or a .csv or .parquet file; may be repeated
    #[arg(long, value_name = "BLOCK[=FILE]")]
    log: Vec<LogRequest>,
    /// Log a table with a column for each of its rows
    #[arg(long)]
    wide: bool,
    /// Write a recording of the replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Run the modules inside this process
    #[arg(long)]
    single_process: bool,
    /// Add a hash of every step's state to the result, as the recorded run's has if it kept one
    #[arg(long)]
    history: bool,
    /// Start the commands that the recording names, without asking
    #[arg(long)]
    trust: bool,
    #[command(flatten)]
    watch: WatchOptions,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Replayed {
    #[serde(flatten)]
    report: Report,
    difference: Option<Difference>,
    /// The recording could not be read to its end.
    truncated: bool,
}

impl Arguments {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let scenario = load(program, self.trust, || self.scenario())?;
        let Self { steps, until, pace, paused, run_dir, log, record, single_process, json, .. } =
            self;
        let kernel = KernelOptions {
            steps,
            log,
            until,
            pace,
            paused,
            run_dir,
            record,
            wide: self.wide,
            history: self.history,
            inputs: vec![self.recording.clone()],
            ..KernelOptions::default()
        };
        let options = Launch {
            kernel,
            single_process,
            trust: self.trust,
            watch: self.watch,
            ..Launch::default()
        };
        let recording = Archive::open(&self.recording)?;
        let (flaw, output) = (Arc::clone(&recording.flaw), Output::new(json)?);
        let run = Run::with_kernel(program, scenario, &options, |scenario| {
            let kernel = options.kernel.kernel_to_replay(scenario, recording, self.verify)?;
            match self.swap.iter().find(|(module, _)| !kernel.expects(module)) {
                None => Ok(kernel),
                Some((module, _)) => Err(format!(
                    "module `{module}` cannot be swapped: its writes are the recording's inputs"
                )
                .into()),
            }
        })?;
        progress::show(&run);
        let report = run.finish().map(|report| report.0);
        let difference = run.look(|kernel| kernel.difference().cloned());
        let differs =
            difference.as_ref().map(|at| format!("the replay differs from its recording {at}"));
        let report =
            report.inspect_err(|_| differs.iter().for_each(|text| tracing::warn!("{text}")))?;

        let path = self.recording.display();
        let flawed = flaw.get().map(|flaw| format!("{path} is {flaw} after step {}", report.steps));
        flawed.iter().for_each(|text| tracing::warn!("{text}"));
        let extent = if flawed.is_some() { ", as far as that is whole" } else { "" };
        let verdict =
            differs.clone().unwrap_or(format!("the replay agrees with its recording{extent}"));
        // With --verify, a difference is the error below.
        let is_error = self.verify && differs.is_some();
        let text = if is_error { report.to_string() } else { format!("{report}\n{verdict}") };
        let exit_code = report.exit_code();
        output.result(&Replayed { report, difference, truncated: flawed.is_some() }, text)?;
        match (differs.filter(|_| self.verify), flaw.get()) {
            (Some(differs), _) => Err(differs.into()),
            (_, Some(Flaw::Damaged(_) | Flaw::TooNew(_))) => Ok(ExitCode::FAILURE),
            _ => Ok(exit_code),
        }
    }

    /// All of a replay runs here.
    fn scenario(&self) -> Result<Scenario> {
        let mut scenario = match &self.scenario {
            Some(path) => load_scenario(path)?,
            None => Archive::open(&self.recording)?.scenario()?,
        };
        scenario.gather_here();
        for (module, command) in &self.swap {
            let hint = did_you_mean(module, scenario.modules.keys().map(String::as_str));
            let spec = scenario.modules.get_mut(module);
            let spec = spec.ok_or(format!("the recording has no module `{module}`. {hint}"))?;
            (spec.command, spec.folder) = (Some(command.clone()), Some(".".into()));
        }
        Ok(scenario)
    }
}

fn swap(text: &str) -> Result<(String, Vec<String>)> {
    let (module, command) =
        text.split_once('=').ok_or("give it as in referee='./my-program module'")?;
    Ok((module.into(), split_command(command)?))
}
