//! Writes that are on their way: messages sent with a delay, and all that `[delays]` holds back.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashMap;

use fuss_proto::NEVER;
use fuss_proto::kernel::Row;
use fuss_proto::recording::block::Delayed;
use xxhash_rust::xxh3::Xxh3;

use crate::error::BlockError;
use crate::memory::{BlockId, Memory, RowId, Write, hash_parts};
use crate::scenario::Delay;

/// That many take about a gigabyte.
const CAPACITY: usize = 1 << 23;

#[derive(Default)]
pub struct Transit {
    /// By the time of their arrival, and then as sent.
    writes: BTreeMap<(u64, u64), Write>,
    /// Those that overtake no other in here are kept more cheaply. All of a step of FMUs are such.
    in_order: VecDeque<((u64, u64), Write)>,
    sent: u64,
    /// By block, how many writes have drawn from the seed.
    draws: BTreeMap<BlockId, u64>,
    /// For each value and row that is on its way, when its latest write arrives. It is never walked.
    latest: HashMap<RowId, u64>,
}

impl Transit {
    /// How long the block's next write takes, or `None` if it is lost.
    pub fn draw(&mut self, block: BlockId, name: &str, delay: &Delay, seed: u64) -> Option<u64> {
        if delay.jitter_ns == 0 && delay.loss == 0.0 {
            return Some(delay.by_ns);
        }
        let (count, mut hash) = (self.draws.entry(block).or_default(), Xxh3::with_seed(seed));
        hash_parts(&mut hash, [name.as_bytes(), &count.to_le_bytes()]);
        *count = count.wrapping_add(1);
        let bits = hash.digest128();
        let fate = (bits >> (128 - 53)) as f64 / (1u64 << 53) as f64;
        let spread_ns = (u128::from(bits as u64) * (2 * u128::from(delay.jitter_ns) + 1)) >> 64;
        (fate >= delay.loss)
            .then(|| (delay.by_ns - delay.jitter_ns).saturating_add(spread_ns as u64))
    }

    /// Gives the write back if it arrives at once.
    pub fn send(
        &mut self,
        write: Write,
        now_ns: u64,
        delay_ns: u64,
        memory: &Memory,
    ) -> Result<Option<Write>, BlockError> {
        // An older value that overtook a newer would stand for ever.
        let behind = self.latest.get(&memory.row_of(&write)).copied();
        let time_ns = now_ns.saturating_add(delay_ns).max(behind.unwrap_or(0));
        let block = || memory.name(write.block).into();
        if time_ns == now_ns {
            return Ok(Some(write));
        } else if time_ns == NEVER {
            return Err(BlockError::NeverArrives { block: block() });
        } else if self.len() >= CAPACITY {
            return Err(BlockError::TransitFull { block: block(), capacity: CAPACITY });
        }
        self.add(time_ns, write, memory);
        Ok(None)
    }

    fn add(&mut self, time_ns: u64, write: Write, memory: &Memory) {
        if !memory.is_channel(write.block) {
            self.latest.insert(memory.row_of(&write), time_ns);
        }
        self.sent += 1;
        match self.in_order.back().is_none_or(|((last_ns, _), _)| *last_ns <= time_ns) {
            true => self.in_order.push_back(((time_ns, self.sent), write)),
            false => _ = self.writes.insert((time_ns, self.sent), write),
        }
    }

    pub fn len(&self) -> usize {
        self.writes.len() + self.in_order.len()
    }

    pub fn next_time_ns(&self) -> Option<u64> {
        self.next().map(|(time_ns, _)| time_ns)
    }

    fn next(&self) -> Option<(u64, u64)> {
        let firsts = [self.writes.keys().next(), self.in_order.front().map(|(key, _)| key)];
        firsts.into_iter().flatten().min().copied()
    }

    /// The next write that has arrived.
    pub fn take(&mut self, now_ns: u64, memory: &Memory) -> Option<Write> {
        let next = self.next().filter(|&(time_ns, _)| time_ns <= now_ns)?;
        let (_, write) = self
            .in_order
            .pop_front_if(|(key, _)| *key == next)
            .or_else(|| self.writes.pop_first())?;
        let row = memory.row_of(&write);
        if self.latest.get(&row).is_some_and(|&time_ns| time_ns <= now_ns) {
            self.latest.remove(&row);
        }
        Some(write)
    }

    /// By block, its writes and its count of draws.
    pub fn save(&self) -> BTreeMap<BlockId, (Vec<Delayed>, u64)> {
        let draws = self.draws.iter().map(|(&block, &draws)| (block, (Vec::new(), draws)));
        let mut saved = BTreeMap::from_iter(draws);
        let all = BTreeMap::from_iter(
            self.in_order.iter().map(|(key, write)| (key, write)).chain(&self.writes),
        );
        for (&(time_ns, _), Write { block, key, payload }) in all {
            let row = Some(Row { key: *key, payload: payload.clone() });
            saved.entry(*block).or_default().0.push(Delayed { time_ns, row });
        }
        saved
    }

    pub fn restore(&mut self, block: BlockId, delayed: Vec<Delayed>, draws: u64, memory: &Memory) {
        self.draws.insert(block, draws);
        for Delayed { time_ns, row } in delayed {
            let Row { key, payload } = row.unwrap_or_default();
            self.add(time_ns, Write { block, key, payload }, memory);
        }
    }
}
