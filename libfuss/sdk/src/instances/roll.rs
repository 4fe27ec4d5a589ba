//! The instances that have joined one phase, and which of them are due in it.
//!
//! Whether one has news follows from what it last saw and what is there now, and never from which
//! changes a call has brought: a new process is sent everything again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use foldhash::HashMap;
use fuss_proto::NEVER;
use fuss_proto::kernel::{BlockKind, Change};
use fuss_proto::recording::instances::Sleeper as Waiting;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Instance;
use crate::Result;
use crate::phase::nanoseconds;
use crate::replica::Replica;

#[derive(Default)]
pub struct Roll {
    pub is_event: bool,
    /// Those that are called whenever the module is.
    pub always: Vec<usize>,
    /// The others.
    sleepers: BTreeMap<usize, Sleeper>,
    alarms: BTreeSet<(u64, usize)>,
    /// By slot, whether it is a value, and who wakes on it.
    watched: BTreeMap<u32, (bool, Vec<usize>)>,
    /// Who may have news, and the slots whose watchers all may.
    stirred: BTreeSet<usize>,
    stirred_slots: BTreeSet<u32>,
}

struct Sleeper {
    wakes_on: Vec<u32>,
    waiting: Waiting,
}

impl Roll {
    /// `wakes_on` are slots with their kinds.
    pub fn enter(&mut self, index: usize, wakes_on: Vec<(u32, BlockKind)>) {
        if !self.is_event && wakes_on.is_empty() {
            return self.always.push(index);
        }
        for &(slot, kind) in &wakes_on {
            self.watched
                .entry(slot)
                .or_insert((kind == BlockKind::Value, Vec::new()))
                .1
                .push(index);
        }
        let wakes_on = wakes_on.into_iter().map(|(slot, _)| slot).collect();
        self.sleepers
            .insert(index, Sleeper { wakes_on, waiting: Waiting { alarm_ns: NEVER, seen: None } });
        self.stirred.insert(index);
    }

    pub fn has_sleepers(&self) -> bool {
        !self.sleepers.is_empty()
    }

    pub fn count_sleepers(&self) -> usize {
        self.sleepers.len()
    }

    pub fn stir(&mut self, change: &Change, by_key: &HashMap<u64, usize>) {
        match self.watched.get(&change.block) {
            Some((true, _)) if change.key != 0 => self.stirred.extend(by_key.get(&change.key)),
            Some(_) => _ = self.stirred_slots.insert(change.block),
            None => {}
        }
    }

    /// In their order. They count as called.
    pub fn take_due(&mut self, instances: &[Instance], replica: &Replica) -> Vec<usize> {
        let mut due = self.always.clone();
        if !self.has_sleepers() {
            return due;
        }
        let (mut candidates, mut tables) = (mem::take(&mut self.stirred), BTreeMap::new());
        candidates.extend(
            mem::take(&mut self.stirred_slots).iter().flat_map(|slot| &self.watched[slot].1),
        );
        let now_ns = nanoseconds(replica.time);
        candidates.extend(
            self.alarms.extract_if(..=(now_ns, usize::MAX), |_| true).map(|(_, index)| index),
        );
        for index in candidates {
            let Some(Sleeper { wakes_on, waiting }) = self.sleepers.get_mut(&index) else {
                continue;
            };
            let (mut seen, mut has_messages, mut watches_state) = (0, false, false);
            for &slot in &*wakes_on {
                let block = replica.seen(slot, Some(&instances[index]));
                let of_rows = || {
                    block
                        .rows()
                        .fold(0, |hash, (key, row)| xxh3_64_with_seed(row.bytes(), hash ^ key))
                };
                let kind = replica.declaration.blocks[slot as usize].kind();
                let hash = match kind {
                    BlockKind::Table if block.only.is_some() => of_rows(),
                    BlockKind::Table => *tables.entry(slot).or_insert_with(of_rows),
                    BlockKind::Value => {
                        xxh3_64_with_seed(block.value().bytes(), block.is_written().into())
                    }
                    _ => 0,
                };
                seen = xxh3_64_with_seed(&hash.to_le_bytes(), seen);
                has_messages |= !block.messages().is_empty();
                watches_state |= kind != BlockKind::Channel;
            }
            let has_changed =
                waiting.seen.replace(seen) != Some(seen) && (self.is_event || watches_state);
            let has_rung = waiting.alarm_ns <= now_ns;
            waiting.alarm_ns = if has_rung { NEVER } else { waiting.alarm_ns };
            due.extend((has_changed || has_messages || has_rung).then_some(index));
        }
        due.sort();
        due
    }

    pub fn set_alarm(&mut self, index: usize, time_ns: u64) -> Result {
        let sleeper = self
            .sleepers
            .get_mut(&index)
            .ok_or("it asked for a time to wake at, but has joined no event phase")?;
        self.alarms.remove(&(mem::replace(&mut sleeper.waiting.alarm_ns, time_ns), index));
        self.alarms.extend((time_ns != NEVER).then_some((time_ns, index)));
        Ok(())
    }

    pub fn next_alarm(&self) -> u64 {
        self.alarms.first().map_or(NEVER, |&(time_ns, _)| time_ns)
    }

    pub fn save(&self) -> impl Iterator<Item = Waiting> {
        self.sleepers.values().map(|sleeper| sleeper.waiting)
    }

    /// Takes as many as it has sleepers.
    pub fn load(&mut self, saved: impl Iterator<Item = Waiting>) {
        self.sleepers.values_mut().zip(saved).for_each(|(sleeper, saved)| sleeper.waiting = saved);
        let alarms =
            self.sleepers.iter().map(|(&index, sleeper)| (sleeper.waiting.alarm_ns, index));
        self.alarms = alarms.filter(|&(time_ns, _)| time_ns != NEVER).collect();
        self.stirred = self.sleepers.keys().copied().collect();
    }
}
