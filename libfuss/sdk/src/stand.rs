//! What stands in for the kernel and all other modules, when one module is tested alone.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use fuss_proto::kernel::join_phase::Place;
use fuss_proto::kernel::{AchievePhase, Achieved, Change};
use fuss_proto::{EDITION, NEVER, Payload};

use crate::phase::nanoseconds;
use crate::replica::Replica;
use crate::{Declaration, Result};

pub struct Stand {
    /// What the test can see, with the seed, the step and the time of the next phase.
    pub memory: Replica,
    unsent: Vec<Change>,
    /// Delayed messages, each with the time of its arrival, in that order.
    in_transit: VecDeque<(Duration, Change)>,
    pub alarm: Option<Duration>,
    pub outcome: Option<String>,
}

impl Stand {
    pub fn new(declaration: Declaration) -> Self {
        let (unsent, in_transit, alarm, outcome) = Default::default();
        Self { memory: Replica::new(declaration), unsent, in_transit, alarm, outcome }
    }

    pub fn set_time(&mut self, step: u64, time: Duration) {
        (self.memory.step, self.memory.time) = (step, time);
        while let Some((_, message)) = self.in_transit.pop_front_if(|(arrival, _)| *arrival <= time)
        {
            // Only a table's row can be refused.
            self.commit(message).ok();
        }
    }

    pub fn call(&mut self, phase: &str, state: Option<Vec<u8>>) -> Result<AchievePhase> {
        let phase = self.memory.phase_named(phase)?;
        let reads = &self.memory.declaration.phases[phase as usize].reads;
        let (changes, unsent) =
            mem::take(&mut self.unsent).into_iter().partition(|it| reads.contains(&it.block));
        self.unsent = unsent;
        let interval_ns = match self.memory.declaration.phases[phase as usize].place {
            Some(Place::Timer(timer)) => timer.interval_ns,
            _ => 0,
        };
        let Replica { seed, step, time, .. } = self.memory;
        let (state, time_ns) = (state.map(Payload::from_bytes).map(Box::new), nanoseconds(time));
        Ok(AchievePhase {
            phase,
            step,
            time_ns,
            interval_ns,
            changes,
            seed,
            state,
            edition: EDITION,
            ..AchievePhase::default()
        })
    }

    /// Commits it, and returns the state that it has saved.
    pub fn take(&mut self, answer: Achieved) -> Result<Vec<u8>> {
        self.outcome = self.outcome.take().or(answer.outcome);
        self.alarm.take_if(|alarm| *alarm <= self.memory.time);
        if let Some(time_ns) = answer.wake_at_ns {
            self.alarm = (time_ns != NEVER).then(|| Duration::from_nanos(time_ns));
        }
        self.memory.contents.iter_mut().for_each(|content| content.messages.clear());
        answer.replaces.into_iter().try_for_each(|table| self.clear(table))?;
        for change in answer.changes {
            self.send(Change { payload: change.payload.as_ref().map(Payload::untyped), ..change })?;
        }
        Ok(answer.state.unwrap_or_default().bytes().to_vec())
    }

    pub fn clear(&mut self, table: u32) -> Result {
        let keys = Vec::from_iter(self.memory.seen(table, None).rows().map(|(key, _)| key));
        keys.into_iter()
            .try_for_each(|key| self.commit(Change { block: table, key, ..Change::default() }))
    }

    pub fn send(&mut self, change: Change) -> Result {
        if change.after_ns == 0 {
            return self.commit(change);
        }
        let arrival = self.memory.time.saturating_add(Duration::from_nanos(change.after_ns));
        let place = self.in_transit.partition_point(|&(earlier, _)| earlier <= arrival);
        self.in_transit.insert(place, (arrival, change));
        Ok(())
    }

    fn commit(&mut self, change: Change) -> Result {
        let declaration = &self.memory.declaration;
        let keys = &declaration.blocks[change.block as usize].keys;
        let is_read = declaration.phases.iter().any(|join| join.reads.contains(&change.block));
        if is_read && (keys.is_empty() || keys.contains(&change.key)) {
            self.unsent.push(change.clone());
        }
        self.memory.apply(change)
    }
}
