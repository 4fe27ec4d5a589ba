//! What comes next between steps: a join, a save, the end, a request, uploads or a step.

use std::time::Duration;

use super::{Ending, Kernel, Limits};

impl Kernel {
    /// Takes the next action between steps, and says whether there was one.
    pub(super) fn cross_boundary(&mut self) -> Result<bool, String> {
        self.take_samples();
        if self.plan_is_stale {
            self.replan(Vec::new())?;
        }
        if self.playback.is_some() {
            return self.follow_script();
        }
        let ending = self.verdict.clone().or_else(|| self.nothing_left_to_do());
        let ending = ending.filter(|_| !self.has_requests());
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
        Ok(self.commit_uploads(step_is_due) || step_is_due && self.take_step())
    }

    fn nothing_left_to_do(&self) -> Option<Ending> {
        let serves_requests = || self.plan.request_channels().next().is_some();
        let is_over = self.timetable.next_time_ns().is_none() && !serves_requests();
        self.reached(self.settings.limits)
            .or_else(|| is_over.then(|| Ending::Completed("no timer is left to fire".into())))
    }

    pub(super) fn reached(&self, Limits { steps, until }: Limits) -> Option<Ending> {
        let next = self.timetable.next_time_ns().map(Duration::from_nanos);
        let reason = if steps.is_some_and(|limit| self.steps_done >= limit) {
            "reached the step limit"
        } else if until.zip(next).is_some_and(|(limit, next)| next >= limit) {
            "reached the time limit"
        } else {
            return None;
        };
        Some(Ending::Completed(reason.into()))
    }

    /// They belong to the step that made them, so the run does not end before they are served.
    pub(super) fn has_requests(&mut self) -> bool {
        let mut channels = self.plan.request_channels();
        channels.any(|channel| self.memory.channel(channel).is_some_and(|c| c.has_request()))
    }

    /// Says whether one was waiting.
    pub(super) fn serve_request(&mut self) -> bool {
        let request = self.plan.sequences.iter().position(|sequence| {
            let channel = sequence.channel.and_then(|channel| self.memory.channel(channel));
            channel.is_some_and(|channel| channel.admit_request())
        });
        request.map(|request| self.fire(request)).is_some()
    }

    /// Says whether there was a timer left.
    pub(super) fn take_step(&mut self) -> bool {
        let Some(step) = self.timetable.fire() else { return false };
        if !self.is_restoring() {
            self.pacer.reached(self.timetable.now_ns(), self.now);
            self.steps_allowed = self.steps_allowed.map(|steps| steps.saturating_sub(1));
        }
        self.fire(step);
        true
    }

    /// If only time stands in the way, asks to be woken when it has passed.
    pub(super) fn step_is_due(&mut self) -> bool {
        let now = self.now;
        self.holds.retain(|_, hold| hold.until.is_none_or(|until| now < until));
        self.wake = self.holds.values().filter_map(|hold| hold.until).min();
        let blocked =
            !self.holds.is_empty() || !self.stragglers.is_empty() || self.slow_file.is_some();
        let deadline = match (self.timetable.next_time_ns(), self.steps_allowed) {
            _ if blocked => return false,
            _ if self.is_restoring() => return true,
            (None, _) | (_, Some(0)) => return false,
            (_, Some(_)) => return true,
            (Some(time_ns), None) => self.pacer.deadline(time_ns),
        };
        self.wake = Some(deadline).filter(|&deadline| now < deadline);
        self.wake.is_none()
    }
}
