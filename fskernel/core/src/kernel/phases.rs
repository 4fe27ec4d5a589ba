//! Running a sequence of phases: calling each phase's members, and committing what they wrote.

use std::sync::Arc;

use fuss_proto::kernel::Achieved;

use super::Kernel;
use crate::error::{BlockError, Result};
use crate::memory::{BlockId, CHANNEL_CAPACITY, Reader, Write};
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::plan::Sequence;

impl Kernel {
    pub(super) fn fire(&mut self, sequence: Arc<Sequence>) {
        if sequence.is_recorded() {
            let difference = self.playback.cue(&sequence.root, self.agenda.steps_done());
            self.differ(difference);
        }
        self.firing.start(sequence);
    }

    /// Fires one of the phases that every run has.
    pub(super) fn fire_built_in(&mut self, root: &str) {
        self.agenda.plan().sequence(root).cloned().into_iter().for_each(|it| self.fire(it));
    }

    /// Moves the running phase on, and says whether it could.
    pub(super) fn run_phase(&mut self) -> Result<bool> {
        let Some(began) = self.firing.began() else {
            self.firing.begin_phase(self.now);
            while let Some(module) = self.firing.await_next() {
                self.call(module)?;
            }
            return Ok(true);
        };
        if self.firing.has_all_replies() {
            return self.finish_phase().map(|()| true);
        }
        // A replay misses the deadlines that the recording missed, and no others.
        let deadline = self.firing.phase().and_then(|phase| phase.deadline);
        let deadline = deadline.filter(|_| !self.playback.is_playing());
        let due = deadline.map(|deadline| began.saturating_add(deadline));
        if due.is_none_or(|due| self.now < due) {
            self.wake = due;
            return Ok(false);
        }
        for module in self.firing.all_awaited() {
            self.miss(module).inspect(|&phase| self.report_miss(module, phase));
        }
        Ok(true)
    }

    /// Commits the phase, and goes on to the next.
    fn finish_phase(&mut self) -> Result {
        self.check_rows()?;
        // The phase in which a run was ended is run, since it may show why, but does not commit.
        if let Some(end) = self.firing.phase().and_then(|it| self.playback.take_end_in(&it.name)) {
            self.reach_recorded_end(end);
            return Ok(());
        }
        self.record_replies();
        while let Some((module, answer)) = self.firing.take_answer() {
            self.commit(module, answer)?;
        }
        self.firing.finish_phase().inspect(|sequence| self.finish_firing(sequence));
        Ok(())
    }

    fn finish_firing(&mut self, sequence: &Sequence) {
        self.lifecycle.begin();
        if sequence.is_recorded() {
            let difference = self.playback.finish_firing(self.agenda.steps_done());
            self.differ(difference);
        }
        self.record_firing(sequence, None);
        match sequence.trigger {
            Place::Timer(_) => {
                self.agenda.complete_step();
                self.memory.extend_history();
            }
            Place::Setup => {
                self.gate.start_pacing(self.now);
                self.load_those_who_missed_setup();
            }
            // It has set up what the inputs may need.
            Place::Restore => {
                self.playback.finish_resuming().into_iter().for_each(|it| self.load(it))
            }
            Place::Save => self.finish_saving(),
            Place::Load | Place::Request { .. } | Place::Adjunct(_) => {}
        }
    }

    /// No two members may write the same row. One that the run can do without is dropped for it.
    fn check_rows(&mut self) -> Result {
        while let Some((writers, clash)) = self.firing.find_clash(&self.roster, &self.memory) {
            match writers.into_iter().find(|&writer| !self.roster[writer].is_required()) {
                Some(spare) => self.expel(spare, clash.into()),
                None => return Err(clash.into()),
            }
        }
        Ok(())
    }

    fn commit(&mut self, module: ModuleId, answer: Achieved) -> Result {
        let has_kept_it = self.roster[module].has_kept_its_answer();
        for change in answer.changes {
            let Some(binding) = self.roster[module].binding() else { return Ok(()) };
            let (block, slot) = (binding.block(change.block), change.block);
            self.roster[module].note_write();
            self.make_room(block, module)?;
            let write = Write { block, key: change.key, payload: change.payload };
            self.memory.write(write, has_kept_it.then_some(Reader { module, slot }));
        }
        if let Some(outcome) = answer.outcome.filter(|_| self.roster[module].has_joined()) {
            self.lifecycle.note_outcome(outcome);
        }
        Ok(())
    }

    /// A full channel costs the run its slowest reader, or else fails it.
    fn make_room(&mut self, block: BlockId, writer: ModuleId) -> Result {
        while let Some(channel) = self.memory.channel(block).filter(|it| it.room() == 0) {
            let reader = channel.slowest_reader().map(|reader| reader.module);
            let fault = BlockError::ChannelFull {
                block: self.memory.name(block).into(),
                reader: self.roster[reader.unwrap_or(writer)].name().into(),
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
