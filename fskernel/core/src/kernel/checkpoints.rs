//! Running the save phase between steps, and making a mark or a checkpoint of what it gives.

use fuss_proto::recording::block::Place;
use fuss_proto::recording::{Block, Mark, Membership, Schedule, entry};
use fuss_proto::{Payload, SAVE};

use super::Kernel;
use crate::error::{PlaybackError, Result, RunError};
use crate::memory::{BlockId, Channel};
use crate::module_id::ModuleId;
use crate::output::{Checkpoint, Output};
use crate::roster::Member;
use crate::saving::{Occasion, Reasons, Save};

impl Kernel {
    /// A checkpoint will be among [`Kernel::outputs`] once the phases under way are over.
    pub fn ask_for_checkpoint(&mut self) -> Result {
        self.check_not_ended()?;
        if self.playback.is_playing() && !self.is_restoring() {
            return Err(PlaybackError::NoCheckpoints.into());
        }
        self.check_that_all_can_be_saved()?;
        self.saving.ask_for_checkpoint();
        Ok(())
    }

    /// Has every module with a call log save, so that its next instance starts from that state alone.
    pub fn expire_call_logs(&mut self) {
        for module in self.roster.those(|member| !member.is_replayed()) {
            self.roster[module].expire_call_log();
            self.saving.look_at_call_log(&self.roster[module]);
        }
    }

    /// Whether modules are being asked for their state, and a file is to have it.
    pub fn is_saving(&self) -> bool {
        self.saving.is_for_a_file() && self.ending().is_none()
    }

    /// Whether ending now would cost the run its last checkpoint.
    pub fn owes_a_checkpoint(&self) -> bool {
        self.saving.takes_checkpoints() && self.firing.sequence().is_some()
    }

    /// Those with private state that they cannot save. One that the run can do without is left out
    /// of a checkpoint instead.
    pub fn unsavable_modules(&self) -> Vec<String> {
        let required =
            self.roster.members().filter(|it| it.is_required()).flat_map(Member::binding);
        required.filter(|it| it.cannot_be_saved()).map(|it| it.name().into()).collect()
    }

    pub(super) fn check_that_all_can_be_saved(&self) -> Result<(), RunError> {
        let first = self.unsavable_modules().into_iter().next();
        first.map_or(Ok(()), |module| Err(RunError::Unsavable(module)))
    }

    /// Starts the save phase if anything calls for it, and says whether it did.
    pub(super) fn save_if_due(&mut self, is_ending: bool) -> bool {
        let occasion = Occasion {
            step: self.agenda.steps_done(),
            now: self.now,
            is_live: !self.playback.is_playing(),
            is_ending,
            has_outcome: self.lifecycle.has_outcome(),
            is_past_mark: self.journal.is_past_mark(),
            is_anyone_loading: self.is_anyone_loading(),
        };
        let is_due = self.saving.start_if_due(&occasion, &self.roster);
        if is_due {
            self.fire_built_in(SAVE);
        }
        is_due
    }

    /// An answer ahead that comes later is not one that this state knows of.
    pub(super) fn keep_state(&mut self, module: ModuleId, state: Option<Payload>) {
        self.saving.keep(module, self.roster[module].as_saved(state.clone(), &self.memory));
        let (member, context) = self.member(module);
        member.restart_call_log(state, context);
    }

    pub(super) fn finish_saving(&mut self) {
        let (step, time_ns) = (self.agenda.steps_done(), self.agenda.now_ns());
        let save = self.saving.finish(step, self.now);
        let Reasons { asked, periodic, mark, .. } = save.reasons;
        if mark {
            // The others get their state by running again.
            self.record(|kernel| kernel.mark(&save, Member::is_input));
        }
        if asked || periodic {
            let mut entries = self.snapshot();
            entries.push(self.mark(&save, Member::has_joined));
            let checkpoint = Checkpoint { step, time_ns, is_periodic: periodic, entries };
            self.journal.outputs().push(Output::Checkpoint(checkpoint));
        }
    }

    fn mark(&self, save: &Save, wanted: fn(&Member) -> bool) -> entry::Kind {
        let modules = self.roster.those(wanted).into_iter().map(|module| {
            let saved = save.modules.get(&module).cloned();
            saved.unwrap_or_else(|| self.roster[module].as_saved(None, &self.memory))
        });
        let waiting = self.uploads.waiting().iter().enumerate();
        let waiting = waiting.filter(|(index, _)| !save.later_uploads.contains(index));
        entry::Kind::Mark(Mark {
            modules: modules.filter(|it| it.state.is_some() || it.ahead.is_some()).collect(),
            waiting: waiting.map(|(_, write)| self.memory.by_name(write.clone())).collect(),
            lost_input: self.lifecycle.save_losses(),
            // Whoever writes the logs knows.
            logs: Vec::new(),
        })
    }

    /// The members, the schedule, and shared memory with the writes that are on their way to it.
    fn snapshot(&mut self) -> Vec<entry::Kind> {
        let joined = self.roster.bindings().map(|it| self.as_joined(it.module(), it.declaration()));
        let head = [
            self.start_entry(),
            entry::Kind::Membership(Membership { joined: joined.collect(), left: Vec::new() }),
            entry::Kind::Schedule(Schedule {
                history: self.memory.history().unwrap_or_default(),
                ..self.agenda.save(&self.memory)
            }),
        ];
        let mut in_transit = self.agenda.transit().save();
        let blocks = self.memory.ids().map(|block| {
            let (delayed, draws) = in_transit.remove(&block).unwrap_or_default();
            entry::Kind::Block(Block { delayed, draws, ..self.save_block(block) })
        });
        head.into_iter().chain(blocks).collect()
    }

    fn save_block(&mut self, block: BlockId) -> Block {
        let channel = self.memory.channel(block).map(|channel| &*channel);
        let places = channel.into_iter().flat_map(Channel::places).filter_map(|(reader, read)| {
            let (module, block) = self.roster.names_of(reader)?;
            Some(Place { module: module.into(), block: block.into(), read })
        });
        Block {
            places: places.collect(),
            served: channel.and_then(Channel::served),
            shape: Some(self.memory.shape(block)),
            version: self.memory.version(block),
            rows: self.memory.rows(block),
            ..Block::default()
        }
    }
}
