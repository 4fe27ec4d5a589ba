//! A module's view of one phase.

use std::fmt::Display;
use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::{Achieved, Change, Hold, JoinPhase};

use crate::content::{Content, payload_of};
use crate::panics::without_panic;
use crate::phase::nanoseconds;
use crate::replica::Replica;
use crate::{Block, Channel, Data, Phase, Random, Result, Table};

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
        let join = replica.phase(phase)?;
        let answer = Achieved {
            phase,
            changes: Vec::with_capacity(join.writes.len()),
            ..Achieved::default()
        };
        Ok(Self { replica, join, answer, saved_state: state })
    }

    /// Does the module's work, and returns its answer.
    pub(crate) fn run(mut self, work: impl FnOnce(&mut Cycle) -> Result) -> Result<Achieved> {
        without_panic(|| work(&mut self)).map_err(|error| self.place(error))?;
        Ok(self.answer)
    }

    /// Says where in the run an error has arisen.
    pub(crate) fn place(&self, error: impl Display) -> String {
        let (phase, step) = (self.phase(), self.step());
        match self.round() {
            0 => format!("in phase `{phase}` of step {step}: {error}"),
            past => format!(
                "in phase `{phase}` of step {step}, in round {} of its loop: {error}",
                u64::from(past) + 1
            ),
        }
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

    /// In a loop, how many rounds have gone before this one. Otherwise zero.
    pub fn round(&self) -> u32 {
        self.replica.round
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
        self.change(block, key, Some(payload_of(data)), 0)
    }

    /// Sends a message that arrives `delay` later, in virtual time.
    pub fn upload_after<T: Data>(
        &mut self,
        channel: Channel<T>,
        message: T,
        delay: Duration,
    ) -> Result {
        self.change(channel, 0, Some(payload_of(message)), nanoseconds(delay))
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
        self.change(table, key, None, 0)
    }

    /// Makes the module due in this [event phase](Phase::event) at `time`. From any other phase, it is
    /// for the module's only event phase. It replaces an earlier request, and `Duration::MAX` means never.
    pub fn wake_at(&mut self, time: Duration) -> Result {
        self.replica.check_alarm(self.join, time)?;
        self.answer.wake_at_ns = Some(nanoseconds(time));
        Ok(())
    }

    /// The same for a time that is `wait` from now.
    pub fn wake_in(&mut self, wait: Duration) -> Result {
        self.wake_at(self.time().saturating_add(wait))
    }

    /// Keeps the module's loop from settling with this round.
    pub fn ask_for_another_round(&mut self) {
        self.answer.another_round = true;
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

    fn change(
        &mut self,
        block: impl Block,
        key: u64,
        payload: Option<Payload>,
        after_ns: u64,
    ) -> Result {
        let block = self.slot(block, &self.join.writes, "writes")?;
        self.answer.changes.push(Change { block, key, payload, after_ns });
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
