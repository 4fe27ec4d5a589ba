//! A write's way into shared memory: at once or after its delay, and waking those who wait for it.

use fuss_proto::kernel::{Achieved, BlockKind, Change};
use fuss_proto::recording::{Arrival, entry};

use super::Kernel;
use crate::error::{BlockError, Breach, Error, Result};
use crate::memory::{BlockId, CHANNEL_CAPACITY, Reader, Write};
use crate::module_id::ModuleId;
use crate::plan::Seat;

impl Kernel {
    /// The module's instance may have `kept` the values that it wrote.
    pub(super) fn commit(&mut self, module: ModuleId, answer: Achieved, kept: bool) -> Result {
        let Achieved { phase, changes, outcome, wake_at_ns, another_round, .. } = answer;
        if let Some(time_ns) = wake_at_ns.filter(|_| self.roster[module].has_joined()) {
            let set = self.agenda.set_alarm(Seat { module, phase }, time_ns);
            set.or_else(|fault| self.blame(module, fault))?;
        }
        if another_round {
            self.blame(module, Breach::RoundWithoutLoop)?;
        }
        // What a coupled module works out belongs to the end of its step.
        let late_ns = self.agenda.course_of(Seat { module, phase }).map_or(0, |it| it.interval_ns);
        if let Some(binding) = self.roster[module].binding().filter(|_| changes.len() > 1) {
            self.memory.fetch_ahead(changes.iter().map(|it| (binding.block(it.block), it.key)));
        }
        for Change { block: slot, key, payload, after_ns } in changes {
            let after_ns = if after_ns == 0 { late_ns } else { after_ns };
            let Some(binding) = self.roster[module].binding() else { return Ok(()) };
            let (block, reader) = (binding.block(slot), Reader { module, slot });
            let kept = kept && !binding.converts(slot, &self.memory);
            self.roster[module].note_write();
            match self.send(Write { block, key, payload }, after_ns) {
                Ok(Some(write)) => self.write(write, Some(module), kept.then_some(reader))?,
                Ok(None) if self.memory.kind(block) == BlockKind::Value => {
                    self.memory.resend(block, reader)
                }
                Ok(None) => {}
                Err(fault) => self.blame(module, fault)?,
            }
        }
        if let Some(outcome) = outcome.filter(|_| self.roster[module].has_joined()) {
            self.lifecycle.note_outcome(outcome);
        }
        Ok(())
    }

    /// The fault costs the run the module, or else fails it.
    fn blame(&mut self, module: ModuleId, fault: impl Into<Error>) -> Result {
        let error = Error::of_module(self.roster[module].name(), fault);
        if self.roster[module].is_required() {
            return Err(error);
        }
        self.expel(module, error);
        Ok(())
    }

    /// Gives the write back, unless it is delayed or lost.
    pub(super) fn send(
        &mut self,
        write: Write,
        after_ns: u64,
    ) -> Result<Option<Write>, BlockError> {
        let delay_ns = match self.agenda.plan().delays.get(&write.block).copied() {
            None if after_ns == 0 => return Ok(Some(write)),
            None => Some(0),
            Some(delay) => {
                let name = self.memory.name(write.block);
                self.agenda.transit().draw(write.block, name, &delay, self.settings.seed)
            }
        };
        let (Some(delay_ns), now_ns) = (delay_ns, self.agenda.now_ns()) else { return Ok(None) };
        self.agenda.transit().send(write, now_ns, delay_ns.saturating_add(after_ns), &self.memory)
    }

    /// Moves time on to delayed writes, if some arrive before any step. Says whether they did.
    pub(super) fn take_arrivals(&mut self) -> Result<bool> {
        let Some(time_ns) = self.agenda.next_arrival_ns() else { return Ok(false) };
        self.agenda.begin_arrival(time_ns);
        self.gate.reach(time_ns, self.now);
        self.record(|_| entry::Kind::Arrival(Arrival { time_ns }));
        while let Some(write) = self.agenda.transit().take(time_ns, &self.memory) {
            self.write(write, None, None)?;
        }
        Ok(true)
    }

    /// A value need not travel back to its `keeper`.
    fn write(&mut self, write: Write, writer: Option<ModuleId>, keeper: Option<Reader>) -> Result {
        self.make_room(write.block, writer)?;
        self.agenda.note_write(&write, writer, &self.memory);
        self.memory.write(write, keeper);
        Ok(())
    }

    /// A full channel costs the run its slowest reader, or else fails it.
    fn make_room(&mut self, block: BlockId, writer: Option<ModuleId>) -> Result {
        while let Some(channel) = self.memory.channel(block).filter(|it| it.room() == 0) {
            let reader = channel.slowest_reader().map(|reader| reader.module);
            let fault = BlockError::ChannelFull {
                block: self.memory.name(block).into(),
                reader: reader.or(writer).map_or("", |module| self.roster[module].name()).into(),
                capacity: CHANNEL_CAPACITY,
            };
            match reader.filter(|&reader| !self.roster[reader].is_required()) {
                Some(reader) => self.expel(reader, fault.into()),
                None => return Err(fault.into()),
            }
        }
        Ok(())
    }
}
