//! Taking a tool's or an edge's writes from outside a phase, and committing them between steps.

use fuss_proto::kernel::{Change, UploadRequest, to_module};
use fuss_proto::recording::{self, entry};

use super::Kernel;
use crate::error::{BlockError, PlaybackError, Result};
use crate::memory::Write;
use crate::module_id::ModuleId;

impl Kernel {
    /// A tool's upload. Returns its number.
    pub fn upload(&mut self, request: UploadRequest) -> Result<u64> {
        let block = self.memory.find(&request.block)?;
        let holds = self.memory.type_name(block);
        if request.type_name != holds {
            let (block, holds, given) = (request.block, holds.into(), request.type_name);
            return Err(BlockError::OtherType { block, holds, given }.into());
        }
        for row in &request.rows {
            self.memory.check_payload((block, row.key), row.payload.as_ref(), false)?;
        }
        let rows = request.rows.into_iter();
        self.accept(rows.map(|row| Write { block, key: row.key, payload: row.payload }).collect())
    }

    /// In the form that a scenario gives initial values.
    pub fn upload_json(&mut self, block: &str, json: &serde_json::Value) -> Result {
        let id = self.memory.find(block)?;
        let rows = self.memory.rows_from_json(id, json)?;
        let type_name = self.memory.type_name(id).into();
        self.upload(UploadRequest { block: block.into(), type_name, rows }).map(drop)
    }

    pub(super) fn upload_from_module(&mut self, module: ModuleId, changes: Vec<Change>) {
        let first = self.uploads.waiting().len();
        let writes = self.roster[module].check_uploads(changes, &self.memory);
        match writes.and_then(|writes| self.accept(writes)) {
            Ok(_) => {
                self.saving.note_upload(module, first..self.uploads.waiting().len());
                self.roster[module].note_write();
            }
            Err(error) => {
                let instance = self.roster[module].instance().unwrap_or_default();
                self.outbox.send(instance, to_module::Kind::UploadRefused(error.to_string()));
            }
        }
    }

    pub(super) fn accept(&mut self, writes: Vec<Write>) -> Result<u64> {
        self.check_not_ended()?;
        if self.playback.is_playing() {
            return Err(PlaybackError::TakesNoInput.into());
        }
        Ok(self.uploads.accept(writes, &mut self.memory)?)
    }

    pub(super) fn write_between_steps(&mut self, writes: Vec<Write>) -> Result {
        self.record(|kernel| {
            let writes = writes.iter().map(|write| kernel.memory.by_name(write.clone())).collect();
            entry::Kind::Uploads(recording::Uploads { writes })
        });
        self.agenda.note_upload();
        for write in writes {
            // Room was found for it when it was accepted.
            if let Some(write) = self.send(write, 0)? {
                self.agenda.note_write(&write, None, &self.memory);
                self.memory.write(write, None);
            }
        }
        Ok(())
    }
}
