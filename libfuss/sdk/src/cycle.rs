//! A module's view of one phase.

use std::fmt::Display;
use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::{Achieved, Change, Hold, JoinPhase};

use crate::content::{Content, payload_of};
use crate::panics::without_panic;
use crate::phase::nanoseconds;
use crate::replica::Replica;
use crate::{Block, Data, Phase, Random, Result, Table};

/// One phase, as one member has it. Downloads show memory as it stood when the phase began, and
/// uploads commit when it ends.
pub struct Cycle<'a> {
    replica: &'a Replica,
    join: &'a JoinPhase,
    answer: Achieved,
    saved_state: Option<&'a Payload>,
}

impl<'a> Cycle<'a> {
    pub(crate) fn new(
        replica: &'a Replica,
        phase: u32,
        state: Option<&'a Payload>,
    ) -> Result<Self> {
        let answer = Achieved { phase, ..Achieved::default() };
        Ok(Self { replica, join: replica.phase(phase)?, answer, saved_state: state })
    }

    /// Does the module's work, and returns its answer.
    pub(crate) fn run(mut self, work: impl FnOnce(&mut Cycle) -> Result) -> Result<Achieved> {
        without_panic(|| work(&mut self)).map_err(|error| self.place(error))?;
        Ok(self.answer)
    }

    /// Says where in the run an error has arisen.
    pub(crate) fn place(&self, error: impl Display) -> String {
        format!("in phase `{}` of step {}: {error}", self.phase(), self.step())
    }

    /// The name of the phase.
    pub fn phase(&self) -> &'a str {
        &self.join.phase
    }

    /// The number of steps that were completed before this one.
    pub fn step(&self) -> u64 {
        self.replica.step
    }

    /// The virtual time.
    pub fn time(&self) -> Duration {
        self.replica.time
    }

    /// The run's seed.
    pub fn seed(&self) -> u64 {
        self.replica.seed
    }

    /// Which corrections to FUSS's own modules the run began with.
    #[doc(hidden)]
    pub fn edition(&self) -> u32 {
        self.replica.edition
    }

    /// Whether an earlier instance has done this phase, and this one only repeats it to get that
    /// one's state. What it writes is dropped, and it should leave the world outside alone.
    pub fn is_catching_up(&self) -> bool {
        self.replica.is_catching_up
    }

    /// The random numbers of this virtual time, for one purpose and one entity.
    pub fn random(&self, purpose: &str, entity: u64) -> Random {
        Random::new(self.seed(), purpose, entity, nanoseconds(self.time()))
    }

    /// Reads a value, a table's rows, or the messages that are new on a channel.
    pub fn download<B: Block>(&self, block: B) -> Result<B::View<'a>> {
        B::view(self.content(block)?).map_err(|error| in_block(block, error))
    }

    /// Replaces a value, sets a table's row from `(key, row)`, or sends a message on a channel.
    pub fn upload<B: Block>(&mut self, block: B, item: B::Item) -> Result {
        let (key, data) = B::keyed(item);
        self.change(block, key, Some(payload_of(data)))
    }

    /// Sets a table's row unless it is that already, so that only changes travel. The module must
    /// read the table too.
    pub fn upload_if_changed<T: Data + PartialEq>(
        &mut self,
        table: Table<T>,
        key: u64,
        row: T,
    ) -> Result {
        match self.download(table)?.get(key) {
            Some(old) if *old == row => Ok(()),
            _ => self.upload(table, (key, row)),
        }
    }

    /// Removes a table's row, if it is there.
    pub fn remove<T: Data>(&mut self, table: Table<T>, key: u64) -> Result {
        self.change(table, key, None)
    }

    /// Keeps the next step from starting until [`Link::release`](crate::Link::release), or until
    /// `deadline` has passed in wall time. `status` shows the reason.
    pub fn hold(&mut self, reason: &str, deadline: Option<Duration>) {
        self.answer.hold =
            Some(Hold { deadline_ns: deadline.map(nanoseconds), reason: reason.into() });
    }

    /// Ends the run after this step.
    pub fn end_run(&mut self, outcome: impl Into<String>) {
        self.answer.outcome = Some(outcome.into());
    }

    /// Hands over the module's private state, in [`Phase::SAVE`].
    pub fn save_state(&mut self, state: Vec<u8>) -> Result {
        if self.phase() != Phase::SAVE {
            return Err("state can be saved only in `Phase::SAVE`".into());
        }
        self.answer.state = Some(Payload::from_bytes(state));
        Ok(())
    }

    /// In [`Phase::LOAD`], the state to go on from. There is none for a module that joins late, or
    /// for an edge that is restarted: what that must not lose belongs in blocks.
    pub fn saved_state(&self) -> Option<&'a [u8]> {
        self.saved_state.map(|state| &state.bytes()[..])
    }

    fn content(&self, block: impl Block) -> Result<&'a Content> {
        Ok(&self.replica.contents[self.slot(block, &self.join.reads, "reads")? as usize])
    }

    fn change(&mut self, block: impl Block, key: u64, payload: Option<Payload>) -> Result {
        let block = self.slot(block, &self.join.writes, "writes")?;
        self.answer.changes.push(Change { block, key, payload });
        Ok(())
    }

    fn slot(&self, block: impl Block, declared: &[u32], verb: &str) -> Result<u32> {
        let slot = self.replica.find(block, declared.iter().copied());
        slot.ok_or_else(|| {
            let advice = format!("Add `.{verb}(..)` for it where the module joins this phase.");
            in_block(
                block,
                format!("the module has not declared that it {verb} it. {advice}").into(),
            )
        })
    }
}

fn in_block(block: impl Block, error: crate::Error) -> crate::Error {
    format!("block `{}`: {error}", block.name()).into()
}
