//! What is to fire: the plan, its timers, the requests that wait, and how far the run has got.

use std::sync::Arc;
use std::time::Duration;

use fuss_proto::recording::schedule;

use crate::memory::Memory;
use crate::plan::{Plan, Sequence};
use crate::settings::Limits;
use crate::timetable::Timetable;

#[derive(Default)]
pub struct Agenda {
    plan: Plan,
    /// A module has come or gone since the plan was made.
    is_stale: bool,
    timetable: Timetable,
    steps_done: u64,
}

impl Agenda {
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    pub fn follow(&mut self, plan: Plan, memory: &mut Memory) {
        for channel in self.plan.request_channels().chain(plan.request_channels()) {
            let is_served = plan.request_channels().any(|served| served == channel);
            memory.channel(channel).into_iter().for_each(|channel| channel.set_gated(is_served));
        }
        self.timetable.follow(&plan);
        (self.plan, self.is_stale) = (plan, false);
    }

    pub fn steps_done(&self) -> u64 {
        self.steps_done
    }

    /// Virtual time.
    pub fn now_ns(&self) -> u64 {
        self.timetable.now_ns()
    }

    /// That of the next step.
    pub fn next_time_ns(&self) -> Option<u64> {
        self.timetable.next_time_ns()
    }

    /// Moves time to the next step, and returns its sequence.
    pub fn begin_step(&mut self) -> Option<Arc<Sequence>> {
        self.timetable.fire().map(|index| Arc::clone(&self.plan.sequences[index]))
    }

    pub fn complete_step(&mut self) {
        self.steps_done = self.steps_done.saturating_add(1);
    }

    pub fn has_requests(&self, memory: &mut Memory) -> bool {
        let mut channels = self.plan.request_channels();
        channels.any(|channel| memory.channel(channel).is_some_and(|it| it.has_request()))
    }

    /// Lets a request that waits through to its readers, and returns the sequence that serves it.
    pub fn admit_request(&self, memory: &mut Memory) -> Option<Arc<Sequence>> {
        let served = self.plan.sequences.iter().find(|sequence| {
            let channel = sequence.channel.and_then(|channel| memory.channel(channel));
            channel.is_some_and(|channel| channel.admit_request())
        });
        served.cloned()
    }

    /// Nothing will ever fire again.
    pub fn is_exhausted(&self) -> bool {
        self.next_time_ns().is_none() && self.plan.request_channels().next().is_none()
    }

    /// The run's outcome, if it has reached one of these.
    pub fn reached(&self, Limits { steps, until }: Limits) -> Option<&'static str> {
        let next = self.next_time_ns().map(Duration::from_nanos);
        if steps.is_some_and(|limit| self.steps_done >= limit) {
            Some("reached the step limit")
        } else if until.zip(next).is_some_and(|(limit, next)| next >= limit) {
            Some("reached the time limit")
        } else {
            None
        }
    }

    pub fn last_turn(&self) -> Option<schedule::Turn> {
        self.timetable.last_turn()
    }

    /// Goes on after this many steps, of which this was the last.
    pub fn restore(&mut self, steps: u64, last: Option<schedule::Turn>) {
        self.steps_done = steps;
        self.timetable.restore(last, &self.plan);
    }
}
