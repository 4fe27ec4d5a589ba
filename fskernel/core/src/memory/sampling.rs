//! What was written to the blocks that are logged or watched.

use std::collections::BTreeMap;
use std::mem;

use fuss_proto::kernel::{BlockKind, Row};

use super::{BlockId, Memory, Write};
use crate::output::Sample;

impl Memory {
    pub fn log(&mut self, block: BlockId) {
        self.blocks[block.0].is_logged = true;
    }

    pub fn log_all(&mut self) {
        self.logs_all = true;
    }

    /// Call this before the write is made.
    pub(super) fn note_in_log(&mut self, write: &Write) {
        if write.payload.is_none() && self.is_keyed_by_text(write.block) {
            let Some(removed) = self.row((write.block, write.key)) else { return };
            self.logged_removals.insert((write.block, write.key), removed.name().into());
        }
        self.logged.push(write.clone());
    }

    /// Of a value or a row that was written several times, only the last counts.
    pub fn take_samples(&mut self, step: u64, time_ns: u64) -> impl Iterator<Item = Sample> {
        let mut written = BTreeMap::<BlockId, BTreeMap<u64, Row>>::new();
        for (order, Write { block, key, payload }) in (0..).zip(mem::take(&mut self.logged)) {
            let place = match self.kind(block) {
                BlockKind::Channel => order,
                BlockKind::Table => key,
                _ => 0,
            };
            written.entry(block).or_default().insert(place, Row { key, payload });
        }
        let mut removals = mem::take(&mut self.logged_removals);
        written.into_iter().filter_map(move |(block, rows)| {
            // A checkpoint may bring a block whose type no module of this run knows.
            let (schema, kind) = (self.schema(block).ok()?, self.kind(block));
            let removed = removals.extract_if((block, 0)..=(block, u64::MAX), |_, _| true);
            Some(Sample {
                block: self.name(block).into(),
                unit: self.units(block).own().into(),
                schema,
                kind,
                step,
                time_ns,
                rows: rows.into_values().collect(),
                removed_names: removed.map(|((_, key), name)| (key, name)).collect(),
            })
        })
    }
}
