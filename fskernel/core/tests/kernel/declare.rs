//! Short ways to write a module's declaration. Every block holds integers.

use fuss_proto::kernel::join_phase::Place;
use fuss_proto::kernel::{self as proto, Adjunct, BlockKind, Event, JoinPhase, Request, Timer};
use fuss_proto::{LOAD, SAVE};

pub const INTEGER: &str = "fuss.data.v1.Integer";

#[derive(Clone, Copy, Debug)]
pub struct Block(pub &'static str, pub BlockKind);

pub const VALUE: Block = Block("value", BlockKind::Value);
pub const TABLE: Block = Block("table", BlockKind::Table);
pub const CHANNEL: Block = Block("channel", BlockKind::Channel);

/// What is said of blocks is said of the phase that was joined last.
#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    pub declaration: proto::Declaration,
}

pub fn module(name: &str) -> Module {
    Module { name: name.into(), declaration: Default::default() }
}

/// A member of the timer `tick`, which fires every 100 ms.
pub fn ticker(name: &str) -> Module {
    module(name).timer("tick", 100, 0, 0)
}

impl Module {
    pub fn joins(mut self, phase: &str, place: Option<Place>) -> Self {
        self.declaration.phases.push(JoinPhase {
            phase: phase.into(),
            place,
            ..Default::default()
        });
        self
    }

    pub fn timer(self, phase: &str, interval_ms: u64, offset_ms: u64, priority: i32) -> Self {
        let (interval_ns, offset_ns) = (interval_ms * 1_000_000, offset_ms * 1_000_000);
        self.joins(phase, Some(Place::Timer(Timer { interval_ns, offset_ns, priority })))
    }

    pub fn event(self, phase: &str, priority: i32) -> Self {
        self.joins(phase, Some(Place::Event(Event { priority })))
    }

    pub fn adjunct(self, phase: &str, mother: &str, after: bool, tightness: i32) -> Self {
        self.joins(phase, Some(Place::Adjunct(Adjunct { mother: mother.into(), after, tightness })))
    }

    pub fn before(self, phase: &str, mother: &str) -> Self {
        self.adjunct(phase, mother, false, 0)
    }

    pub fn after(self, phase: &str, mother: &str) -> Self {
        self.adjunct(phase, mother, true, 0)
    }

    pub fn serves(mut self, phase: &str, block: Block) -> Self {
        let channel = self.slot(block);
        self.joins(phase, Some(Place::Request(Request { channel }))).reads(block)
    }

    pub fn reads(self, block: Block) -> Self {
        self.list(block, |join| &mut join.reads)
    }

    pub fn writes(self, block: Block) -> Self {
        self.list(block, |join| &mut join.writes)
    }

    pub fn wakes_on(self, block: Block) -> Self {
        self.reads(block).list(block, |join| &mut join.wakes_on)
    }

    pub fn observes(mut self) -> Self {
        self.declaration.phases.last_mut().unwrap().observer = true;
        self
    }

    pub fn edge(mut self) -> Self {
        self.declaration.edge = true;
        self
    }

    pub fn private(mut self) -> Self {
        self.declaration.private_state = true;
        self
    }

    pub fn saves(self) -> Self {
        self.private().joins(SAVE, None).joins(LOAD, None)
    }

    pub fn catches_up(mut self) -> Self {
        self.declaration.catches_up = true;
        self.edge().saves()
    }

    pub fn uploads(self, block: Block) -> Self {
        self.with(block, |block| block.uploads = true)
    }

    pub fn with(mut self, block: Block, adjust: impl FnOnce(&mut proto::Block)) -> Self {
        let slot = self.slot(block);
        adjust(&mut self.declaration.blocks[slot as usize]);
        self
    }

    /// The block's index, which it is given if it has none.
    pub fn slot(&mut self, Block(name, kind): Block) -> u32 {
        let blocks = &mut self.declaration.blocks;
        let slot = blocks.iter().position(|known| known.name == name).unwrap_or(blocks.len());
        if slot == blocks.len() {
            let (name, kind, type_name) = (name.into(), kind.into(), INTEGER.into());
            blocks.push(proto::Block { name, kind, type_name, ..Default::default() });
        }
        slot as u32
    }

    fn list(mut self, block: Block, list: fn(&mut JoinPhase) -> &mut Vec<u32>) -> Self {
        let slot = self.slot(block);
        list(self.declaration.phases.last_mut().unwrap()).push(slot);
        self
    }
}
