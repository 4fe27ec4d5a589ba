//! Running a sequence of phases: waiting for each phase's members, and committing what they wrote.

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use fuss_proto::kernel::{Achieved, BlockKind};
use fuss_proto::recording::answer::Miss;

use super::{Ending, Kernel, Stage};
use crate::memory::{BlockId, CHANNEL_CAPACITY, Reader, Write};
use crate::order::Place;
use crate::plan::{Member, Phase, Plan};
use crate::registry::{Awaited, ModuleId};

#[derive(Default)]
pub(super) struct Firing {
    pub(super) sequence: usize,
    pub(super) position: usize,
    /// When the phase began. `None` until its members have been called.
    pub(super) began: Option<Duration>,
    /// One for each member of the phase.
    pub(super) replies: Vec<Reply>,
    awaited: usize,
}

/// What calling a member came to.
#[derive(Default)]
pub(super) enum Reply {
    #[default]
    Passed,
    Answered(Achieved),
    Missed(Miss),
}

impl Firing {
    pub(super) fn phase<'a>(&self, plan: &'a Plan) -> &'a Phase {
        &plan.sequences[self.sequence].phases[self.position]
    }
}

impl Kernel {
    pub(super) fn fire(&mut self, sequence: usize) {
        self.cue_recorded_firing(sequence);
        self.stage = Stage::Firing(Firing { sequence, ..Firing::default() });
    }

    /// Fires one of the phases that every run has.
    pub(super) fn fire_built_in(&mut self, root: &str) {
        self.plan.sequence(root).into_iter().for_each(|sequence| self.fire(sequence));
    }

    /// Moves the running phase on, and says whether it could.
    pub(super) fn run_phase(&mut self) -> Result<bool, String> {
        let Stage::Firing(firing) = &self.stage else { return Ok(false) };
        // A replay misses the deadlines that the recording missed, and no others.
        let deadline = firing.phase(&self.plan).deadline.filter(|_| self.playback.is_none());
        match (firing.began, firing.awaited) {
            (None, _) => self.call_members()?,
            (_, 0) => self.finish_phase()?,
            (Some(began), _) => match deadline.map(|deadline| began.saturating_add(deadline)) {
                Some(due) if due <= self.now => self.go_on_without_the_late(),
                due => {
                    self.wake = due;
                    return Ok(false);
                }
            },
        }
        Ok(true)
    }

    fn call_members(&mut self) -> Result<(), String> {
        let Stage::Firing(firing) = &mut self.stage else { return Ok(()) };
        let count = firing.phase(&self.plan).members.len();
        (firing.began, firing.awaited) = (Some(self.now), count);
        firing.replies.resize_with(count, Reply::default);
        for index in 0..count {
            let Stage::Firing(firing) = &self.stage else { break };
            let module = firing.phase(&self.plan).members[index].module;
            self.registry[module].awaited = Some(Awaited { index, called: false });
            self.call(module)?;
        }
        Ok(())
    }

    /// The running phase no longer waits for the module.
    pub(super) fn settle(&mut self, module: ModuleId, reply: Reply) {
        if let (Stage::Firing(firing), Some(awaited)) =
            (&mut self.stage, self.registry[module].awaited.take())
        {
            firing.replies[awaited.index] = reply;
            firing.awaited -= 1;
        }
    }

    fn go_on_without_the_late(&mut self) {
        for module in self.registry.those(|entry| entry.awaited.is_some()) {
            let phase = self.awaited_in(module).unwrap_or_default();
            self.miss(module);
            self.report_miss(module, phase);
        }
    }

    /// Commits the phase, and goes on to the next.
    fn finish_phase(&mut self) -> Result<(), String> {
        self.check_rows()?;
        if self.ends_here_as_recorded() {
            return Ok(());
        }
        self.note_replies();
        let Stage::Firing(firing) = &mut self.stage else { return Ok(()) };
        let (mut replies, sequence, position) =
            (mem::take(&mut firing.replies), firing.sequence, firing.position);
        for (index, reply) in replies.drain(..).enumerate() {
            if let Reply::Answered(answer) = reply {
                let module = self.plan.sequences[sequence].phases[position].members[index].module;
                self.commit(module, answer)?;
            }
        }
        if position + 1 < self.plan.sequences[sequence].phases.len() {
            let next = Firing { sequence, position: position + 1, replies, ..Firing::default() };
            self.stage = Stage::Firing(next);
            return Ok(());
        }
        (self.stage, self.has_begun) = (Stage::BetweenSteps, true);
        self.note_firing(sequence, None);
        match self.plan.sequences[sequence].trigger {
            Place::Timer(_) => {
                self.steps_done = self.steps_done.saturating_add(1);
                self.memory.extend_history();
            }
            Place::Setup => {
                self.pacer.reached(0, self.now);
                self.load_those_who_missed_setup();
            }
            Place::Restore => self.load_inputs(),
            Place::Save => self.finish_saving(),
            _ => {}
        }
        Ok(())
    }

    /// No two members may write the same row. One that the run can do without is dropped for it.
    fn check_rows(&mut self) -> Result<(), String> {
        while let Some((writers, clash)) = self.find_clash() {
            let Some(spare) = writers.into_iter().find(|&m| !self.registry[m].required) else {
                return Err(clash);
            };
            self.expel(spare, clash);
        }
        Ok(())
    }

    fn find_clash(&self) -> Option<([ModuleId; 2], String)> {
        let Stage::Firing(firing) = &self.stage else { return None };
        let phase = Some(firing.phase(&self.plan)).filter(|phase| phase.members.len() > 1)?;
        let mut writers = BTreeMap::<_, &Member>::new();
        for (member, reply) in phase.members.iter().zip(&firing.replies) {
            let (Some(joined), Reply::Answered(answer)) =
                (&self.registry[member.module].joined, reply)
            else {
                continue;
            };
            for change in &answer.changes {
                let block = joined.block(change.block);
                if self.memory.kind(block) == BlockKind::Table
                    && let Some(other) = writers.insert((block, change.key), member)
                    && other.module != member.module
                {
                    let clash = format!(
                        "modules `{}` and `{}` both wrote row {} of table `{}` in phase `{}`. \
                         Give each its own rows, table or phase.",
                        other.name,
                        member.name,
                        change.key,
                        self.memory.name(block),
                        phase.name
                    );
                    return Some(([member.module, other.module], clash));
                }
            }
        }
        None
    }

    fn commit(&mut self, module: ModuleId, answer: Achieved) -> Result<(), String> {
        let instance = self.registry[module].instance.as_mut();
        let kept = instance.is_some_and(|instance| mem::take(&mut instance.kept_its_answer));
        for change in answer.changes {
            let Some(joined) = &mut self.registry[module].joined else { return Ok(()) };
            joined.has_written = true;
            let block = joined.block(change.block);
            self.make_room(block, module)?;
            let write = Write { block, key: change.key, payload: change.payload };
            self.memory.write(write, kept.then_some(Reader { module, slot: change.block }));
        }
        if let Some(outcome) = answer.outcome.filter(|_| self.registry[module].joined.is_some()) {
            self.has_outcome = true;
            self.verdict.get_or_insert(Ending::Completed(outcome));
        }
        Ok(())
    }

    /// A full channel costs the run its slowest reader, or else fails it.
    fn make_room(&mut self, block: BlockId, writer: ModuleId) -> Result<(), String> {
        while let Some(channel) = self.memory.channel(block).filter(|c| c.room() == 0) {
            let reader = channel.slowest_reader().map(|reader| reader.module);
            let fault = format!(
                "channel `{}` is full: module `{}` has left {CHANNEL_CAPACITY} messages unread. \
                 Run that module more often, or send less.",
                self.memory.name(block),
                self.registry[reader.unwrap_or(writer)].name
            );
            match reader.filter(|&reader| !self.registry[reader].required) {
                Some(reader) => self.expel(reader, fault),
                None => return Err(fault),
            }
        }
        Ok(())
    }
}
