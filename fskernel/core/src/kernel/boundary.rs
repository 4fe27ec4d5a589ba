//! What comes next between steps: a join, a save, the end, a request, uploads, delayed writes or
//! a step.

use super::Kernel;
use crate::agenda::{MOST_ROUNDS, Step, Waking};
use crate::error::{Result, RunError, VirtualTime};
use crate::gate::Passage;
use crate::lifecycle::Ending;

const MOST_WAKINGS_NAMED: usize = 12;

impl Kernel {
    /// Takes the next action between steps, and says whether there was one.
    pub(super) fn cross_boundary(&mut self) -> Result<bool> {
        let samples = self.memory.take_samples(self.agenda.steps_done(), self.agenda.now_ns());
        samples.for_each(|sample| self.journal.note_sample(sample, &self.settings.logged));
        if self.agenda.is_stale() {
            self.replan(Vec::new())?;
        }
        if self.playback.is_playing() {
            return self.follow_script();
        }
        let exhausted = || self.agenda.exhausted().filter(|_| self.uploads.waiting().is_empty());
        let ending = self.due_ending(self.agenda.reached(self.settings.limits).or_else(exhausted));
        if self.save_if_due(ending.is_some()) {
            return Ok(true);
        }
        if let Some(ending) = ending {
            self.end(ending);
            return Ok(false);
        }
        if self.serve_request() {
            return Ok(true);
        }
        let step_is_due = self.step_is_due();
        if let Some(writes) = self.uploads.take(step_is_due.then_some(self.agenda.steps_done())) {
            self.write_between_steps(writes)?;
            return Ok(true);
        }
        Ok(step_is_due && self.move_on()?)
    }

    /// The verdict, or else this `outcome`. Requests belong to the step that made them, so the run
    /// does not end before they are served.
    pub(super) fn due_ending(&mut self, outcome: Option<&str>) -> Option<Ending> {
        let ending = self.lifecycle.verdict().or(outcome.map(|it| Ending::Completed(it.into())));
        ending.filter(|_| !self.agenda.has_requests(&mut self.memory))
    }

    /// Says whether one was waiting.
    pub(super) fn serve_request(&mut self) -> bool {
        self.agenda.admit_request(&mut self.memory).map(|it| self.fire(it, Vec::new())).is_some()
    }

    /// If only time stands in the way, asks to be woken when it has passed.
    pub(super) fn step_is_due(&mut self) -> bool {
        let passage = self.gate.passage(self.agenda.next_time_ns(), self.is_restoring(), self.now);
        let (is_due, wake) = match passage {
            Passage::Open => (true, None),
            Passage::Closed(until) => (false, until),
        };
        self.wake = wake;
        is_due
    }

    /// Moves time to the next delayed writes or the next step, and says whether there was any.
    pub(super) fn move_on(&mut self) -> Result<bool> {
        if self.take_arrivals()? {
            return Ok(true);
        }
        let step =
            self.agenda.begin_step(&self.memory).map_err(|circle| self.endless_instant(&circle))?;
        let Some(Step { sequence, due, served }) = step else { return Ok(false) };
        if !self.is_restoring() {
            self.gate.pass(self.agenda.now_ns(), self.now);
        }
        self.loops.begin_step(served);
        self.fire(sequence, due);
        Ok(true)
    }

    fn endless_instant(&self, circle: &[Waking]) -> RunError {
        let name = |module| self.roster[module].name();
        let in_words = |&Waking { by, through, woken }: &Waking| match through {
            None => format!("module `{}` asks to wake at the time that it is", name(by)),
            Some(block) => {
                let block = self.memory.name(block);
                format!("module `{}` wakes `{}` through block `{block}`", name(by), name(woken))
            }
        };
        let circle =
            Vec::from_iter(circle.iter().take(MOST_WAKINGS_NAMED).map(in_words)).join(", ");
        RunError::EndlessInstant {
            time: VirtualTime(self.agenda.now_ns()),
            rounds: MOST_ROUNDS,
            circle,
        }
    }
}
