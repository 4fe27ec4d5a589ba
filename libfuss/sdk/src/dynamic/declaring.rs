//! What a member says of itself before its first phase.

use std::{fmt, mem};

use fuss_proto::kernel::{self as proto, BlockKind, join_phase};

use super::{Fault, Member, Result, Stage};
use crate::content::Content;
use crate::instances::{Gathering, Roster};
use crate::{Declaration, Phase};

/// A block, as a call names it.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub name: &'a str,
    pub kind: BlockKind,
    pub type_name: &'a str,
    pub keyed_by_text: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Reads,
    Writes,
    WakesOn,
}

impl Member {
    /// For what is the same as in Rust, such as input files.
    pub fn declaration(&mut self) -> Result<&mut Declaration> {
        match &mut self.stage {
            Stage::Declaring(declaration) => Ok(declaration),
            _ => Err(Fault::Usage(
                "phases and blocks must be declared before the first phase".into(),
            )),
        }
    }

    /// All that must last is in blocks, so the module can be restarted from its beginning.
    pub fn keeps_no_state(&mut self) -> Result {
        self.declaration().map(|me| me.wire.private_state = false)
    }

    /// It faces the outside, so a recording keeps its writes and a replay does not run it.
    pub fn is_an_edge(&mut self) -> Result {
        self.declaration().map(|me| me.wire.edge = true)
    }

    /// The instances that the scenario asks for, if any. Each is then to be declared in turn.
    pub fn roster(&mut self) -> Result<Option<Roster>> {
        let (name, seed) = (&self.name, self.registered.seed);
        let mut all = Declaration::of(name, seed, |_| {});
        let roster = Roster::of(&self.registered, &mut all).map_err(Fault::Usage)?;
        self.gathering = roster.as_ref().map(|it| Box::new(Gathering::new(&it.section, seed, all)));
        Ok(roster)
    }

    /// What is declared from now on is this instance's.
    pub fn begin_instance(&mut self, name: &str) {
        if let Some(mut one) = self.gathering.as_ref().map(|it| it.declaration_for(name)) {
            one.private_state();
            self.stage = Stage::Declaring(one);
        }
    }

    pub fn end_instance(&mut self) -> Result {
        let one = mem::take(self.declaration()?);
        self.gathering
            .as_mut()
            .map_or(Ok(()), |it| it.add(one))
            .map_err(|fault| Fault::Usage(fault.to_string()))
    }

    /// `descriptors` are empty for the plain types. Declaring the same again changes nothing.
    pub fn declare_block(
        &mut self,
        shape: Shape,
        unit: &str,
        transient: bool,
        descriptors: &[u8],
    ) -> Result {
        let me = self.declaration()?;
        if me.wire.blocks.iter().any(|known| known.name == shape.name) {
            shape.slot_among(&me.wire.blocks)?;
        }
        let Shape { name, kind, type_name, keyed_by_text } = shape;
        let (name, kind, type_name, unit) =
            (name.into(), kind.into(), type_name.into(), unit.into());
        let block = proto::Block {
            name,
            kind,
            type_name,
            transient,
            keyed_by_text,
            unit,
            ..Default::default()
        };
        let content = Content::opaque(&block);
        me.add_block(block, content);
        me.add_descriptors(descriptors);
        me.fault.take().map_or(Ok(()), |fault| Err(Fault::Type(fault)))
    }

    /// Lets it write a declared block outside its phases. Returns the index by which to name that.
    pub fn uploads(&mut self, block: Shape) -> Result<u32> {
        let blocks = &mut self.declaration()?.wire.blocks;
        block.slot_among(blocks).inspect(|&slot| blocks[slot as usize].uploads = true)
    }

    /// Returns the number by which the calls below name the phase.
    pub fn join_phase(&mut self, phase: Phase) -> Result<usize> {
        let me = self.declaration()?;
        me.join_phase(phase);
        Ok(me.wire.phases.len() - 1)
    }

    /// As [`Phase::request`], for a channel that has been declared.
    pub fn join_request(&mut self, name: &str, channel: Shape) -> Result<usize> {
        let slot = channel.slot_among(&self.declaration()?.wire.blocks)?;
        let phase = self.join_phase(Phase::named(name))?;
        self.joined(phase)?.place =
            Some(join_phase::Place::Request(proto::Request { channel: slot }));
        self.uses(phase, Use::Reads, channel).map(|()| phase)
    }

    pub fn uses(&mut self, phase: usize, how: Use, block: Shape) -> Result {
        let slot = block.slot_among(&self.declaration()?.wire.blocks)?;
        let join = self.joined(phase)?;
        let lists = [
            (how != Use::Writes, &mut join.reads),
            (how == Use::Writes, &mut join.writes),
            (how == Use::WakesOn, &mut join.wakes_on),
        ];
        for (belongs, list) in lists {
            if belongs && !list.contains(&slot) {
                list.push(slot);
            }
        }
        Ok(())
    }

    /// The module gets only these rows of the table, in all its phases.
    pub fn wants_rows(&mut self, table: Shape, keys: Vec<u64>) -> Result {
        let blocks = &mut self.declaration()?.wire.blocks;
        let slot = table.slot_among(blocks)?;
        blocks[slot as usize].keys.extend(keys);
        Ok(())
    }

    pub fn observes(&mut self, phase: usize) -> Result {
        self.joined(phase).map(|join| join.observer = true)
    }

    fn joined(&mut self, phase: usize) -> Result<&mut proto::JoinPhase> {
        let phases = &mut self.declaration()?.wire.phases;
        phases.get_mut(phase).ok_or(Fault::Usage("join a phase before saying what it uses".into()))
    }
}

impl<'a> Shape<'a> {
    pub(super) fn of(block: &'a proto::Block) -> Self {
        Self {
            name: &block.name,
            kind: block.kind(),
            type_name: &block.type_name,
            keyed_by_text: block.keyed_by_text,
        }
    }

    pub(super) fn slot_among(&self, blocks: &[proto::Block]) -> Result<u32> {
        let name = self.name;
        let Some(slot) = blocks.iter().position(|known| known.name == name) else {
            let hint = crate::did_you_mean(name, blocks.iter().map(|known| known.name.as_str()));
            return Err(Fault::Block(format!(
                "the module has declared no block `{name}`. {hint} If the name is right, add \
                 `reads` or `writes` for it where the module joins this phase."
            )));
        };
        let declared = Shape::of(&blocks[slot]);
        if (declared.kind, declared.type_name, declared.keyed_by_text)
            != (self.kind, self.type_name, self.keyed_by_text)
        {
            return Err(Fault::Type(format!(
                "block `{name}` is declared as {declared}, but used as {self}"
            )));
        }
        Ok(slot as u32)
    }
}

impl fmt::Display for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = format!("{:?}", self.kind).to_lowercase();
        write!(
            f,
            "a {kind} of {}{}",
            self.type_name,
            if self.keyed_by_text { " by text" } else { "" }
        )
    }
}
