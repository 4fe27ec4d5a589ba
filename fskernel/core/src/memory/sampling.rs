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
        written.into_iter().filter_map(move |(block, rows)| {
            // A checkpoint may bring a block whose type no module of this run knows.
            let (schema, kind) = (self.schema(block).ok()?, self.kind(block));
            let (block, rows) = (self.name(block).into(), rows.into_values().collect());
            Some(Sample { block, schema, kind, step, time_ns, rows })
        })
    }
}
