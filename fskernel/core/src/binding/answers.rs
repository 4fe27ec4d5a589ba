//! What a module writes: checking it, and putting it as a recording has it.

use std::collections::BTreeMap;

use fuss_proto::kernel::{Achieved, BlockKind, Change};
use fuss_proto::recording::{self, Answer, answer};
use xxhash_rust::xxh3::Xxh3;

use super::Binding;
use crate::contract::check_size;
use crate::error::{BlockError, Breach, PlaybackError, Result};
use crate::memory::{Memory, Write, hash_parts};

impl Binding {
    /// Checks that the answer writes only what was declared, and what fits.
    pub fn check_answer(&self, answer: &Achieved, memory: &Memory, trusted: bool) -> Result {
        let Some(join) = self.phase(answer.phase) else {
            return Err(Breach::AnsweredUnknownPhase.into());
        };
        let check_declared = |slot: &u32| match join.writes.contains(slot) {
            true => Ok(()),
            false => Err(Breach::UndeclaredWrite {
                block: self.describe(*slot),
                phase: join.phase.clone(),
            }),
        };
        for slot in &answer.replaces {
            check_declared(slot)?;
            if memory.kind(self.block(*slot)) != BlockKind::Table {
                return Err(
                    BlockError::ReplacesNoTable(memory.name(self.block(*slot)).into()).into()
                );
            }
        }
        for Change { block: slot, key, payload, .. } in &answer.changes {
            check_declared(slot)?;
            memory.check_payload((self.block(*slot), *key), payload.as_ref(), trusted)?;
        }
        Ok(check_size(answer.state.as_deref(), || "a saved state".into())?)
    }

    /// The same for a write from outside a phase.
    pub fn check_upload(&self, change: Change, memory: &Memory, trusted: bool) -> Result<Write> {
        let Change { block: slot, key, payload, after_ns } = change;
        if after_ns > 0 {
            return Err(Breach::DelayedUpload.into());
        }
        if !self.declaration.blocks.get(slot as usize).is_some_and(|block| block.uploads) {
            return Err(Breach::UndeclaredUpload { block: self.describe(slot) }.into());
        }
        memory.check_payload((self.block(slot), key), payload.as_ref(), trusted)?;
        let mut changes = [Change { block: slot, key, payload, after_ns }];
        self.convert_written(&mut changes, memory);
        let [Change { payload, .. }] = changes;
        Ok(Write { block: self.block(slot), key, payload })
    }

    /// With its writes, for a module that a replay does not run.
    pub fn record_whole(&self, answer: &Achieved, memory: &Memory) -> Answer {
        let writes = answer.changes.iter().map(|change| {
            let (block, key) = (self.block(change.block), change.key);
            let write = memory.by_name(Write { block, key, payload: change.payload.clone() });
            recording::Write { after_ns: change.after_ns, ..write }
        });
        Answer { writes: writes.collect(), ..without_writes(answer) }
    }

    /// With a hash for each block, for a module that a replay runs again.
    pub fn record_hashed(&self, answer: &Achieved, memory: &Memory) -> Answer {
        let mut hashes = BTreeMap::<_, Xxh3>::new();
        for change in &answer.changes {
            let block = self.block(change.block);
            if memory.is_repeatable(block) {
                let is_there = [u8::from(change.payload.is_some())];
                let bytes = change.payload.as_ref().map_or(&[][..], |payload| payload.bytes());
                let hash = hashes.entry(memory.name(block)).or_default();
                hash_parts(hash, [&change.key.to_le_bytes()[..], &is_there, bytes]);
                hash_parts(
                    hash,
                    (change.after_ns > 0).then_some(&change.after_ns.to_le_bytes()[..]),
                );
            }
        }
        let finish =
            |(block, hash): (&str, Xxh3)| answer::Hash { block: block.into(), hash: hash.digest() };
        let hashes = hashes.into_iter().map(finish).collect();
        Answer { hashes, ..without_writes(answer) }
    }

    /// The reverse of [`Self::record_whole`].
    pub fn read_recorded(&self, answer: &Answer, memory: &Memory) -> Result<Achieved> {
        let misfit = |what, name: &str| PlaybackError::NoLongerDeclared {
            module: self.name.clone(),
            what,
            name: name.into(),
        };
        let phase =
            self.phase_named(&answer.phase).ok_or_else(|| misfit("phase", &answer.phase))?;
        let changes = answer.writes.iter().map(|write| {
            let slot = self.blocks.iter().position(|&block| memory.name(block) == write.block);
            let slot = slot.ok_or_else(|| misfit("block", &write.block))?;
            let recording::Write { key, payload, after_ns, .. } = write.clone();
            Ok(Change { block: slot as u32, key, payload, after_ns })
        });
        let changes = changes.collect::<Result<_>>()?;
        let (outcome, wake_at_ns) = (answer.outcome.clone(), answer.wake_at_ns);
        Ok(Achieved { phase, changes, outcome, wake_at_ns, ..Achieved::default() })
    }

    fn describe(&self, slot: u32) -> String {
        let block = self.declaration.blocks.get(slot as usize);
        block.map_or(format!("block number {slot}"), |block| format!("block `{}`", block.name))
    }
}

fn without_writes(answer: &Achieved) -> Answer {
    Answer { outcome: answer.outcome.clone(), wake_at_ns: answer.wake_at_ns, ..Answer::default() }
}
