//! When the next step may start, in wall time: the pace, a pause, holds, and whoever lags behind.

use std::collections::BTreeMap;
use std::time::Duration;

use fuss_proto::kernel as proto;
use fuss_proto::kernel::control_request::Action;

use crate::contract::one_line;
use crate::module_id::ModuleId;
use crate::pacing::{Pace, Pacer};

pub struct Gate {
    pacer: Pacer,
    /// `None` unless paused. Then, the steps that may still run.
    steps_allowed: Option<u64>,
    holds: BTreeMap<ModuleId, Hold>,
    /// Observers that are far behind and instances that are loading, each with the time since when.
    lagging: BTreeMap<ModuleId, Duration>,
    /// The file that is too far behind, and since when.
    slow_file: Option<(String, Duration)>,
    /// When the last phases were over.
    rested_at: Duration,
}

struct Hold {
    since: Duration,
    until: Option<Duration>,
    reason: String,
}

pub enum Passage {
    Open,
    /// With the time at which that may change by itself.
    Closed(Option<Duration>),
}

impl Gate {
    pub fn new(pace: Pace, is_paused: bool) -> Self {
        Self {
            pacer: Pacer::new(pace),
            steps_allowed: is_paused.then_some(0),
            holds: BTreeMap::new(),
            lagging: BTreeMap::new(),
            slow_file: None,
            rested_at: Duration::ZERO,
        }
    }

    /// For a step at this virtual time. A run that `is_restoring` heeds neither pace nor pause.
    pub fn passage(&mut self, time_ns: Option<u64>, is_restoring: bool, now: Duration) -> Passage {
        self.holds.retain(|_, hold| hold.until.is_none_or(|until| now < until));
        if !self.holds.is_empty() || !self.lagging.is_empty() || self.slow_file.is_some() {
            return Passage::Closed(self.holds.values().filter_map(|hold| hold.until).min());
        }
        match (time_ns, self.steps_allowed) {
            _ if is_restoring => Passage::Open,
            (None, _) | (_, Some(0)) => Passage::Closed(None),
            (_, Some(_)) => Passage::Open,
            (Some(time_ns), None) => match self.pacer.deadline(time_ns) {
                deadline if now < deadline => Passage::Closed(Some(deadline)),
                _ => Passage::Open,
            },
        }
    }

    /// Virtual time has got this far.
    pub fn reach(&mut self, time_ns: u64, now: Duration) {
        self.pacer.reached(time_ns, now);
    }

    /// A step at this virtual time has started.
    pub fn pass(&mut self, time_ns: u64, now: Duration) {
        self.reach(time_ns, now);
        self.steps_allowed = self.steps_allowed.map(|steps| steps.saturating_sub(1));
    }

    pub fn rest(&mut self, now: Duration) {
        self.rested_at = now;
    }

    /// Since when the module has kept the next step from starting, if no other module does.
    pub fn kept_shut_by(&self, module: ModuleId) -> Option<Duration> {
        let since = self.hold_of(module).map(|(since, _)| since).or(self.lagging_since(module))?;
        let is_alone = self.holds.keys().chain(self.lagging.keys()).all(|&it| it == module);
        (is_alone && !self.is_paused()).then(|| since.max(self.rested_at))
    }

    pub fn control(&mut self, action: Action) {
        self.steps_allowed = match action {
            Action::Pause(_) => Some(0),
            Action::Step(more) => Some(self.steps_allowed.unwrap_or(0).saturating_add(more)),
            Action::Resume(_) if self.steps_allowed.is_some() => {
                self.pacer.restart();
                None
            }
            Action::Resume(_) => None,
        };
    }

    pub fn is_paused(&self) -> bool {
        self.steps_allowed == Some(0)
    }

    pub fn pace(&self) -> Pace {
        self.pacer.pace()
    }

    /// The next step may start at once, and the pace counts from there.
    pub fn set_pace(&mut self, pace: Pace) {
        self.pacer = Pacer::new(pace);
    }

    pub fn hold(&mut self, module: ModuleId, hold: &proto::Hold, now: Duration) {
        let until = hold.deadline_ns.map(|ns| now + Duration::from_nanos(ns));
        self.holds.insert(module, Hold { since: now, until, reason: one_line(&hold.reason) });
    }

    pub fn explain_hold(&mut self, module: ModuleId, reason: &str) {
        self.holds.entry(module).and_modify(|hold| hold.reason = one_line(reason));
    }

    pub fn release(&mut self, module: ModuleId) {
        self.holds.remove(&module);
    }

    /// Since when the module has held the step, and why.
    pub fn hold_of(&self, module: ModuleId) -> Option<(Duration, &str)> {
        self.holds.get(&module).map(|hold| (hold.since, hold.reason.as_str()))
    }

    /// The next step waits for the module, which has lagged `since` then.
    pub fn wait_for(&mut self, module: ModuleId, since: Duration) {
        self.lagging.insert(module, since);
    }

    pub fn stop_waiting_for(&mut self, module: ModuleId) {
        self.lagging.remove(&module);
    }

    pub fn lagging_since(&self, module: ModuleId) -> Option<Duration> {
        self.lagging.get(&module).copied()
    }

    pub fn lagging(&self) -> impl Iterator<Item = ModuleId> {
        self.lagging.keys().copied()
    }

    /// The next step waits until the file has caught up, which `None` says.
    pub fn wait_for_file(&mut self, file: Option<String>, now: Duration) {
        let since = self.slow_file.take().map_or(now, |(_, since)| since);
        self.slow_file = file.map(|file| (file, since));
    }

    pub fn slow_file(&self) -> Option<(&str, Duration)> {
        self.slow_file.as_ref().map(|(file, since)| (file.as_str(), *since))
    }
}
