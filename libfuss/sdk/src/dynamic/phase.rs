//! What a member can do in the phase that is open. Blocks' contents are their protobuf encodings.

use fuss_proto::Payload;
use fuss_proto::kernel::{Achieved, BlockKind, Change, JoinPhase};

use super::{Fault, Member, Result, Shape, Stage};
use crate::content::{Content, Stored};
use crate::replica::Replica;
use crate::{Cycle, Phase};

fn no_phase() -> Fault {
    Fault::Usage(
        "no phase is open. Blocks can be used only once `next_phase` has given one.".into(),
    )
}

impl Member {
    pub(super) fn open(&self) -> Result<(&Replica, &JoinPhase)> {
        let (Some(link), Stage::InPhase(call, _)) = (&self.link, &self.stage) else {
            return Err(no_phase());
        };
        let replica = link.session.replica();
        Ok((replica, replica.phase(call.phase).map_err(|_| no_phase())?))
    }

    pub(super) fn answer_mut(&mut self) -> Result<&mut Achieved> {
        let Stage::InPhase(_, answer) = &mut self.stage else { return Err(no_phase()) };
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
        let (Some(link), Stage::InPhase(call, _)) = (&self.link, &self.stage) else {
            return Err(no_phase());
        };
        link.session.cycle(call).map_err(|_| no_phase())
    }

    fn slot(&self, block: Shape, verb: &str, list: fn(&JoinPhase) -> &[u32]) -> Result<u32> {
        let (replica, join) = self.open()?;
        let slot = block.slot_among(&replica.declaration.blocks)?;
        list(join).contains(&slot).then_some(slot).ok_or_else(|| {
            Fault::Block(format!(
                "the module has not declared that it {verb} block `{}` in phase `{}`. Add that \
                 where it joins the phase.",
                block.name, join.phase
            ))
        })
    }

    fn content(&self, block: Shape) -> Result<&Content> {
        Ok(&self.open()?.0.contents[self.slot(block, "reads", |join| &join.reads)? as usize])
    }

    /// Empty until it is written, which decodes as the default.
    pub fn value(&self, value: Shape) -> Result<&[u8]> {
        Ok(self.content(value)?.value.bytes())
    }

    pub fn row(&self, table: Shape, key: u64) -> Result<Option<&[u8]>> {
        Ok(self.content(table)?.rows.get(&key).map(Stored::bytes))
    }

    /// In ascending order.
    pub fn keys(&self, table: Shape) -> Result<impl ExactSizeIterator<Item = u64>> {
        Ok(self.content(table)?.rows.keys().copied())
    }

    /// Those that are new in this phase.
    pub fn messages(&self, channel: Shape) -> Result<impl ExactSizeIterator<Item = &[u8]>> {
        Ok(self.content(channel)?.messages.iter().map(Stored::bytes))
    }

    /// How many those are, whatever the channel holds.
    pub fn count_messages(&self, name: &str) -> Result<usize> {
        let declared = self.open()?.0.declaration.blocks.iter().find(|block| block.name == name);
        let type_name = declared.map_or("", |block| &block.type_name);
        Ok(self.messages(Shape { name, kind: BlockKind::Channel, type_name })?.len())
    }

    /// `key` is zero except in a table, where `None` removes the row. Only a channel takes a delay.
    pub fn upload(
        &mut self,
        block: Shape,
        key: u64,
        content: Option<Vec<u8>>,
        after_ns: u64,
    ) -> Result {
        let block = self.slot(block, "writes", |join| &join.writes)?;
        let payload = content.map(Payload::from_bytes);
        self.answer_mut()
            .map(|answer| answer.changes.push(Change { block, key, payload, after_ns }))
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
        self.answer_mut().map(|answer| answer.state = Some(Payload::from_bytes(state)))
    }
}
