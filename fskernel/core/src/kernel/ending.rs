//! Ending a run, and saying how it went.

use std::mem;
use std::time::Duration;

use super::Kernel;
use crate::error::{Result, RunError};
use crate::lifecycle::Ending;
use crate::report::Report;
use crate::roster::{Closing, Member};

const CUT_OFF: &str =
    "no last checkpoint was written, since the run was ended while its modules were at work.";

impl Kernel {
    pub fn ending(&self) -> Option<&Ending> {
        self.lifecycle.ending()
    }

    /// Ends the run when the phases under way are over.
    pub fn end_after_step(&mut self, ending: Ending) {
        if self.is_gathering() { self.end(ending) } else { self.lifecycle.propose(ending) }
    }

    /// Ends the run now. After that, only a first failure changes how it has ended.
    pub fn end(&mut self, ending: Ending) {
        if self.ending().is_none() {
            let firing = mem::take(&mut self.firing);
            if let Some((sequence, phase)) = firing.sequence().zip(firing.phase()) {
                self.record_firing(sequence, Some(phase.name.clone()));
                self.saving.cut_off();
            }
            self.record_end(&ending);
            for module in self.roster.those(|_| true) {
                if let Some(instance) = self.roster[module].note_end() {
                    self.outbox.stop(instance, ending.to_string(), ending.is_failure());
                }
            }
        }
        self.lifecycle.end(ending);
    }

    /// Fails the run, unless it has ended.
    pub fn fail_if_running(&mut self, error: String) {
        if self.ending().is_none() {
            self.end(Ending::Failed(error));
        }
    }

    pub(super) fn check_not_ended(&self) -> Result<(), RunError> {
        self.ending().map_or(Ok(()), |ending| Err(RunError::Ended(ending.to_string())))
    }

    pub fn closing(&self) -> Vec<Closing> {
        self.roster.members().filter_map(Member::closing).collect()
    }

    /// The module has not closed down in good order, so its own files may not be whole.
    pub fn note_bad_closing(&mut self, name: &str, fault: &str) {
        if self.roster.named(name).and_then(Member::closing).is_some_and(|it| it.is_required) {
            let fault = format!("{fault}, so its own files may not be whole.");
            self.lifecycle.note_unsaved(name, &fault);
        }
    }

    /// The figure for each of the settings' measures. Values hold up to the time limit, unless
    /// something else has ended the run.
    pub fn measurements(&self) -> Result<Vec<Option<f64>>> {
        let (steps, now, limits) = self.progress();
        let is_early =
            self.lifecycle.has_outcome() || limits.steps.is_some_and(|most| steps >= most);
        let end = limits.until.filter(|_| !is_early).unwrap_or(now).max(now);
        let end_ns = end.as_nanos().try_into().unwrap_or(u64::MAX);
        self.journal.meters().iter().map(|meter| meter.result(end_ns)).collect()
    }

    /// How the run went, or why it failed. `unsaved` is what is wrong with the kernel's own files.
    pub fn report(&self, mut unsaved: Vec<String>) -> Result<Report, RunError> {
        unsaved.extend(self.saving.was_cut_off().then(|| CUT_OFF.into()));
        unsaved.extend_from_slice(self.lifecycle.unsaved());
        match self.ending() {
            None => Err(RunError::NotEnded),
            Some(Ending::Failed(error)) => Err(RunError::Failed(error.clone())),
            Some(ending) => Ok(Report {
                seed: self.settings.seed,
                steps: self.agenda.steps_done(),
                time: Duration::from_nanos(self.agenda.now_ns()),
                digest: self.digest(),
                history: self.memory.history(),
                outcome: ending.to_string(),
                interrupted: *ending == Ending::Interrupted,
                lost_input: self.lifecycle.lost_input().clone(),
                unsaved: (!unsaved.is_empty()).then(|| unsaved.join(" ")),
            }),
        }
    }
}
