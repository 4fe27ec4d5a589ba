//! `view`: recordings, other files that a domain can play, and sweeps' folders in the browser.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use fskernel::{Archive, interrupt};
use fskernel_core::Scenario;
use fuss_sdk::Result;

use super::run::load;
use crate::watch::{Watch, WatchOptions};
use crate::{Launch, Program, Run, sweep, trust};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file written by --record, a sweep's folder or, for `fuss`, a soccer game log
    file: PathBuf,
    /// A second file, to lay over the first
    other: Option<PathBuf>,
    /// The viewer's port [default: a free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Start the commands that a recording names, without asking
    #[arg(long)]
    trust: bool,
}

impl Arguments {
    pub fn execute(self, program: &Program) -> Result<ExitCode> {
        let files = Vec::from_iter([&self.file].into_iter().chain(&self.other));
        match (files.iter().find(|it| it.is_dir()), &self.other) {
            (Some(folder), None) => {
                return sweep::show(folder, self.port).map(|()| ExitCode::SUCCESS);
            }
            (Some(folder), Some(_)) => Err(format!(
                "{} is a folder, and only two files can be laid over each other. To compare two runs \
                 of a sweep, give its folder alone.",
                folder.display()
            ))?,
            (None, _) => {}
        }
        // A second file that cannot be read must not be found out only after the first has played.
        self.other.iter().try_for_each(|other| self.check(program, other))?;
        let (mut runs, mut outcome) = (Vec::<Run>::new(), Ok(ExitCode::SUCCESS));
        for file in files.into_iter().take_while(|_| !interrupt::has_come()) {
            let beside = runs.first().and_then(|run| run.watch.clone());
            let (run, played) = self.play(program, file, beside)?;
            outcome = played.and(outcome);
            runs.push(run);
        }
        outcome
    }

    fn check(&self, program: &Program, file: &Path) -> Result {
        match program.player.filter(|_| !Archive::is_one(file)) {
            Some(player) => (player.scenario)(file).map(drop),
            None => self.scenario(program, file).map(drop),
        }
    }

    /// To its end. A run that fails is there to be seen too.
    fn play(&self, program: &Program, file: &Path, beside: Option<Watch>) -> Result<(Run, Result)> {
        let watch = WatchOptions { port: Some(self.port), file: Some(file.into()), beside };
        let options =
            Launch { single_process: true, trust: self.trust, watch, ..Launch::default() };
        let mut flaw = Arc::default();
        let player = program.player.filter(|_| !Archive::is_one(file));
        let run = match player {
            Some(player) => {
                let text = (player.scenario)(file).map_err(|error| {
                    format!(
                        "{error} A recording can be shown too, and `run --watch` shows a scenario."
                    )
                })?;
                Run::start(
                    program,
                    crate::Scenario::parse("the file's scenario", &text)?,
                    &options,
                )?
            }
            None => {
                let scenario = load(program, self.trust, || self.scenario(program, file))?;
                let recording = Archive::open(file)?;
                flaw = Arc::clone(&recording.flaw);
                Run::with_kernel(program, scenario, &options, |scenario| {
                    options.kernel.kernel_to_replay(scenario, recording, false)
                })?
            }
        };
        let (name, report) = (file.display(), run.finish());
        let (steps, difference) = run.look(|k| (k.status().step, k.difference().cloned()));
        let warnings = [
            flaw.get().map(|flaw| format!("{name} is {flaw} after step {steps}.")),
            difference.map(|at| format!("The replay of {name} differs from its recording {at}.")),
            player.and_then(|player| run.download(player.flaw).ok()).filter(|it| !it.is_empty()),
        ];
        let warnings: Vec<_> = warnings.into_iter().flatten().collect();
        if !warnings.is_empty() {
            run.warn_viewers(warnings.join(" "));
        }
        Ok((run, report.map(drop)))
    }

    /// Opening a stranger's file, as by a click, must not run the stranger's commands unasked.
    fn scenario(&self, program: &Program, file: &Path) -> Result<Scenario> {
        let mut scenario = Archive::open(file)?.scenario()?;
        scenario.gather_here();
        let commands = trust::listed(&trust::commands_of(program, &scenario));
        if self.trust || commands.is_empty() || trust::can_ask() {
            return Ok(scenario);
        }
        Err(format!(
            "to be shown, {} is run again, which starts these commands:{commands}\nAdd --trust to \
             allow that, or give the file to `view` of the program that made it.",
            file.display()
        )
        .into())
    }
}
