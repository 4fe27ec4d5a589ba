//! A module's declaration, bound to shared memory: what it is sent of the blocks that it reads.

mod answers;
mod fitting;
mod translation;

use std::collections::{BTreeMap, BTreeSet};

use fuss_proto::SAVE;
use fuss_proto::kernel::{BlockKind, Change, Declaration, JoinPhase};

pub use self::fitting::Fitting;
use self::fitting::is_written;
use crate::error::{Error, Result};
use crate::memory::{BlockId, Memory, Reader, Rows, Say};
use crate::module_id::ModuleId;

/// A slot is an index into the declared blocks, and a phase one into the declared phases.
pub struct Binding {
    module: ModuleId,
    name: String,
    declaration: Declaration,
    /// The block that each slot stands for.
    blocks: Vec<BlockId>,
    /// For the slots that have one.
    units: BTreeMap<u32, String>,
}

impl Binding {
    /// Declares its blocks under the scenario's names for them, and subscribes to those it reads.
    pub fn new(
        module: ModuleId,
        name: &str,
        declaration: Declaration,
        is_required: bool,
        fitting: &Fitting,
        memory: &mut Memory,
    ) -> Result<Self> {
        let fitted = fitting.blocks(name, &declaration)?;
        let blame = |fault| Error::of_module(name, fault);
        for descriptors in &declaration.descriptors {
            memory.schemas().register(descriptors).map_err(blame)?;
        }
        let (mut blocks, mut units) = (Vec::new(), BTreeMap::new());
        let whose = if declaration.instances > 0 { "the instances of " } else { "" };
        for (slot, block) in (0..).zip(fitted) {
            memory.schemas().get(&block.type_name).map_err(blame)?;
            let say = if is_required && is_written(&declaration, slot) {
                Say::Writer
            } else {
                Say::Least
            };
            blocks.push(memory.declare(&block, &format!("{whose}module `{name}`"), say)?);
            units.extend((!block.unit.is_empty()).then_some((slot, block.unit)));
        }
        let binding = Self { module, name: name.into(), declaration, blocks, units };
        binding.subscribe(memory);
        Ok(binding)
    }

    pub fn module(&self) -> ModuleId {
        self.module
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    pub fn block(&self, slot: u32) -> BlockId {
        self.blocks[slot as usize]
    }

    /// The block, or else each of the rows that the module wants of it.
    pub fn rows_read(&self, slot: u32) -> impl Iterator<Item = Rows> {
        let (block, declared) = (self.block(slot), &self.declaration.blocks[slot as usize]);
        let keys = if declared.kind() == BlockKind::Table { &declared.keys[..] } else { &[] };
        keys.iter()
            .copied()
            .map(Some)
            .chain(keys.is_empty().then_some(None))
            .map(move |key| (block, key))
    }

    /// The blocks that it may write outside its phases.
    pub fn uploaded(&self) -> impl Iterator<Item = BlockId> {
        let blocks = self.declaration.blocks.iter().zip(&self.blocks);
        blocks.filter(|(declared, _)| declared.uploads).map(|(_, &block)| block)
    }

    pub fn phase(&self, phase: u32) -> Option<&JoinPhase> {
        self.declaration.phases.get(phase as usize)
    }

    pub fn phase_named(&self, name: &str) -> Option<u32> {
        (0..).zip(&self.declaration.phases).find(|(_, join)| join.phase == name).map(|(i, _)| i)
    }

    pub fn saves(&self) -> bool {
        self.phase_named(SAVE).is_some()
    }

    /// It has private state, and no way to hand it over.
    pub fn cannot_be_saved(&self) -> bool {
        self.declaration.private_state && !self.saves()
    }

    /// Whether it is an edge whose new instances repeat its calls.
    pub fn catches_up(&self) -> bool {
        self.declaration.catches_up
    }

    /// For an instance that knows nothing.
    pub fn subscribe(&self, memory: &mut Memory) {
        for slot in self.read_slots() {
            let keys = &self.declaration.blocks[slot as usize].keys;
            memory.subscribe(self.block(slot), self.reader(slot), keys);
        }
    }

    pub fn unsubscribe(&self, memory: &mut Memory) {
        for slot in self.read_slots() {
            memory.unsubscribe(self.block(slot), self.reader(slot));
        }
    }

    /// Its next calls bring all that it reads, seen before or not.
    pub fn resend_all(&self, memory: &mut Memory) {
        for slot in self.read_slots() {
            memory.resend(self.block(slot), self.reader(slot));
        }
    }

    /// What a call to the phase brings, which counts as seen from now on.
    pub fn changes(&self, phase: u32, memory: &mut Memory) -> Vec<Change> {
        let mut changes = Vec::with_capacity(self.phase(phase).map_or(0, |join| join.reads.len()));
        for slot in self.reads(phase) {
            memory.catch_up(self.block(slot), self.reader(slot), &mut changes);
        }
        self.convert_read(&mut changes, memory);
        changes
    }

    /// All that the phase reads, with no effect on what counts as seen.
    pub fn contents(&self, phase: u32, memory: &Memory) -> Vec<Change> {
        let changes = self.reads(phase).flat_map(|slot| {
            let keys = &self.declaration.blocks[slot as usize].keys;
            let rows = memory.rows(self.block(slot)).into_iter();
            let rows = rows.filter(move |row| keys.is_empty() || keys.contains(&row.key));
            rows.map(move |row| Change {
                block: slot,
                key: row.key,
                payload: row.payload,
                after_ns: 0,
            })
        });
        let mut changes = Vec::from_iter(changes);
        self.convert_read(&mut changes, memory);
        changes
    }

    /// Those that a call to the phase would bring, not yet converted. They count as read.
    pub fn take_messages(&self, phase: u32, memory: &mut Memory) -> Vec<Change> {
        let mut messages = Vec::new();
        for slot in self.reads(phase) {
            if memory.is_channel(self.block(slot)) {
                memory.catch_up(self.block(slot), self.reader(slot), &mut messages);
            }
        }
        self.finish_reading(phase, memory);
        messages
    }

    /// The module is done with the messages that the phase has brought.
    pub fn finish_reading(&self, phase: u32, memory: &mut Memory) {
        for slot in self.reads(phase) {
            if let Some(channel) = memory.channel(self.block(slot)) {
                channel.commit_place(self.reader(slot));
            }
        }
    }

    /// Its answer is dropped, but it has kept the values that it wrote, and thinks that it has read
    /// its messages. It is to get both again.
    pub fn undo_call(&self, phase: u32, memory: &mut Memory) {
        let Some(join) = self.phase(phase) else { return };
        for (slots, kind) in [(&join.writes, BlockKind::Value), (&join.reads, BlockKind::Channel)] {
            for &slot in slots {
                if memory.kind(self.block(slot)) == kind {
                    memory.resend(self.block(slot), self.reader(slot));
                }
            }
        }
    }

    /// The slots that it wakes on.
    pub fn wakes_on(&self, phase: u32) -> &[u32] {
        self.phase(phase).map_or(&[], |join| &join.wakes_on)
    }

    /// Whether a channel that it wakes on has a message for it.
    pub fn has_messages(&self, phase: u32, memory: &Memory) -> bool {
        self.wakes_on(phase)
            .iter()
            .any(|&slot| memory.has_message(self.block(slot), self.reader(slot)))
    }

    pub fn reader(&self, slot: u32) -> Reader {
        Reader { module: self.module, slot }
    }

    pub fn reads(&self, phase: u32) -> impl Iterator<Item = u32> {
        self.phase(phase).into_iter().flat_map(|join| &join.reads).copied()
    }

    pub fn writes(&self, slot: u32) -> bool {
        is_written(&self.declaration, slot)
    }

    fn read_slots(&self) -> BTreeSet<u32> {
        self.declaration.phases.iter().flat_map(|join| &join.reads).copied().collect()
    }
}
