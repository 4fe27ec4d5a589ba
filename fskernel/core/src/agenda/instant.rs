//! Noticing members that wake each other at one instant for ever.

use std::collections::BTreeSet;

use crate::memory::BlockId;
use crate::module_id::ModuleId;

/// Far more than an auction or a cascade of relays takes, and passed within a second or two.
pub const MOST_ROUNDS: u64 = 10_000;
/// A circle is looked for only in the last rounds, so that it costs other runs nothing.
const ROUNDS_WATCHED: u64 = 1_000;

/// One module has made another due at the present time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Waking {
    pub by: ModuleId,
    /// `None` if it has asked for that time itself.
    pub through: Option<BlockId>,
    pub woken: ModuleId,
}

#[derive(Default)]
pub struct Instant {
    /// Rounds are counted from the last upload, since there may be any number of those.
    pub input_round: u64,
    wakings: BTreeSet<Waking>,
}

impl Instant {
    pub fn note(&mut self, round: u64, waking: Waking) {
        if round.saturating_sub(self.input_round) >= MOST_ROUNDS - ROUNDS_WATCHED {
            self.wakings.insert(waking);
        }
    }

    /// If a step in this round would be one too many, who woke whom of late. Those who only listen
    /// are left out.
    pub fn circle(&self, round: u64) -> Option<Vec<Waking>> {
        (round.saturating_sub(self.input_round) >= MOST_ROUNDS).then(|| {
            let wakers = BTreeSet::from_iter(self.wakings.iter().map(|waking| waking.by));
            self.wakings.iter().filter(|waking| wakers.contains(&waking.woken)).copied().collect()
        })
    }
}
