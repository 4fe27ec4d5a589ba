//! A module's own copy of the blocks that it reads, and of where the run is.

use std::hint::black_box;
use std::time::Duration;

use fuss_proto::kernel::{self as proto, AchievePhase, Achieved, Change, JoinPhase};
use fuss_proto::{EDITION, LOAD, Payload, SAVE};

use crate::content::{Content, Key, Seen};
use crate::turn::Instance;
use crate::{Block, Data, Declaration, Result, did_you_mean};

pub struct Replica {
    pub declaration: proto::Declaration,
    /// One for each declared block.
    pub contents: Vec<Content>,
    /// For each block, whether it is a value that the module reads in some phase.
    reads_value: Vec<bool>,
    pub seed: u64,
    pub edition: u32,
    pub step: u64,
    pub time: Duration,
    pub round: u32,
    pub interval: Duration,
    pub unpredicted: Vec<Change>,
    pub is_catching_up: bool,
}

impl Replica {
    pub fn new(Declaration { wire: declaration, contents, .. }: Declaration) -> Self {
        let (seed, step, time, round, interval, is_catching_up) = Default::default();
        let mut reads_value = vec![false; contents.len()];
        for &slot in declaration.phases.iter().flat_map(|join| &join.reads) {
            reads_value[slot as usize] = contents[slot as usize].is_value();
        }
        Self {
            declaration,
            contents,
            reads_value,
            seed,
            edition: EDITION,
            step,
            time,
            round,
            interval,
            unpredicted: Vec::new(),
            is_catching_up,
        }
    }

    /// Which of `slots` is this block.
    pub fn find<B: Block>(&self, block: B, mut slots: impl Iterator<Item = u32>) -> Option<u32> {
        slots.find(|&slot| {
            let known = &self.declaration.blocks[slot as usize];
            known.name == block.name()
                && known.kind() == block.kind()
                && known.keyed_by_text == block.is_keyed_by_text()
                && known.type_name == B::Data::type_name()
        })
    }

    /// As the instance has it, or else the module.
    pub fn seen<'a>(&'a self, slot: u32, instance: Option<&'a Instance>) -> Seen<'a> {
        Seen {
            content: &self.contents[slot as usize],
            own_key: instance.map_or(0, |instance| instance.key),
            only: instance.and_then(|instance| instance.wanted.get(&slot)),
        }
    }

    /// A write, whose payload is made with the row's name. An instance's value is its row.
    pub fn change(
        &self,
        (block, key): (u32, Key),
        instance: Option<&Instance>,
        payload: impl FnOnce(&str) -> Option<Payload>,
    ) -> Change {
        let (key, name) = match instance.filter(|_| self.contents[block as usize].is_value()) {
            Some(instance) => (instance.key, &*instance.name),
            None => (key.number(), key.name()),
        };
        Change { block, key, payload: payload(name), after_ns: 0 }
    }

    pub fn phase(&self, index: u32) -> Result<&JoinPhase> {
        self.declaration.phases.get(index as usize).ok_or_else(|| "no such phase was joined".into())
    }

    pub fn phase_named(&self, name: &str) -> Result<u32> {
        let names = || self.declaration.phases.iter().map(|join| join.phase.as_str());
        let index = names().position(|known| known == name).ok_or_else(|| {
            format!("the module has not joined phase `{name}`. {}", did_you_mean(name, names()))
        })?;
        Ok(index as u32)
    }

    pub fn apply(&mut self, change: Change) -> Result {
        let slot = change.block as usize;
        let content = self.contents.get_mut(slot).ok_or("the kernel sent an undeclared block")?;
        let applied = content.apply(change);
        Ok(applied.map_err(|e| format!("block `{}`: {e}", self.declaration.blocks[slot].name))?)
    }

    /// Brings the copy up to the start of the phase.
    pub fn take_in(&mut self, call: &mut AchievePhase) -> Result {
        (self.step, self.time, self.round) =
            (call.step, Duration::from_nanos(call.time_ns), call.round);
        (self.seed, self.edition, self.is_catching_up) =
            (call.seed, call.edition, call.catching_up);
        self.interval = Duration::from_nanos(call.interval_ns);
        self.unpredicted = std::mem::take(&mut call.unpredicted);
        // Most of a change to a large table is a miss of the cache. Looked up in one go, those overlap.
        for Change { block, key, .. } in &call.changes {
            black_box(self.contents.get(*block as usize).map(|content| content.has_decoded(*key)));
        }
        call.changes.drain(..).try_for_each(|change| self.apply(change))
    }

    /// The kernel would refuse the same, but could not say where in the module it was asked for.
    pub fn check_alarm(&self, join: &JoinPhase, time: Duration) -> Result {
        if join.observer || [SAVE, LOAD].contains(&&*join.phase) {
            return Err(
                "a time to wake at cannot be asked for while observing, saving or loading".into()
            );
        } else if time < self.time {
            let now = self.time;
            return Err(format!(
                "it asked to wake at {time:?}, but the time is {now:?} already. Ask for that or a later \
                 one, or use `wake_in` for a time from now."
            )
            .into());
        }
        Ok(())
    }

    /// The phase is over, and this is about to be its answer.
    pub fn conclude(&mut self, answer: &Achieved) -> Result {
        if self.phase(answer.phase)?.phase == SAVE && answer.state.is_none() {
            return Err(format!("it joined phase `{SAVE}`, and must save its state there").into());
        }
        self.contents.iter_mut().for_each(|content| content.messages.clear());
        // The kernel does not send a module's own values back to it. Those of instances are rows.
        for change in if self.declaration.instances == 0 { &answer.changes[..] } else { &[] } {
            if self.reads_value[change.block as usize] {
                self.apply(change.clone())?;
            }
        }
        Ok(())
    }
}
