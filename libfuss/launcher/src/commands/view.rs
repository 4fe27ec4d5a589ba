//! `view`: a recording, or another file that a domain can play, in the browser.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use fskernel::Archive;
use fskernel_core::Scenario;
use fuss_sdk::Result;

use super::run::load;
use crate::watch::WatchOptions;
use crate::{Launch, Program, Run, trust};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file written by --record or, for `fuss`, a soccer game log
    file: PathBuf,
    /// The viewer's port [default: a free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Start the commands that a recording names, without asking
    #[arg(long)]
    trust: bool,
}

impl Arguments {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let watch = WatchOptions { port: Some(self.port), file: Some(self.file.clone()) };
        let options =
            Launch { single_process: true, trust: self.trust, watch, ..Launch::default() };
        let mut flaw = Arc::default();
        let player = program.player.filter(|_| !Archive::is_one(&self.file));
        let run = match player {
            Some(player) => {
                let text = (player.scenario)(&self.file)?;
                Run::start(
                    program,
                    crate::Scenario::parse("the file's scenario", &text)?,
                    &options,
                )?
            }
            None => {
                let scenario = load(program, self.trust, || self.scenario(program))?;
                let recording = Archive::open(&self.file)?;
                flaw = Arc::clone(&recording.flaw);
                Run::with_kernel(program, scenario, &options, |scenario| {
                    options.kernel.kernel_to_replay(scenario, recording, false)
                })?
            }
        };
        let (name, report) = (self.file.display(), run.finish());
        let (steps, difference) = run.look(|k| (k.status().step, k.difference().cloned()));
        let warnings = [
            flaw.get().map(|flaw| format!("{name} is {flaw} after step {steps}.")),
            difference
                .map(|at| format!("The replay that is shown differs from its recording {at}.")),
            player.and_then(|player| run.download(player.flaw).ok()).filter(|it| !it.is_empty()),
        ];
        let warnings: Vec<_> = warnings.into_iter().flatten().collect();
        if !warnings.is_empty() {
            run.warn_viewers(warnings.join(" "));
        }
        report.map(|_| ExitCode::SUCCESS)
    }

    /// Opening a stranger's file, as by a click, must not run the stranger's commands unasked.
    fn scenario(&self, program: &Program) -> Result<Scenario> {
        let mut scenario = Archive::open(&self.file)?.scenario()?;
        scenario.gather_here();
        let commands = trust::listed(&trust::commands_of(program, &scenario));
        if self.trust || commands.is_empty() || trust::can_ask() {
            return Ok(scenario);
        }
        Err(format!(
            "to be shown, {} is run again, which starts these commands:{commands}\nAdd --trust to \
             allow that, or give the file to `view` of the program that made it.",
            self.file.display()
        )
        .into())
    }
}
