//! Shared memory: named, versioned blocks, and what each reader has yet to see of them.

mod channel;
mod digest;
mod sampling;
mod table;

use std::collections::BTreeMap;

use fuss_proto::kernel::{self as proto, BlockKind, Change, Row};
use fuss_proto::{Payload, recording};
use fuss_text::did_you_mean;

pub use self::channel::{CAPACITY as CHANNEL_CAPACITY, Channel};
use self::digest::History;
pub use self::digest::hash_parts;
use self::table::Table;
use crate::contract::check_size;
use crate::error::BlockError;
use crate::module_id::ModuleId;
use crate::schema::{Schema, Schemas};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    logs_all: bool,
    history: Option<History>,
}

struct Block {
    name: String,
    shape: Shape,
    first_declarer: String,
    version: u64,
    is_logged: bool,
    content: Content,
}

/// What all who declare a block must agree on.
#[derive(PartialEq)]
struct Shape {
    kind: BlockKind,
    type_name: String,
    transient: bool,
}

enum Content {
    Value { payload: Option<Payload>, versions_seen: BTreeMap<Reader, u64> },
    Table(Table),
    Channel(Channel),
}

impl Memory {
    pub fn declare(
        &mut self,
        name: &str,
        block: &proto::Block,
        declarer: &str,
    ) -> Result<BlockId, BlockError> {
        let kind = block.kind();
        let transient = block.transient || kind == BlockKind::Channel;
        let shape = Shape { kind, type_name: block.type_name.clone(), transient };
        if let Some(&id) = self.ids.get(name) {
            let known = &self.blocks[id.0];
            return if known.shape == shape {
                Ok(id)
            } else {
                Err(BlockError::Disagreement {
                    block: name.into(),
                    first: format!("{} to {}", known.shape, known.first_declarer),
                    second: format!("{shape} to {declarer}"),
                })
            };
        }
        let content = match kind {
            BlockKind::Value => Content::Value { payload: None, versions_seen: BTreeMap::new() },
            BlockKind::Table => Content::Table(Table::default()),
            BlockKind::Channel => Content::Channel(Channel::default()),
            BlockKind::Unspecified => {
                return Err(BlockError::NoKind { block: name.into(), declarer: declarer.into() });
            }
        };
        let id = BlockId(self.blocks.len());
        let first_declarer = declarer.into();
        self.blocks.push(Block {
            name: name.into(),
            shape,
            first_declarer,
            version: 0,
            is_logged: false,
            content,
        });
        self.ids.insert(name.into(), id);
        Ok(id)
    }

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

    /// As a module would declare it.
    pub fn shape(&self, block: BlockId) -> proto::Block {
        let Block { name, shape: Shape { kind, type_name, transient }, .. } = &self.blocks[block.0];
        proto::Block {
            name: name.clone(),
            kind: (*kind).into(),
            type_name: type_name.clone(),
            transient: *transient,
            ..Default::default()
        }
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

    pub fn type_name(&self, block: BlockId) -> &str {
        &self.blocks[block.0].shape.type_name
    }

    pub fn schemas(&mut self) -> &mut Schemas {
        &mut self.schemas
    }

    pub fn schema(&self, block: BlockId) -> Result<Schema, BlockError> {
        self.schemas.get(self.type_name(block))
    }

    /// What may come and go is not `trusted`: its bytes must not fail a module that reads them.
    pub fn check_payload(
        &self,
        block: BlockId,
        payload: Option<&Payload>,
        trusted: bool,
    ) -> Result<(), BlockError> {
        check_size(payload, || format!("block `{}`", self.name(block)))?;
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

    pub fn would_change(&self, write: &Write) -> bool {
        self.is_channel(write.block) || self.row(self.row_of(write)) != write.payload.as_ref()
    }

    /// `writer` has kept what it wrote, so a value need not travel back to it.
    pub fn write(&mut self, write: Write, writer: Option<Reader>) {
        self.note_in_history(&write);
        let Block { version, content, is_logged, .. } = &mut self.blocks[write.block.0];
        self.logged.extend((*is_logged || self.logs_all).then(|| write.clone()));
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

    pub fn rows(&self, block: BlockId) -> Vec<Row> {
        let row = |key, payload: &Payload| Row { key, payload: Some(payload.clone()) };
        match &self.blocks[block.0].content {
            Content::Value { payload, .. } => payload.iter().map(|p| row(0, p)).collect(),
            Content::Table(table) => table.rows().map(|(key, p)| row(key, p)).collect(),
            Content::Channel(channel) => channel.backlog().map(|p| row(0, p)).collect(),
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = match (self.kind, self.transient) {
            (BlockKind::Channel, _) => "channel",
            (BlockKind::Table, false) => "table",
            (BlockKind::Table, true) => "transient table",
            (_, false) => "value",
            (_, true) => "transient value",
        };
        write!(f, "a {kind} of {}", self.type_name)
    }
}
