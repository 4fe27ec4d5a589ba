//! A module's view of one phase.

use std::fmt::Display;
use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::{Achieved, BlockKind, Change, Hold, JoinPhase};

use crate::content::{Key, payload_of};
use crate::panics::without_panic;
use crate::phase::nanoseconds;
use crate::replica::Replica;
use crate::turn::Turn;
use crate::{Block, Channel, Data, Phase, Random, Result, Table, TextTable, Value};

/// One phase, as one member has it. Downloads show memory as it stood when the phase began, and
/// uploads commit when it ends.
pub struct Cycle<'a> {
    replica: &'a Replica,
    join: &'a JoinPhase,
    pub(crate) turn: Turn<'a>,
    answer: Achieved,
}

impl<'a> Cycle<'a> {
    /// `answer` is what earlier instances have made of the phase's answer, which has its index.
    pub(crate) fn new(replica: &'a Replica, turn: Turn<'a>, answer: Achieved) -> Result<Self> {
        Ok(Self { replica, join: replica.phase(answer.phase)?, turn, answer })
    }

    /// Does the module's work, and returns its answer.
    pub(crate) fn run(mut self, work: impl FnOnce(&mut Cycle) -> Result) -> Result<Achieved> {
        without_panic(|| work(&mut self)).map_err(|error| self.place(error))?;
        Ok(self.answer)
    }

    /// Says where in the run an error has arisen.
    pub(crate) fn place(&self, error: impl Display) -> String {
        let (phase, step) = (self.phase(), self.step());
        let who =
            self.turn.instance.map(|it| format!("instance `{}`, ", it.name)).unwrap_or_default();
        match self.round() {
            0 => format!("{who}in phase `{phase}` of step {step}: {error}"),
            past => format!(
                "{who}in phase `{phase}` of step {step}, in round {} of its loop: {error}",
                u64::from(past) + 1
            ),
        }
    }

    /// The module's name in the run, or that of the instance.
    pub fn name(&self) -> &'a str {
        self.turn.instance.map_or(self.turn.module, |instance| &instance.name)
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

    /// In a timer's phase and its adjuncts, the virtual time until that fires again. In a coupling with
    /// a tolerance, it differs from step to step.
    pub fn interval(&self) -> Result<Duration> {
        let interval = Some(self.replica.interval).filter(|interval| !interval.is_zero());
        Ok(interval.ok_or(
            "only a timer's phase has an interval, and only with a kernel that knows couplings",
        )?)
    }

    /// In a loop, how many rounds have gone before this one. Otherwise zero.
    pub fn round(&self) -> u32 {
        self.replica.round
    }

    /// The run's seed. An instance has one of its own, which follows from that and its name.
    pub fn seed(&self) -> u64 {
        self.turn.instance.map_or(self.replica.seed, |it| it.seed(self.replica.seed))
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
        let slot = self.slot(block, &self.join.reads, "reads")?;
        B::view(self.replica.seen(slot, self.turn.instance)).map_err(|error| in_block(block, error))
    }

    /// Reads a value, unless nobody has written it yet.
    pub fn download_if_written<T: Data>(&self, value: Value<T>) -> Result<Option<&'a T>> {
        let seen =
            self.replica.seen(self.slot(value, &self.join.reads, "reads")?, self.turn.instance);
        seen.is_written()
            .then(|| seen.value().get().map_err(|error| in_block(value, error)))
            .transpose()
    }

    /// In a coupling, [`download`](Self::download) gives a value as it is predicted for the middle of the
    /// step. This gives it as it is now, or `None` if nothing was predicted.
    pub fn download_unpredicted<T: Data>(&self, value: Value<T>) -> Result<Option<T>> {
        let slot = self.slot(value, &self.join.reads, "reads")?;
        let change = self.replica.unpredicted.iter().find(|change| change.block == slot);
        let payload = change.and_then(|change| change.payload.as_ref());
        payload
            .map(|it| T::from_bytes(it.bytes()).map_err(|error| in_block(value, error)))
            .transpose()
    }

    /// Replaces a value, sets a table's row from `(key, row)`, or sends a message on a channel.
    pub fn upload<B: Block>(&mut self, block: B, item: B::Item) -> Result {
        B::keyed(item, |key, data| self.change(block, key, Some(data), 0))
    }

    /// Makes these all the rows that a table has.
    pub fn upload_table<B: Block>(
        &mut self,
        table: B,
        rows: impl IntoIterator<Item = B::Item>,
    ) -> Result {
        let slot = self.slot(table, &self.join.writes, "writes")?;
        if table.kind() != BlockKind::Table {
            return Err(in_block(table, "it is no table".into()));
        }
        replace_table(&mut self.answer, slot);
        rows.into_iter().try_for_each(|row| self.upload(table, row))
    }

    /// Sends a message that arrives `delay` later, in virtual time.
    pub fn upload_after<T: Data>(
        &mut self,
        channel: Channel<T>,
        message: T,
        delay: Duration,
    ) -> Result {
        self.change(channel, Key::NONE, Some(message), nanoseconds(delay))
    }

    /// Replaces a value `delay` later. It is for a result that belongs to the end of a step.
    pub fn upload_value_after<T: Data>(
        &mut self,
        value: Value<T>,
        new: T,
        delay: Duration,
    ) -> Result {
        self.change(value, Key::NONE, Some(new), nanoseconds(delay))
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
        self.change(table, Key::Number(key), None::<T>, 0)
    }

    /// The same for a table that is keyed by text.
    pub fn remove_named<T: Data>(&mut self, table: TextTable<T>, key: &str) -> Result {
        self.change(table, Key::Text(key), None::<T>, 0)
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
            Some(Hold { deadline_ns: deadline.map(nanoseconds), reason: reason.into() }.into());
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
        self.answer.state = Some(Payload::from_bytes(state).into());
        Ok(())
    }

    /// In [`Phase::LOAD`], the state to go on from. There is none for a module that joins late, or
    /// for an edge that is restarted: what that must not lose belongs in blocks.
    pub fn saved_state(&self) -> Option<&'a [u8]> {
        self.turn.saved_state.map(Payload::bytes)
    }

    fn change(
        &mut self,
        block: impl Block,
        key: Key,
        data: Option<impl Data>,
        after_ns: u64,
    ) -> Result {
        let row = (self.slot(block, &self.join.writes, "writes")?, key);
        let change = self
            .replica
            .change(row, self.turn.instance, |name| data.map(|it| payload_of(it, name)));
        self.answer.changes.push(Change { after_ns, ..change });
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

/// The table is to have only the rows that are written from here on.
pub(crate) fn replace_table(answer: &mut Achieved, slot: u32) {
    answer.changes.retain(|change| change.block != slot);
    answer.replaces.retain(|&other| other != slot);
    answer.replaces.push(slot);
}

fn in_block(block: impl Block, error: crate::Error) -> crate::Error {
    format!("block `{}`: {error}", block.name()).into()
}
