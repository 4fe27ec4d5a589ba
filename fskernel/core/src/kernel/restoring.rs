//! From a checkpoint's entries, or the end of a recording, to a run that goes on by itself.

use fuss_proto::RESTORE;
use fuss_proto::recording::{Block, Mark, Restored, Schedule, entry};

use super::Kernel;
use crate::error::{PlaybackError, Result};
use crate::memory::{Say, Write};
use crate::module_id::ModuleId;
use crate::output::Output;
use crate::roster::{HandOver, Member};
use crate::settings::Limits;

impl Kernel {
    /// From its start until the inputs have been given their state.
    pub fn is_restoring(&self) -> bool {
        self.playback.is_restoring()
    }

    pub(super) fn starts_from_a_checkpoint(&mut self) -> bool {
        matches!(self.playback.peek(), Some(entry::Kind::Schedule(_)))
    }

    pub(super) fn restore_schedule(&mut self, saved: Schedule) -> Result {
        self.playback.await_states();
        if !self.memory.restore_history(&saved.history) {
            return Err(PlaybackError::NoHistory.into());
        }
        self.agenda.restore(saved, &self.memory);
        Ok(())
    }

    pub(super) fn restore_block(&mut self, saved: Block) -> Result {
        let Block { shape, version, rows, places, served, delayed, draws } = saved;
        let shape = shape.unwrap_or_default();
        let block = self.memory.declare(&shape, "the checkpoint", Say::Checkpoint)?;
        if let Some(channel) = self.memory.channel(block) {
            let read = |reader| {
                let names = self.roster.names_of(reader)?;
                places.iter().find(|it| (&*it.module, &*it.block) == names).map(|it| it.read)
            };
            channel.restore(rows.into_iter().flat_map(|row| row.payload), served, read);
        } else {
            for row in rows {
                self.memory.write(Write { block, key: row.key, payload: row.payload }, None);
            }
        }
        self.memory.set_version(block, version);
        self.agenda.transit().restore(block, delayed, draws, &self.memory);
        Ok(())
    }

    pub(super) fn reach_mark(&mut self, mark: Mark) -> Result {
        let is_of_checkpoint = self.playback.pass_mark(mark.clone());
        self.lifecycle.restore_losses(&mark.lost_input);
        if is_of_checkpoint {
            for module in self.roster.those(|member| !member.is_replayed() && member.has_joined()) {
                let (member, context) = self.member(module);
                member.restore(&mark.modules, context)?;
                member.check_state_to_load()?;
                self.load(module);
            }
        }
        if self.playback.restores() {
            for module in self.roster.those(Member::is_replayed) {
                let (member, context) = self.member(module);
                member.restore(&mark.modules, context)?;
            }
            self.journal.outputs().extend(is_of_checkpoint.then_some(Output::Loaded(mark.logs)));
        }
        Ok(())
    }

    pub(super) fn go_live(&mut self, fork: Option<u64>, inherited: Option<Limits>) -> Result {
        let (mark, mut inputs) = (self.playback.stop()?, Vec::new());
        for module in self.roster.those(Member::is_replayed) {
            match (self.roster[module].hand_over(), self.roster[module].check_state_to_load()) {
                (HandOver::ToNobody, _) => self.go_on_without(module, &mark),
                (HandOver::ToItsInstance, Err(error)) => self.fail(module, error.into()),
                (HandOver::ToItsInstance, Ok(())) => {
                    self.repeat_calls(module);
                    inputs.push(module);
                }
            }
        }
        if self.ending().is_some() {
            return Ok(());
        }
        inputs.extend(self.roster.those(|member| member.application().is_some()));
        self.playback.resume(inputs);
        self.replan(Vec::new())?;
        let waiting = mark.waiting.into_iter().map(|write| self.memory.by_id(write));
        self.accept(waiting.collect::<Result<_, _>>()?)?;
        let inherited = inherited.filter(|&limits| self.agenda.reached(limits).is_none());
        self.settings.limits = inherited.unwrap_or(self.settings.limits);
        self.settings.fork(fork.unwrap_or(self.settings.seed));
        self.gate.set_pace(self.gate.pace());
        let (step, seed) = (self.agenda.steps_done(), self.settings.seed);
        tracing::info!(step, "restored at step {step}, going on with seed {seed}");
        if self.agenda.reached(self.settings.limits).is_some() {
            tracing::warn!("the run was already at or past its limit, so it does no further step");
        }
        self.record(|_| entry::Kind::Restored(Restored { seed }));
        self.fire_built_in(RESTORE);
        Ok(())
    }

    fn go_on_without(&mut self, module: ModuleId, mark: &Mark) {
        let name = self.roster[module].name();
        if mark.modules.iter().any(|saved| saved.name == name) {
            tracing::warn!(
                module = name,
                "the run goes on without module `{name}` and the state that it had saved, so it may \
                 end otherwise"
            );
        }
        if self.roster[module].has_written() {
            self.note_lost_input(module);
        }
        self.leave(module);
    }
}
