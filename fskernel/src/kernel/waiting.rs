//! For whom the run waits and since when. Saying so when it lasts, and dropping those who are not
//! worth it.

use std::time::Duration;

use fuss_proto::kernel::status::Wait;
use humantime::format_duration;

use super::{Kernel, Stage};
use crate::registry::{Entry, ModuleId};

/// A wait is reported after this long, and again each time it has doubled.
const FIRST_REPORT: Duration = Duration::from_secs(3);
const MOST_NAMED: usize = 5;
/// How long a module that the run can do without may keep it waiting, unless the scenario says.
const TIMEOUT: Duration = Duration::from_secs(10);

/// A wait that the user has been told of.
pub(super) struct Reported {
    since: Duration,
    waited: Duration,
}

impl Kernel {
    /// Call this a few times a second, and then [`Kernel::advance`].
    pub fn watch(&mut self, now: Duration) {
        self.now = now;
        if self.ending().is_none() {
            self.drop_the_unresponsive();
            self.report_wait();
        }
    }

    pub(super) fn waits(&self) -> Vec<Wait> {
        let waits = self.registry.iter().filter_map(|(module, entry)| {
            let (since, reason) = self.wait_for(module, entry)?;
            Some((entry.name.clone(), since, reason))
        });
        let written = self.slow_file.iter().filter(|_| matches!(self.stage, Stage::BetweenSteps));
        let written = written
            .map(|(file, since)| (format!("the file {file}"), *since, "is being written".into()));
        let read = self.playback.as_ref().and_then(|playback| playback.starved_since);
        let read = read.map(|since| ("the recording".into(), since, "is being read".into()));
        let wait = |(module, since, reason)| Wait {
            module,
            reason,
            waited_ns: self.now.saturating_sub(since).as_nanos() as u64,
        };
        waits.chain(written).chain(read).map(wait).collect()
    }

    fn wait_for(&self, module: ModuleId, entry: &Entry) -> Option<(Duration, String)> {
        match &self.stage {
            Stage::Gathering if entry.expected && !entry.is_applying() => {
                Some((Duration::ZERO, "has not joined".into()))
            }
            Stage::Firing(firing) if entry.awaited.is_some() => {
                let phase = &firing.phase(&self.plan).name;
                let reason = match entry.instance {
                    Some(_) => format!("is in phase `{phase}`"),
                    None => format!("is lost in phase `{phase}`, and has not joined again"),
                };
                Some((firing.began?, reason))
            }
            Stage::BetweenSteps => match self.stragglers.get(&module) {
                Some(&since) if self.is_loading(module) => {
                    Some((since, "is loading its state".into()))
                }
                Some(&since) if !entry.instance.as_ref().is_some_and(|i| i.declared) => {
                    Some((since, "is lost, and has not joined again".into()))
                }
                Some(&since) => Some((since, "is far behind as an observer".into())),
                None => {
                    let hold = self.holds.get(&module)?;
                    Some((hold.since, format!("holds the step: {}", hold.reason)))
                }
            },
            _ => None,
        }
    }

    fn report_wait(&mut self) {
        let mut waits = if self.is_paused() { Vec::new() } else { self.waits() };
        waits.sort_by_key(|wait| std::cmp::Reverse(wait.waited_ns));
        let waited =
            waits.first().map_or(Duration::ZERO, |wait| Duration::from_nanos(wait.waited_ns));
        let (since, step) = (self.now - waited, self.steps_done);
        if let Some(over) = self.reported.take_if(|reported| reported.since != since) {
            let seconds = (self.now - over.since).as_secs();
            tracing::info!(step, seconds, "the wait is over after {seconds}s, at step {step}");
        }
        if waited < self.reported.as_ref().map_or(FIRST_REPORT, |reported| reported.waited * 2) {
            return;
        }
        self.reported = Some(Reported { since, waited });
        let phase = match &self.stage {
            Stage::Firing(firing) => Some(firing.phase(&self.plan).name.as_str()),
            _ => None,
        };
        for Wait { module, reason, waited_ns } in waits.iter().take(MOST_NAMED) {
            let seconds = Duration::from_nanos(*waited_ns).as_secs();
            let is_module = self.registry.find(module).is_some();
            let whom = if is_module { &format!("module `{module}`") } else { module };
            tracing::warn!(
                module = is_module.then_some(module),
                phase,
                step,
                seconds,
                "step {step} has waited {seconds}s for {whom}, which {reason}"
            );
        }
        if waits.len() > MOST_NAMED {
            tracing::warn!("it waits for {} more. `status` lists them.", waits.len() - MOST_NAMED);
        }
    }

    fn drop_the_unresponsive(&mut self) {
        for module in self.registry.those(|entry| !entry.required) {
            let entry = &self.registry[module];
            let debt = entry.instance.as_ref().and_then(|instance| instance.owes);
            let owed_phase = debt.and_then(|debt| entry.joined.as_ref()?.membership(debt.phase));
            let (since, fault) = match (debt.zip(owed_phase), self.stragglers.get(&module)) {
                (Some((debt, join)), _) => (debt.since, format!("answered phase `{}`", join.phase)),
                (_, Some(&since)) => (since, "read what it observes".into()),
                _ if matches!(self.stage, Stage::Gathering)
                    && self.wait_for(module, entry).is_some() =>
                {
                    (Duration::ZERO, "joined".into())
                }
                _ => continue,
            };
            let spec = self.scenario.modules.get(&entry.name);
            let timeout = spec.and_then(|spec| spec.timeout).unwrap_or(TIMEOUT);
            if self.now.saturating_sub(since) >= timeout {
                let advice = "If it needs longer, give it a `timeout` in the scenario.";
                self.refuse(
                    module,
                    &format!("it has not {fault} in {}. {advice}", format_duration(timeout)),
                );
            }
        }
    }

    /// Only the first miss, the tenth, the hundredth and so on, since there may be one in each step.
    pub(super) fn report_miss(&self, module: ModuleId, phase: u32) {
        let entry = &self.registry[module];
        let Some(time) = entry.joined.as_ref().map(|joined| &joined.times[phase as usize]) else {
            return;
        };
        let (module, phase, step, count) =
            (&entry.name, &time.phase, self.steps_done, time.missed_deadlines);
        if count.checked_ilog10().is_some_and(|digits| count == 10u64.pow(digits)) {
            tracing::warn!(
                module,
                phase,
                step,
                "module `{module}` missed the deadline of phase `{phase}` at step {step}, which went \
                 on without its writes ({count} so far)"
            );
        }
    }
}
