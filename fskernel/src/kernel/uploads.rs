//! Writes from outside a phase. They are numbered, and commit between steps in that order.

use std::collections::BTreeMap;
use std::mem;

use fuss_proto::Payload;
use fuss_proto::kernel::{Change, UploadRequest, to_module};
use fuss_proto::recording::{self, entry};

use super::Kernel;
use super::calling::describe_slot;
use crate::contract::check_size;
use crate::memory::{BlockId, CHANNEL_CAPACITY, Write};
use crate::registry::ModuleId;

#[derive(Default)]
pub(super) struct Uploads {
    accepted: u64,
    pub(super) waiting: Vec<Write>,
    waiting_by_block: BTreeMap<BlockId, usize>,
    /// The step that has had its last uploads. Without this, a stream of requests would put it
    /// off for ever.
    closed_for: Option<u64>,
}

impl Kernel {
    /// A tool's upload. Returns its number.
    pub fn upload(&mut self, request: UploadRequest) -> Result<u64, String> {
        let block = self.memory.find(&request.block)?;
        let type_name = self.memory.type_name(block);
        if request.type_name != type_name {
            return Err(format!(
                "block `{}` holds {type_name}, not {:?}",
                request.block, request.type_name
            ));
        }
        for row in &request.rows {
            self.check_payload(block, row.payload.as_ref(), false)?;
        }
        let rows = request.rows.into_iter();
        self.accept(rows.map(|row| Write { block, key: row.key, payload: row.payload }).collect())
    }

    /// In the form that a scenario gives initial values.
    pub fn upload_json(&mut self, block: &str, json: &serde_json::Value) -> Result<(), String> {
        let id = self.memory.find(block)?;
        let type_name = self.memory.type_name(id).to_owned();
        let rows = self.schemas.get(&type_name)?.block_from_json(self.memory.kind(id), json)?;
        self.upload(UploadRequest { block: block.into(), type_name, rows }).map(drop)
    }

    pub(super) fn upload_from_module(&mut self, module: ModuleId, changes: Vec<Change>) {
        let entry = &self.registry[module];
        let instance = entry.instance.as_ref().map(|instance| instance.id).unwrap_or_default();
        let writes = entry.joined.as_ref().ok_or("the module has not joined the run yet".into());
        let writes = writes.and_then(|joined| {
            let write = |Change { block: slot, key, payload }| {
                let declared = joined.declaration.blocks.get(slot as usize);
                if declared.is_some_and(|block| block.uploads) {
                    self.check_payload(joined.block(slot), payload.as_ref(), entry.required)?;
                    Ok(Write { block: joined.block(slot), key, payload })
                } else {
                    Err(format!("{} is not declared for uploads", describe_slot(joined, slot)))
                }
            };
            changes.into_iter().map(write).collect()
        });
        let first = self.uploads.waiting.len();
        match writes.and_then(|writes| self.accept(writes)) {
            Ok(_) => {
                self.saving.note_upload(module, first..self.uploads.waiting.len());
                self.registry[module].joined.iter_mut().for_each(|j| j.has_written = true);
            }
            Err(reason) => self.outbox.push((instance, to_module::Kind::UploadRefused(reason))),
        }
    }

    /// What may come and go is not `trusted`: its bytes must not fail a module that reads them.
    pub(super) fn check_payload(
        &self,
        block: BlockId,
        payload: Option<&Payload>,
        trusted: bool,
    ) -> Result<(), String> {
        let name = || format!("block `{}`", self.memory.name(block));
        check_size(payload, name)?;
        if let Some(payload) = payload.filter(|_| !trusted) {
            let decoded = self.schemas.get(self.memory.type_name(block))?.decode(payload);
            decoded.map_err(|error| format!("for {}, {error}", name()))?;
        }
        Ok(())
    }

    pub(super) fn accept(&mut self, writes: Vec<Write>) -> Result<u64, String> {
        if let Some(ending) = self.ending() {
            return Err(format!("the run has ended: {ending}"));
        }
        if self.playback.is_some() {
            return Err("the run is following a recording, and takes no other input".into());
        }
        let mut counts = self.uploads.waiting_by_block.clone();
        for write in &writes {
            let count = counts.entry(write.block).or_default();
            *count += 1;
            if *count > self.memory.channel(write.block).map_or(CHANNEL_CAPACITY, |c| c.room()) {
                return Err(format!(
                    "block `{}` has a backlog of {CHANNEL_CAPACITY} writes. Try again later.",
                    self.memory.name(write.block)
                ));
            }
        }
        self.uploads.waiting_by_block = counts;
        self.uploads.waiting.extend(writes);
        self.uploads.accepted += 1;
        Ok(self.uploads.accepted)
    }

    /// Says whether there were any.
    pub(super) fn commit_uploads(&mut self, step_is_due: bool) -> bool {
        let closed = step_is_due && self.uploads.closed_for == Some(self.steps_done);
        if closed || self.uploads.waiting.is_empty() {
            return false;
        }
        self.uploads.closed_for = step_is_due.then_some(self.steps_done);
        self.uploads.waiting_by_block.clear();
        let writes = mem::take(&mut self.uploads.waiting);
        self.write_between_steps(writes);
        true
    }

    pub(super) fn write_between_steps(&mut self, writes: Vec<Write>) {
        self.note(|kernel| {
            let writes = writes.iter().map(|write| kernel.memory.by_name(write.clone())).collect();
            entry::Kind::Uploads(recording::Uploads { writes })
        });
        writes.into_iter().for_each(|write| self.memory.write(write, None));
    }
}
