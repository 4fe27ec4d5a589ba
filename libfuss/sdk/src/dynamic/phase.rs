//! What a member can do in the phase that is open. Blocks' contents are their protobuf encodings.

use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::{Achieved, Change, Hold, JoinPhase};

use super::{Fault, Member, Result, Shape, Stage};
use crate::content::{Key, Seen};
use crate::cycle::replace_table;
use crate::phase::nanoseconds;
use crate::replica::Replica;
use crate::turn::Instance;
use crate::{Cycle, Link, Phase};

/// A block that has been looked up, for as long as the phase is open.
#[derive(Clone, Copy)]
pub struct Slot(u32);

fn no_phase() -> Fault {
    Fault::Usage(
        "no phase is open. Blocks can be used only once `next_phase` has given one.".into(),
    )
}

impl Member {
    pub(super) fn open(&self) -> Result<(&Replica, &JoinPhase)> {
        let (Some(link), Stage::InPhase(answer)) = (&self.link, &self.stage) else {
            return Err(no_phase());
        };
        let replica = link.session.replica();
        Ok((replica, replica.phase(answer.phase).map_err(|_| no_phase())?))
    }

    pub(super) fn answer_mut(&mut self) -> Result<&mut Achieved> {
        let Stage::InPhase(answer) = &mut self.stage else { return Err(no_phase()) };
        Ok(answer)
    }

    pub fn is_observing(&self) -> bool {
        self.open().is_ok_and(|(_, join)| join.observer)
    }

    pub fn phase(&self) -> Result<&str> {
        Ok(&self.open()?.1.phase)
    }

    /// For its step, time, seed, random numbers and saved state.
    pub fn cycle(&self) -> Result<Cycle<'_>> {
        let (Some(link), Stage::InPhase(answer)) = (&self.link, &self.stage) else {
            return Err(no_phase());
        };
        link.session
            .cycle(Achieved { phase: answer.phase, ..Achieved::default() })
            .map_err(|_| no_phase())
    }

    /// Gives the index of the next instance that is due in the phase. A module with none has one turn,
    /// and need not ask for it.
    pub fn next_turn(&mut self) -> Result<Option<usize>> {
        let (Some(Link { session, .. }), Stage::InPhase(answer)) =
            (&mut self.link, &mut self.stage)
        else {
            return Err(no_phase());
        };
        let is_due = session.next_turn(answer).map_err(|fault| Fault::Usage(fault.to_string()))?;
        Ok(is_due.then(|| session.turn().index))
    }

    /// The test's memory, while no phase is open.
    fn stand_in(&self) -> Option<&Replica> {
        self.stand.as_ref().filter(|_| self.is_between_phases()).map(|stand| &stand.memory)
    }

    /// The copy of memory in use, and the instance whose turn it is.
    fn memory(&self) -> Result<(&Replica, Option<&Instance>)> {
        match (self.stand_in(), &self.link) {
            (Some(memory), _) => Ok((memory, None)),
            (None, Some(Link { session, .. })) => Ok((session.replica(), session.instance())),
            (None, None) => Err(no_phase()),
        }
    }

    fn slot(&self, block: Shape, verb: &str, list: fn(&JoinPhase) -> &[u32]) -> Result<Slot> {
        if let Some(memory) = self.stand_in() {
            return block.slot_among(&memory.declaration.blocks).map(Slot);
        }
        let (replica, join) = self.open()?;
        let slot = block.slot_among(&replica.declaration.blocks)?;
        list(join).contains(&slot).then_some(Slot(slot)).ok_or_else(|| {
            Fault::Block(format!(
                "the module has not declared that it {verb} block `{}` in phase `{}`. Add that \
                 where it joins the phase.",
                block.name, join.phase
            ))
        })
    }

    pub fn to_read(&self, block: Shape) -> Result<Slot> {
        self.slot(block, "reads", |join| &join.reads)
    }

    pub fn to_write(&self, block: Shape) -> Result<Slot> {
        self.slot(block, "writes", |join| &join.writes)
    }

    /// A value is empty until it is written, which decodes as the default.
    pub fn download(&self, block: Shape) -> Result<Seen<'_>> {
        self.download_at(self.to_read(block)?)
    }

    pub fn download_at(&self, Slot(slot): Slot) -> Result<Seen<'_>> {
        self.memory().map(|(replica, instance)| replica.seen(slot, instance))
    }

    /// The block of this name and kind, whatever it holds.
    pub fn declared<'a>(&'a self, name: &'a str, kind: super::BlockKind) -> Result<Shape<'a>> {
        let found = self.open()?.0.declaration.blocks.iter().find(|block| block.name == name);
        Ok(Shape {
            kind,
            ..found.map_or(Shape { name, kind, type_name: "", keyed_by_text: false }, Shape::of)
        })
    }

    /// `payload` is given the row's name, and `None` removes a row.
    pub fn upload(
        &mut self,
        block: Shape,
        key: Key,
        after_ns: u64,
        payload: impl FnOnce(&str) -> Option<Payload>,
    ) -> Result {
        self.upload_at(self.to_write(block)?, key, after_ns, payload)
    }

    pub fn upload_at(
        &mut self,
        Slot(slot): Slot,
        key: Key,
        after_ns: u64,
        payload: impl FnOnce(&str) -> Option<Payload>,
    ) -> Result {
        let (replica, instance) = self.memory()?;
        let change = Change { after_ns, ..replica.change((slot, key), instance, payload) };
        match (&mut self.stage, &mut self.stand) {
            (Stage::InPhase(answer), _) => answer.changes.push(change),
            (_, stand) => _ = stand.as_mut().map(|stand| stand.send(change)),
        }
        Ok(())
    }

    /// The table is to have only the rows that are uploaded from here on.
    pub fn replace(&mut self, table: Shape) -> Result {
        let Slot(slot) = self.to_write(table)?;
        match (&mut self.stage, &mut self.stand) {
            (Stage::InPhase(answer), _) => replace_table(answer, slot),
            (_, stand) => _ = stand.as_mut().map(|stand| stand.clear(slot)),
        }
        Ok(())
    }

    pub fn hold(&mut self, reason: &str, deadline: Option<Duration>) -> Result {
        let hold = Hold { deadline_ns: deadline.map(nanoseconds), reason: reason.into() };
        self.answer_mut().map(|answer| answer.hold = Some(hold.into()))
    }

    pub fn ask_for_another_round(&mut self) -> Result {
        self.answer_mut().map(|answer| answer.another_round = true)
    }

    /// As in [`Cycle::end_run`], the phase's last outcome counts.
    pub fn end_run(&mut self, outcome: String) -> Result {
        self.answer_mut().map(|answer| answer.outcome = Some(outcome))
    }

    pub fn save_state(&mut self, state: Vec<u8>) -> Result {
        if self.phase()? != Phase::SAVE {
            return Err(Fault::Usage(format!(
                "state can be saved only in phase `{}`",
                Phase::SAVE
            )));
        }
        self.answer_mut().map(|answer| answer.state = Some(Payload::from_bytes(state).into()))
    }
}
