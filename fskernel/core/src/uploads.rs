//! Writes from outside a phase. They are numbered, and commit between steps in that order.

use std::collections::BTreeMap;
use std::mem;

use crate::error::BlockError;
use crate::memory::{BlockId, CHANNEL_CAPACITY, Memory, Write};

#[derive(Default)]
pub struct Uploads {
    accepted: u64,
    waiting: Vec<Write>,
    waiting_by_block: BTreeMap<BlockId, usize>,
    /// The step that has had its last uploads. Without this, a stream of requests would put it
    /// off for ever.
    closed_for: Option<u64>,
}

impl Uploads {
    /// Takes all of the writes or none. Returns the upload's number.
    pub fn accept(&mut self, writes: Vec<Write>, memory: &mut Memory) -> Result<u64, BlockError> {
        let mut counts = self.waiting_by_block.clone();
        for write in &writes {
            let count = counts.entry(write.block).or_default();
            *count += 1;
            if *count > memory.channel(write.block).map_or(CHANNEL_CAPACITY, |it| it.room()) {
                let block = memory.name(write.block).into();
                return Err(BlockError::Backlog { block, capacity: CHANNEL_CAPACITY });
            }
        }
        self.waiting_by_block = counts;
        self.waiting.extend(writes);
        self.accepted += 1;
        Ok(self.accepted)
    }

    pub fn waiting(&self) -> &[Write] {
        &self.waiting
    }

    /// Those that are to commit now, if any. `due` is the number of a step that could start instead.
    pub fn take(&mut self, due: Option<u64>) -> Option<Vec<Write>> {
        if self.waiting.is_empty() || due.is_some() && self.closed_for == due {
            return None;
        }
        self.closed_for = due;
        self.waiting_by_block.clear();
        Some(mem::take(&mut self.waiting))
    }
}
