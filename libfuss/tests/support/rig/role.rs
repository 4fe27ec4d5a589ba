//! A module as data: its phases and blocks, and what it does in a call. Times are milliseconds.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

/// Blocks go by their index here. All hold floats.
pub const BLOCKS: [&str; 14] =
    ["v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "rows", "trace", "c0", "c1"];
/// The values come before it.
pub const ROWS: usize = 10;
/// A value that each module has under a name of its own. It is a hash of all that the module has seen, so
/// any call out of place shows there. The channels come after it.
pub const TRACES: usize = 11;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Role {
    /// Also the key of its row.
    pub id: u64,
    /// Those that it reads, or none for all.
    pub rows: Vec<u64>,
    pub parts: Vec<Part>,
    pub has_private_state: bool,
    /// Its numbers are whole, so that a loop ends on exactly the same ones however it is solved.
    pub is_whole: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Part {
    pub phase: String,
    pub place: Place,
    pub reads: Vec<usize>,
    /// Among those that it reads.
    pub wakes_on: Vec<usize>,
    pub writes: Vec<usize>,
    pub sets_alarms: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Place {
    Timer { interval: u64, offset: u64, priority: i32 },
    Event { priority: i32 },
    Adjunct { mother: String, after: bool },
}

/// A value, a row or a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    pub block: usize,
    pub key: u64,
    /// `None` removes a row.
    pub number: Option<f64>,
    pub after: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deed {
    pub writes: Vec<Item>,
    /// `u64::MAX` is never.
    pub wake_at: Option<u64>,
}

#[derive(Clone, Copy, Default, Hash)]
pub struct Private {
    pub calls: u64,
    pub memory: u64,
}

fn hash(what: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    what.hash(&mut hasher);
    hasher.finish() >> 12
}

impl Role {
    /// `seen` is all that the part reads, with the module's trace. The numbers that it writes shrink
    /// differences in those, so most loops settle.
    pub fn act(
        &self,
        part: &Part,
        (step, time): (u64, u64),
        seen: &[Item],
        own: &mut Private,
    ) -> Deed {
        let inputs = seen.iter().filter(|item| item.block != TRACES).flat_map(|item| item.number);
        let dice = |purpose: usize| hash((self.id, &part.phase, step, time, own.calls, purpose));
        let number = (dice(0) % 3 * 4) as f64 + inputs.sum::<f64>().min(200.0) / 16.0;
        let number = if self.is_whole { number.floor() } else { number };
        let item = |block, key, number, after| Item { block, key, number, after };
        let mut writes = Vec::new();
        for &block in &part.writes {
            let message = |after| item(block, 0, Some(number), after);
            match (block, dice(block + 1) % 5) {
                (_, 0) => {}
                (ROWS, _) => {
                    writes.push(item(block, self.id, Some(number).filter(|&it| it >= 1.0), 0))
                }
                (..ROWS, _) | (_, 1) => writes.push(message(0)),
                (_, 2) => writes.extend([message(0), message(number as u64 % 3), message(0)]),
                _ => writes.push(message(1 + number as u64)),
            }
        }
        let wake_at = match dice(20) % 8 {
            0 => None,
            1 => Some(u64::MAX),
            2 => Some(time),
            _ => Some(time + 1 + number as u64 % 5),
        };
        let seen =
            Vec::from_iter(seen.iter().map(|it| (it.block, it.key, it.number.map(f64::to_bits))));
        let trace = hash((seen, &part.phase, step, time, *own));
        writes.push(item(TRACES, self.id, Some(trace as f64), 0));
        if self.has_private_state {
            *own = Private { calls: own.calls + 1, memory: trace };
        }
        Deed { writes, wake_at: wake_at.filter(|_| part.sets_alarms) }
    }
}
