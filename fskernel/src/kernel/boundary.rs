//! What happens between steps: joins, uploads, requests, holds, pauses and pacing.

use std::time::Duration;

use fuss_proto::kernel::Achieved;

use super::{Ending, Kernel};
use crate::registry::ModuleId;

impl Kernel {
    /// Takes the next action between steps, and says whether there was one.
    pub(super) fn cross_boundary(&mut self, now: Duration) -> Result<bool, String> {
        if self.plan_is_stale {
            self.replan()?;
        }
        if let Some(ending) = self.verdict.take().or_else(|| self.limit_reached()) {
            self.end(ending);
            return Ok(false);
        }
        if let Some(request) = self.next_request() {
            self.fire(request);
            return Ok(true);
        }
        let step_is_due = self.step_is_due(now);
        if self.commit_uploads(step_is_due) {
            return Ok(true);
        }
        let Some(step) = step_is_due.then(|| self.timetable.fire()).flatten() else {
            return Ok(false);
        };
        self.pacer.reached(self.timetable.now_ns(), now);
        self.steps_allowed = self.steps_allowed.map(|steps| steps.saturating_sub(1));
        self.fire(step);
        Ok(true)
    }

    fn limit_reached(&self) -> Option<Ending> {
        let next = self.timetable.next_time_ns().map(Duration::from_nanos);
        let serves_requests = || self.plan.sequences.iter().any(|s| s.channel.is_some());
        let reason = if self.settings.steps.is_some_and(|limit| self.steps_done >= limit) {
            "reached the step limit"
        } else if self.settings.until.zip(next).is_some_and(|(limit, next)| next >= limit) {
            "reached the time limit"
        } else if next.is_none() && !serves_requests() {
            "no timer is left to fire"
        } else {
            return None;
        };
        Some(Ending::Completed(reason.into()))
    }

    fn next_request(&mut self) -> Option<usize> {
        self.plan.sequences.iter().position(|sequence| {
            let channel = sequence.channel.and_then(|channel| self.memory.channel(channel));
            channel.is_some_and(|channel| channel.admit_request())
        })
    }

    /// If only time stands in the way, asks to be woken when it has passed.
    fn step_is_due(&mut self, now: Duration) -> bool {
        self.holds.retain(|_, hold| hold.until.is_none_or(|until| now < until));
        self.wake = self.holds.values().filter_map(|hold| hold.until).min();
        let blocked = !self.holds.is_empty() || !self.stragglers.is_empty();
        let deadline = match (self.timetable.next_time_ns(), self.steps_allowed) {
            _ if blocked => return false,
            (None, _) | (_, Some(0)) => return false,
            (_, Some(_)) => return true,
            (Some(time_ns), None) => self.pacer.deadline(time_ns),
        };
        self.wake = Some(deadline).filter(|&deadline| now < deadline);
        self.wake.is_none()
    }

    pub(super) fn release(
        &mut self,
        module: ModuleId,
        ahead: Option<Achieved>,
    ) -> Result<(), String> {
        self.holds.remove(&module);
        let Some(ahead) = ahead else { return Ok(()) };
        self.check_answer(module, &ahead)?;
        if ahead.hold.is_some() {
            return Err("it took a hold in an answer ahead. Take it in a later phase.".into());
        }
        let slot = self.registry[module].instance.as_mut().map(|instance| &mut instance.ahead);
        match slot.and_then(|slot| slot.replace(ahead)) {
            Some(_) => Err("it answered ahead twice before the phase came".into()),
            None => Ok(()),
        }
    }
}
