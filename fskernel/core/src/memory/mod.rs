//! Shared memory: named, versioned blocks, and what each reader has yet to see of them.

mod channel;
mod digest;
mod sampling;
mod shape;
mod table;
mod units;

use std::collections::BTreeMap;
use std::hint::black_box;

use fuss_proto::kernel::{BlockKind, Change, Row};
use fuss_proto::{Payload, recording};
use fuss_text::did_you_mean;

pub use self::channel::{CAPACITY as CHANNEL_CAPACITY, Channel};
use self::digest::History;
pub use self::digest::hash_parts;
use self::shape::Shape;
use self::table::Table;
pub use self::units::{Say, Unit, Units};
use crate::contract::check_size;
use crate::error::BlockError;
use crate::module_id::ModuleId;
use crate::schema::{Schema, Schemas};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(usize);

/// A block and a key. That of a value is zero.
pub type RowId = (BlockId, u64);

/// A whole block, or one row of it.
pub type Rows = (BlockId, Option<u64>);

/// One of the blocks that a module declared, by its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reader {
    pub module: ModuleId,
    pub slot: u32,
}

#[derive(Clone)]
pub struct Write {
    pub block: BlockId,
    pub key: u64,
    /// `None` removes a row.
    pub payload: Option<Payload>,
}

#[derive(Default)]
pub struct Memory {
    blocks: Vec<Block>,
    ids: BTreeMap<String, BlockId>,
    schemas: Schemas,
    /// The writes to logged blocks since they were last taken.
    logged: Vec<Write>,
    /// The names of the rows that those have removed.
    logged_removals: BTreeMap<RowId, String>,
    logs_all: bool,
    history: Option<History>,
}

struct Block {
    name: String,
    shape: Shape,
    units: Units,
    first_declarer: String,
    version: u64,
    is_logged: bool,
    content: Content,
}

enum Content {
    Value { payload: Option<Payload>, versions_seen: BTreeMap<Reader, u64> },
    Table(Table),
    Channel(Channel),
}

impl Memory {
    pub fn id(&self, name: &str) -> Option<BlockId> {
        self.ids.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Result<BlockId, BlockError> {
        self.id(name).ok_or_else(|| BlockError::Unknown {
            block: name.into(),
            hint: did_you_mean(name, self.names()),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ids.keys().map(String::as_str)
    }

    pub fn ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId)
    }

    /// Whether a replay must find the same in it. Addresses and paths may well differ.
    pub fn is_repeatable(&self, block: BlockId) -> bool {
        let shape = &self.blocks[block.0].shape;
        !shape.transient || shape.kind == BlockKind::Channel
    }

    pub fn name(&self, block: BlockId) -> &str {
        &self.blocks[block.0].name
    }

    pub fn kind(&self, block: BlockId) -> BlockKind {
        self.blocks[block.0].shape.kind
    }

    pub fn is_channel(&self, block: BlockId) -> bool {
        self.kind(block) == BlockKind::Channel
    }

    pub fn is_keyed_by_text(&self, block: BlockId) -> bool {
        self.blocks[block.0].shape.keyed_by_text
    }

    pub fn units(&self, block: BlockId) -> &Units {
        &self.blocks[block.0].units
    }

    pub fn type_name(&self, block: BlockId) -> &str {
        &self.blocks[block.0].shape.type_name
    }

    pub fn schemas(&mut self) -> &mut Schemas {
        &mut self.schemas
    }

    pub fn schema(&self, block: BlockId) -> Result<Schema, BlockError> {
        self.schemas.get(self.type_name(block))
    }

    /// From the form in which a scenario gives initial values.
    pub fn rows_from_json(
        &self,
        block: BlockId,
        json: &serde_json::Value,
    ) -> Result<Vec<Row>, BlockError> {
        self.schema(block)?.block_from_json(self.kind(block), self.is_keyed_by_text(block), json)
    }

    /// What may come and go is not `trusted`: its bytes must not fail a module that reads them.
    pub fn check_payload(
        &self,
        (block, key): RowId,
        payload: Option<&Payload>,
        trusted: bool,
    ) -> Result<(), BlockError> {
        check_size(payload, || format!("block `{}`", self.name(block)))?;
        if self.is_keyed_by_text(block) && payload.is_some_and(|row| !row.is_row_at(key)) {
            return Err(BlockError::Nameless(self.name(block).into()));
        }
        let Some(payload) = payload.filter(|_| !trusted) else { return Ok(()) };
        self.schema(block)?.decode(payload).map(drop).map_err(|fault| BlockError::BadWrite {
            block: self.name(block).into(),
            fault: Box::new(fault),
        })
    }

    pub fn version(&self, block: BlockId) -> u64 {
        self.blocks[block.0].version
    }

    pub fn set_version(&mut self, block: BlockId, version: u64) {
        self.blocks[block.0].version = version;
    }

    pub fn channel(&mut self, block: BlockId) -> Option<&mut Channel> {
        match &mut self.blocks[block.0].content {
            Content::Channel(channel) => Some(channel),
            _ => None,
        }
    }

    pub fn has_message(&self, block: BlockId, reader: Reader) -> bool {
        matches!(&self.blocks[block.0].content, Content::Channel(it) if it.has_news_for(reader))
    }

    /// Starts a reader that knows nothing. One that had a place in a channel keeps it.
    pub fn subscribe(&mut self, block: BlockId, reader: Reader, keys: &[u64]) {
        match &mut self.blocks[block.0].content {
            Content::Value { versions_seen, .. } => _ = versions_seen.insert(reader, 0),
            Content::Table(table) => table.subscribe(reader, keys),
            Content::Channel(channel) => channel.subscribe(reader),
        }
    }

    /// The reader is to get a value or a table's rows again, and the messages that it has not
    /// finished with.
    pub fn resend(&mut self, block: BlockId, reader: Reader) {
        match &mut self.blocks[block.0].content {
            Content::Value { versions_seen, .. } => _ = versions_seen.remove(&reader),
            Content::Table(table) => table.resend(reader),
            Content::Channel(channel) => channel.subscribe(reader),
        }
    }

    /// The same for a value, or for one row of a table.
    pub fn resend_row(&mut self, (block, key): RowId, reader: Reader) {
        match &mut self.blocks[block.0].content {
            Content::Table(table) => table.resend_row(reader, key),
            _ => self.resend(block, reader),
        }
    }

    pub fn unsubscribe(&mut self, block: BlockId, reader: Reader) {
        match &mut self.blocks[block.0].content {
            Content::Value { versions_seen, .. } => _ = versions_seen.remove(&reader),
            Content::Table(table) => table.unsubscribe(reader),
            Content::Channel(channel) => channel.unsubscribe(reader),
        }
    }

    /// Adds to `changes` what the reader has not seen, which from now on counts as seen.
    pub fn catch_up(&mut self, block: BlockId, reader: Reader, changes: &mut Vec<Change>) {
        let mut add =
            |key, payload| changes.push(Change { block: reader.slot, key, payload, after_ns: 0 });
        let Block { version, content, .. } = &mut self.blocks[block.0];
        match content {
            Content::Value { payload, versions_seen } => {
                if versions_seen.insert(reader, *version) != Some(*version) {
                    add(0, payload.clone());
                }
            }
            Content::Table(table) => table.unseen(reader).for_each(|(key, row)| add(key, row)),
            Content::Channel(channel) => channel.deliver(reader).for_each(|m| add(0, Some(m))),
        }
    }

    /// Only a table heeds a write's key.
    pub fn row_of(&self, &Write { block, key, .. }: &Write) -> RowId {
        (block, if self.kind(block) == BlockKind::Table { key } else { 0 })
    }

    /// A value or a table's row, if it is there.
    pub fn row(&self, (block, key): RowId) -> Option<&Payload> {
        match &self.blocks[block.0].content {
            Content::Value { payload, .. } => payload.as_ref(),
            Content::Table(table) => table.row(key),
            Content::Channel(_) => None,
        }
    }

    /// Most of a write to a large table is a miss of the cache. Looked up in one go, the misses overlap.
    pub fn fetch_ahead(&self, rows: impl Iterator<Item = RowId>) {
        rows.for_each(|row| _ = black_box(self.row(row).map(Payload::name_bytes)));
    }

    pub fn would_change(&self, write: &Write) -> bool {
        self.is_channel(write.block) || self.row(self.row_of(write)) != write.payload.as_ref()
    }

    /// `writer` has kept what it wrote, so a value need not travel back to it.
    pub fn write(&mut self, write: Write, writer: Option<Reader>) {
        self.note_in_history(&write);
        if self.logs_all || self.blocks[write.block.0].is_logged {
            self.note_in_log(&write);
        }
        let Block { version, content, .. } = &mut self.blocks[write.block.0];
        *version = version.wrapping_add(1);
        match content {
            Content::Value { payload, versions_seen } => {
                *payload = write.payload;
                if let Some(seen) = writer.and_then(|writer| versions_seen.get_mut(&writer)) {
                    *seen = *version;
                }
            }
            Content::Table(table) => table.write(write.key, write.payload),
            Content::Channel(channel) => channel.push(write.payload.unwrap_or_default()),
        }
    }

    /// The write as a recording has it.
    pub fn by_name(&self, Write { block, key, payload }: Write) -> recording::Write {
        recording::Write { block: self.name(block).into(), key, payload, after_ns: 0 }
    }

    /// The reverse of [`Self::by_name`].
    pub fn by_id(
        &self,
        recording::Write { block, key, payload, .. }: recording::Write,
    ) -> Result<Write, BlockError> {
        Ok(Write { block: self.find(&block)?, key, payload })
    }

    /// A table's, in any order.
    pub fn keys(&self, block: BlockId) -> impl Iterator<Item = u64> {
        let table = match &self.blocks[block.0].content {
            Content::Table(table) => Some(table),
            _ => None,
        };
        table.into_iter().flat_map(Table::keys)
    }

    pub fn rows(&self, block: BlockId) -> Vec<Row> {
        let row = |key, payload: &Payload| Row { key, payload: Some(payload.clone()) };
        match &self.blocks[block.0].content {
            Content::Value { payload, .. } => payload.iter().map(|p| row(0, p)).collect(),
            Content::Table(table) => table.rows().map(|(key, p)| row(key, p)).collect(),
            Content::Channel(channel) => channel.backlog().map(|p| row(0, p)).collect(),
        }
    }
}
