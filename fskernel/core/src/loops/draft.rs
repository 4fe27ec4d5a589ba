//! What a loop's modules have written in a round. Shared memory knows nothing of it.

use std::collections::{BTreeMap, BTreeSet};

use fuss_proto::Payload;

use crate::memory::{RowId, Rows};
use crate::module_id::ModuleId;

/// A channel's messages have keys that keep them in order.
pub type Draft = BTreeMap<RowId, Entry>;

#[derive(Clone)]
pub struct Entry {
    pub payload: Option<Payload>,
    /// That in which it was last written.
    pub stage: usize,
    /// For them it is state, and is put back before each round.
    pub writers: BTreeSet<ModuleId>,
}

pub fn rows_of(draft: &Draft, (block, key): Rows) -> impl Iterator<Item = (u64, &Entry)> {
    let rows = draft.range((block, key.unwrap_or(0))..=(block, key.unwrap_or(u64::MAX)));
    rows.map(|(&(_, key), entry)| (key, entry))
}
