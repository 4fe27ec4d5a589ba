//! Testing a module with no kernel.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use fuss_proto::kernel::Change;
use fuss_proto::{NEVER, Payload};

use crate::replica::Replica;
use crate::{Block, Cycle, Data, Declaration, Module, Phase, Result};

/// Runs one module's phases by hand, on a memory of its own.
///
/// Everything written passes through its encoding, as it would between processes.
pub struct Harness<M> {
    module: M,
    /// What the module has been sent.
    replica: Replica,
    /// What the test can see.
    memory: Replica,
    unsent: Vec<Change>,
    /// Delayed messages, each with the time of its arrival, in that order.
    in_transit: VecDeque<(Duration, Change)>,
    alarm: Option<Duration>,
    outcome: Option<String>,
}

impl<M: Module> Harness<M> {
    /// Starts with empty memory, at time zero, with seed zero.
    pub fn new(module: M) -> Self {
        let blank = || Replica::new(Declaration::of(0, |me| module.declare(me)));
        let (unsent, in_transit, alarm, outcome) = Default::default();
        Self { replica: blank(), memory: blank(), module, unsent, in_transit, alarm, outcome }
    }

    /// Sets the seed of the phases that follow.
    pub fn set_seed(&mut self, seed: u64) {
        self.replica.seed = seed;
    }

    /// Sets the step and the virtual time of the phases that follow. Delayed messages arrive when
    /// their time has come.
    pub fn set_time(&mut self, step: u64, time: Duration) {
        (self.replica.step, self.replica.time) = (step, time);
        while let Some((_, message)) = self.in_transit.pop_front_if(|(arrival, _)| *arrival <= time)
        {
            // Only a table's row can be refused.
            self.commit(message).ok();
        }
    }

    /// Writes a block, as another module would.
    pub fn upload<B: Block>(&mut self, block: B, item: B::Item) -> Result {
        let (key, data) = B::keyed(item);
        let payload = Some(Payload::from_bytes(data.to_bytes()));
        self.commit(Change { block: self.slot(block)?, key, payload, after_ns: 0 })
    }

    /// Runs the module in one phase, and commits what it wrote.
    pub fn cycle(&mut self, phase: &str) -> Result {
        self.run(phase, None).map(drop)
    }

    /// Runs [`Phase::SAVE`], and returns the state that the module saved.
    pub fn save_state(&mut self) -> Result<Vec<u8>> {
        Ok(self.run(Phase::SAVE, None)?.unwrap_or_default().bytes().to_vec())
    }

    /// Runs [`Phase::LOAD`] with this state.
    pub fn load_state(&mut self, state: Vec<u8>) -> Result {
        self.run(Phase::LOAD, Some(state)).map(drop)
    }

    fn run(&mut self, phase: &str, state: Option<Vec<u8>>) -> Result<Option<Payload>> {
        let phase = self.replica.phase_named(phase)?;
        let reads = &self.replica.declaration.phases[phase as usize].reads;
        let (changes, unsent): (Vec<_>, _) =
            mem::take(&mut self.unsent).into_iter().partition(|c| reads.contains(&c.block));
        self.unsent = unsent;
        changes.into_iter().try_for_each(|change| self.replica.apply(change))?;
        let state = state.map(Payload::from_bytes);
        let cycle = Cycle::new(&self.replica, phase, state.as_ref())?;
        let answer = cycle.run(|cycle| self.module.cycle(cycle))?;
        self.replica.conclude(&answer)?;
        self.outcome = self.outcome.take().or(answer.outcome);
        self.alarm.take_if(|alarm| *alarm <= self.replica.time);
        if let Some(time_ns) = answer.wake_at_ns {
            self.alarm = (time_ns != NEVER).then(|| Duration::from_nanos(time_ns));
        }
        self.memory.contents.iter_mut().for_each(|content| content.messages.clear());
        answer.changes.into_iter().try_for_each(|change| {
            let payload = change.payload.map(|typed| Payload::from_bytes(typed.bytes().clone()));
            self.send(Change { payload, ..change })
        })?;
        Ok(answer.state)
    }

    /// Reads a block. A channel gives what has been sent since the last phase began.
    pub fn download<B: Block>(&self, block: B) -> Result<B::View<'_>> {
        B::view(&self.memory.contents[self.slot(block)? as usize])
    }

    /// The outcome with which the module ended the run, if it has.
    pub fn outcome(&self) -> Option<&str> {
        self.outcome.as_deref()
    }

    /// The time that the module has asked to wake at, until a phase has run at that time.
    pub fn wakes_at(&self) -> Option<Duration> {
        self.alarm
    }

    fn send(&mut self, change: Change) -> Result {
        if change.after_ns == 0 {
            return self.commit(change);
        }
        let arrival = self.replica.time.saturating_add(Duration::from_nanos(change.after_ns));
        let place = self.in_transit.partition_point(|&(earlier, _)| earlier <= arrival);
        self.in_transit.insert(place, (arrival, change));
        Ok(())
    }

    fn commit(&mut self, change: Change) -> Result {
        let declaration = &self.replica.declaration;
        let keys = &declaration.blocks[change.block as usize].keys;
        let is_read = declaration.phases.iter().any(|join| join.reads.contains(&change.block));
        if is_read && (keys.is_empty() || keys.contains(&change.key)) {
            self.unsent.push(change.clone());
        }
        self.memory.apply(change)
    }

    fn slot(&self, block: impl Block) -> Result<u32> {
        let slot = self.replica.find(block, 0..self.replica.contents.len() as u32);
        Ok(slot.ok_or_else(|| format!("the module does not declare block `{}`", block.name()))?)
    }
}
