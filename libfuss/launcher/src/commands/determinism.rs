//! `check --determinism`: finding state that a module keeps, and neither declares nor saves.
//!
//! The scenario is recorded, and then replayed with its modules restarted on the way. A replay
//! compares all that they write, and feeds them the same input whatever the edges did.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use fskernel::{Archive, KernelOptions, interrupt};
use fskernel_core::{Difference, INTERRUPTED_STATUS, Kernel, Pace, Report, Scenario};
use fuss_proto::kernel::control_request::{Action, Resume};
use fuss_proto::kernel::status::State;
use fuss_sdk::{Phase, Result};

use crate::{Launch, Output, Program, Run};

const STEPS: u64 = 1000;
const POLL: Duration = Duration::from_millis(1);

pub fn check(
    program: &Program,
    mut scenario: Scenario,
    steps: Option<u64>,
    seed: Option<u64>,
) -> Result<ExitCode> {
    // A replay does not run what is optional, and all is to run here.
    scenario.modules.retain(|_, spec| !(spec.optional && spec.elsewhere));
    scenario.modules.values_mut().for_each(|spec| spec.optional = false);
    scenario.gather_here();
    let folder = tempfile::tempdir_in(fskernel::temporary_folder())?;
    let (recording, output) = (folder.path().join("check.mcap"), Output::new(false)?);
    let has_limit = scenario.steps.is_some() || scenario.until.is_some();
    let kernel = KernelOptions {
        seed,
        steps: steps.or((!has_limit).then_some(STEPS)),
        pace: Some(Pace::Unpaced),
        record: Some(recording.clone()),
        ..KernelOptions::default()
    };
    let options = Launch { kernel, ..Launch::default() };
    let report = Run::start(program, crate::Scenario(scenario.clone()), &options)?.finish()?.0;
    if let Some(unsaved) = &report.unsaved {
        return Err(unsaved.clone().into());
    }
    let experiment = Experiment { program, scenario: &scenario, recording: &recording };
    let verdict = if report.interrupted { None } else { experiment.judge(&report)? };
    match verdict {
        Some(verdict) => output.line(verdict).map(|()| ExitCode::SUCCESS),
        None => Ok(INTERRUPTED_STATUS.into()),
    }
}

struct Experiment<'a> {
    program: &'a Program,
    scenario: &'a Scenario,
    recording: &'a Path,
}

struct Finding {
    report: Result<Report>,
    difference: Option<Difference>,
    /// Each with how often it was called after its first restart.
    restarted: BTreeMap<String, u64>,
    unsavable: Vec<String>,
}

impl Experiment<'_> {
    /// What a pass has shown. `None` if it was interrupted.
    fn judge(&self, &Report { steps, seed, .. }: &Report) -> Result<Option<String>> {
        // Several, since hidden state may happen to be as at the start at any one of them.
        let mut moments = BTreeSet::from([steps / 2, steps / 2 + 1, steps - steps / 4]);
        moments.retain(|&step| step < steps);
        let finding = self.replay(&moments)?;
        let fault = finding.fault();
        let plain = if fault.is_some() { self.replay(&BTreeSet::new())?.fault() } else { None };
        match (fault, plain) {
            _ if interrupt::has_come() => Ok(None),
            (_, Some(fault)) => Err(format!(
                "a second run with seed {seed} differs from the first, with nothing restarted: \
                 {fault}\nLook for the wall clock, chance that does not come from the seed, the \
                 order of a set or a map, or a file that has changed."
            )
            .into()),
            (Some(fault), None) => Err(format!(
                "with seed {seed}, the run differs once its modules are restarted: {fault}\nThat \
                 module keeps state of its own. Put that into a block, or save and load all of it."
            )
            .into()),
            (None, None) => Ok(Some(finding.describe(self.scenario, steps, seed))),
        }
    }

    fn replay(&self, moments: &BTreeSet<u64>) -> Result<Finding> {
        let kernel = KernelOptions { paused: true, ..KernelOptions::default() };
        let (options, saved) =
            (Launch { kernel, ..Default::default() }, Archive::open(self.recording)?);
        let run = Run::with_kernel(self.program, self.scenario.clone(), &options, |scenario| {
            options.kernel.kernel_to_replay(scenario, saved, true)
        })?;
        let (mut restarted, mut steps_done) = (BTreeMap::new(), 0);
        come_to_rest(&run, |_| true);
        let unsavable = run.look(Kernel::unsavable_modules);
        let names = self.scenario.modules.keys().filter(|name| !unsavable.contains(name));
        let names: Vec<_> = names.filter(|name| run.look(|kernel| kernel.expects(name))).collect();
        for &moment in moments {
            run.act(|kernel| kernel.control(Action::Step(moment - steps_done)));
            steps_done = moment;
            come_to_rest(&run, |_| true);
            // Or else a new instance would get its state by repeating every call from the start.
            run.act(Kernel::expire_call_logs);
            come_to_rest(&run, |_| true);
            if run.has_ended(Duration::ZERO) {
                break;
            }
            names.iter().for_each(|name| run.restart(name));
            for &name in &names {
                restarted.entry(name.clone()).or_insert_with(|| calls(&run, name));
            }
            come_to_rest(&run, |kernel| names.iter().all(|name| kernel.is_taken(name)));
        }
        run.act(|kernel| kernel.control(Action::Resume(Resume {})));
        let report = run.finish().map(|report| report.0);
        restarted
            .iter_mut()
            .for_each(|(name, before)| *before = calls(&run, name).saturating_sub(*before));
        let difference = run.look(|kernel| kernel.difference().cloned());
        Ok(Finding { report, difference, restarted, unsavable })
    }
}

fn calls(run: &Run, name: &str) -> u64 {
    let modules = run.look(Kernel::status).modules.into_iter().filter(|module| module.name == name);
    let phases = modules.flat_map(|module| module.phases);
    phases.filter(|time| time.phase != Phase::SAVE).map(|time| time.calls).sum()
}

/// Or to its end.
fn come_to_rest(run: &Run, is_ready: impl Fn(&Kernel) -> bool) {
    let is_at_rest = |kernel: &Kernel| kernel.state() == State::Paused && is_ready(kernel);
    while !run.look(is_at_rest) && !run.has_ended(POLL) {}
}

impl Finding {
    fn fault(&self) -> Option<String> {
        let difference = self.difference.as_ref().map(|difference| format!("{difference}."));
        difference.or_else(|| self.report.as_ref().err().map(ToString::to_string))
    }

    fn describe(&self, scenario: &Scenario, steps: u64, seed: u64) -> String {
        let mut text = format!("{steps} steps with seed {seed} were the same in a second run.");
        for name in scenario.modules.keys() {
            let what = match (self.restarted.get(name), self.unsavable.contains(name)) {
                (Some(0), _) => "was not checked, since it was not called after its restart",
                (Some(_), _) => "was restarted, and went on the same",
                (_, true) => "was not restarted, since it has state that it cannot save",
                _ if self.restarted.is_empty() && steps == 0 => {
                    "was not restarted, with no step to do"
                }
                _ => "was not checked, since it is an edge",
            };
            text += &format!("\n  module `{name}` {what}");
        }
        text
    }
}
