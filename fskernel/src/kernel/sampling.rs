//! What was written to the blocks that are logged or watched.

use std::collections::BTreeMap;

use fuss_proto::kernel::{BlockKind, Row};

use super::{Kernel, Output};
use crate::memory::{BlockId, Write};
use crate::schema::Schema;

/// What one step, request or upload made of one block.
#[derive(Clone)]
pub struct Sample {
    pub block: String,
    pub schema: Schema,
    pub kind: BlockKind,
    /// The number of steps completed.
    pub step: u64,
    pub time_ns: u64,
    pub rows: Vec<Row>,
}

impl Kernel {
    pub(super) fn start_sampling(&mut self) -> Result<(), String> {
        for name in &self.settings.logged {
            self.memory.log(self.memory.find(name).map_err(|fault| format!("--log: {fault}"))?);
        }
        Ok(())
    }

    /// Of a value or a row that was written several times, only the last counts.
    pub(super) fn take_samples(&mut self) {
        let mut written = BTreeMap::<BlockId, BTreeMap<u64, Row>>::new();
        for (order, Write { block, key, payload }) in (0..).zip(self.memory.take_logged()) {
            let place = match self.memory.kind(block) {
                BlockKind::Channel => order,
                BlockKind::Table => key,
                _ => 0,
            };
            written.entry(block).or_default().insert(place, Row { key, payload });
        }
        for (block, rows) in written {
            // A checkpoint may bring a block whose type no module of this run knows.
            let Ok(schema) = self.schemas.get(self.memory.type_name(block)) else { continue };
            self.outputs.push(Output::Sample(Sample {
                block: self.memory.name(block).into(),
                schema,
                kind: self.memory.kind(block),
                step: self.steps_done,
                time_ns: self.timetable.now_ns(),
                rows: rows.into_values().collect(),
            }));
        }
    }
}
