//! Between a module's terms and shared memory's: its own units, and tables that it uploads whole.

use std::mem;

use foldhash::HashSet;
use fskernel_units::Conversion;
use fuss_proto::kernel::{Achieved, Change};

use super::Binding;
use crate::memory::{Memory, Unit};
use crate::numbers;

impl Binding {
    /// Makes an answer that has been checked into plain writes, in the blocks' own units.
    pub fn translate(&self, answer: &mut Achieved, memory: &Memory) {
        self.convert_written(&mut answer.changes, memory);
        for slot in mem::take(&mut answer.replaces) {
            let written = answer.changes.iter().filter(|change| change.block == slot);
            let written = HashSet::from_iter(written.map(|change| change.key));
            let mut others =
                Vec::from_iter(memory.keys(self.block(slot)).filter(|key| !written.contains(key)));
            others.sort_unstable();
            answer.changes.extend(others.into_iter().map(|key| Change {
                block: slot,
                key,
                ..Change::default()
            }));
        }
    }

    pub fn convert_written(&self, changes: &mut [Change], memory: &Memory) {
        self.convert(changes, memory, |unit| unit.to_own);
    }

    pub fn convert_read(&self, changes: &mut [Change], memory: &Memory) {
        self.convert(changes, memory, |unit| unit.from_own);
    }

    /// Then what it has written may differ in the last bit from what it would read back.
    pub fn converts(&self, slot: u32, memory: &Memory) -> bool {
        self.other_unit(slot, memory).is_some()
    }

    fn convert(&self, changes: &mut [Change], memory: &Memory, way: fn(&Unit) -> Conversion) {
        if self.units.is_empty() {
            return;
        }
        for of_block in changes.chunk_by_mut(|one, next| one.block == next.block) {
            let slot = of_block[0].block;
            if let Some(unit) = self.other_unit(slot, memory)
                && let Ok(schema) = memory.schema(self.block(slot))
            {
                let payloads = of_block.iter_mut().flat_map(|change| &mut change.payload);
                payloads.for_each(|payload| numbers::convert(&schema, payload, way(unit)));
            }
        }
    }

    fn other_unit<'a>(&self, slot: u32, memory: &'a Memory) -> Option<&'a Unit> {
        let name = self.units.get(&slot)?;
        memory.units(self.block(slot)).others().find(|unit| unit.name == *name)
    }
}
