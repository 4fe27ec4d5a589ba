//! Declaring a block: what all who do so must agree on.

use std::collections::BTreeMap;

use fuss_proto::kernel::{self as proto, BlockKind};

use super::{Block, BlockId, Channel, Content, Memory, Say, Table, Units};
use crate::error::BlockError;

#[derive(PartialEq)]
pub(super) struct Shape {
    pub kind: BlockKind,
    pub type_name: String,
    pub transient: bool,
    pub keyed_by_text: bool,
}

impl Memory {
    /// `block` has its name in shared memory.
    pub fn declare(
        &mut self,
        block: &proto::Block,
        declarer: &str,
        say: Say,
    ) -> Result<BlockId, BlockError> {
        let (name, kind) = (&block.name, block.kind());
        let shape = Shape {
            kind,
            type_name: block.type_name.clone(),
            transient: block.transient || kind == BlockKind::Channel,
            keyed_by_text: block.keyed_by_text && kind == BlockKind::Table,
        };
        let id = match self.id(name).map(|id| (id, &self.blocks[id.0])) {
            None => self.add(name, shape, declarer)?,
            Some((id, known)) if known.shape == shape => id,
            Some((_, known)) => {
                return Err(BlockError::Disagreement {
                    block: name.into(),
                    first: format!("{} to {}", self.in_words(&known.shape), known.first_declarer),
                    second: format!("{} to {declarer}", self.in_words(&shape)),
                });
            }
        };
        if !block.unit.is_empty() {
            self.add_unit(id, &block.unit, declarer, say)?;
        }
        Ok(id)
    }

    fn add(&mut self, name: &str, shape: Shape, declarer: &str) -> Result<BlockId, BlockError> {
        let content = match shape.kind {
            BlockKind::Value => Content::Value { payload: None, versions_seen: BTreeMap::new() },
            BlockKind::Table => Content::Table(Table::default()),
            BlockKind::Channel => Content::Channel(Channel::default()),
            BlockKind::Unspecified => {
                return Err(BlockError::NoKind { block: name.into(), declarer: declarer.into() });
            }
        };
        let id = BlockId(self.blocks.len());
        self.blocks.push(Block {
            name: name.into(),
            shape,
            units: Units::default(),
            first_declarer: declarer.into(),
            version: 0,
            is_logged: false,
            content,
        });
        self.ids.insert(name.into(), id);
        Ok(id)
    }

    fn add_unit(
        &mut self,
        id: BlockId,
        unit: &str,
        declarer: &str,
        say: Say,
    ) -> Result<(), BlockError> {
        let schema = self.schema(id)?;
        let Block { name, units, .. } = &mut self.blocks[id.0];
        let misfit = |advice| BlockError::MisfitUnit {
            block: name.clone(),
            holds: schema.to_string(),
            declarer: declarer.into(),
            unit: unit.into(),
            advice,
        };
        let is_another = !["", unit].contains(&units.own());
        if !schema.holds_floats() && !schema.holds_whole_numbers() {
            Err(misfit("Only numbers and arrays of them can have one"))
        } else if is_another && !schema.holds_floats() {
            Err(misfit(
                "Whole numbers are not converted, so give all modules the same unit, or use floats",
            ))
        } else {
            units.add(unit, declarer, say, name)
        }
    }

    /// As a module would declare it.
    pub fn shape(&self, block: BlockId) -> proto::Block {
        let Block { name, shape, units, .. } = &self.blocks[block.0];
        proto::Block {
            name: name.clone(),
            kind: shape.kind.into(),
            type_name: shape.type_name.clone(),
            transient: shape.transient,
            keyed_by_text: shape.keyed_by_text,
            unit: units.own().into(),
            ..Default::default()
        }
    }

    /// The name of its type, or the fields of a record.
    pub fn holds(&self, block: BlockId) -> String {
        self.schemas.in_words(self.type_name(block))
    }

    fn in_words(&self, shape: &Shape) -> String {
        let kind = match (shape.kind, shape.transient) {
            (BlockKind::Channel, _) => "channel",
            (BlockKind::Table, false) => "table",
            (BlockKind::Table, true) => "transient table",
            (_, false) => "value",
            (_, true) => "transient value",
        };
        let keys = if shape.keyed_by_text { ", keyed by text," } else { "" };
        format!("a {kind} of {}{keys}", self.schemas.in_words(&shape.type_name))
    }
}
