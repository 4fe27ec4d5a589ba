//! Calling a member to a phase, and taking its answer or going on without it.

use std::mem;
use std::time::Duration;

use fuss_proto::kernel::status::PhaseTime;
use fuss_proto::kernel::{AchievePhase, Achieved, Change, JoinPhase};
use fuss_proto::{LOAD, SAVE};

use super::{Member, OpenCall, Part};
use crate::binding::Binding;
use crate::error::{Breach, Result};
use crate::memory::{Memory, Write};
use crate::outbox::Outbox;

/// An observer is asked to answer once in this many observations...
const OBSERVATIONS_PER_ANSWER: u64 = 64;
/// ...and the run waits while this many such answers are missing, which bounds its backlog.
const MOST_OPEN_OBSERVATIONS: u32 = 4;

/// Where the run is, as every call says.
#[derive(Clone, Copy)]
pub struct Moment {
    pub step: u64,
    pub time_ns: u64,
    pub seed: u64,
    pub edition: u32,
}

/// What a member needs of the rest of the kernel, to be called.
pub struct Context<'a> {
    pub memory: &'a mut Memory,
    pub outbox: &'a mut Outbox,
    pub moment: Moment,
    /// In wall time.
    pub now: Duration,
}

pub enum Called {
    ToAnswer,
    ToObserve { is_far_behind: bool },
}

/// What an answer was to.
pub enum Answered {
    Observation {
        has_caught_up: bool,
    },
    /// A phase that has gone on without it.
    Overdue,
    Load,
    Save,
    /// The running phase. An earlier answer ahead may have been added to it.
    Phase {
        is_all_its_own: bool,
    },
}

impl Moment {
    pub(super) fn call(self, phase: u32, changes: Vec<Change>) -> AchievePhase {
        let Self { step, time_ns, seed, edition } = self;
        AchievePhase { phase, step, time_ns, seed, edition, changes, ..AchievePhase::default() }
    }
}

impl Member {
    /// The phase that its instance has yet to answer, and since when.
    pub fn open_call(&self) -> Option<(&JoinPhase, Duration)> {
        let call = self.instance.as_ref()?.open_call?;
        Some((self.binding()?.phase(call.phase)?, call.since))
    }

    /// Since when its instance has had a call to this phase, in time or not.
    pub fn called_since(&self, phase: u32) -> Option<Duration> {
        self.instance.as_ref()?.open_call.filter(|call| call.phase == phase).map(|call| call.since)
    }

    /// Whether its instance is at work on this firing of the phase.
    pub fn is_in(&self, phase: u32) -> bool {
        let call = self.instance.as_ref().and_then(|instance| instance.open_call);
        call.is_some_and(|call| call.phase == phase && !call.is_overdue)
    }

    /// `None` unless it has an instance that is free. A loop may `amend` what the call brings.
    pub fn call(
        &mut self,
        phase: u32,
        context: Context,
        amend: impl FnOnce(&mut AchievePhase, &Binding, &mut Memory),
    ) -> Option<Called> {
        let (instance, part) = self.at_work()?;
        if !instance.has_declared || instance.open_call.is_some() {
            return None;
        }
        let mut call = context.moment.call(phase, part.binding.changes(phase, context.memory));
        amend(&mut call, &part.binding, context.memory);
        let called = if part.binding.phase(phase)?.observer {
            instance.observations += 1;
            call.unanswered = instance.observations % OBSERVATIONS_PER_ANSWER != 0;
            instance.open_observations += u32::from(!call.unanswered);
            part.call_log.iter_mut().for_each(|log| log.push(call.clone()));
            part.binding.finish_reading(phase, context.memory);
            Called::ToObserve {
                is_far_behind: instance.open_observations >= MOST_OPEN_OBSERVATIONS,
            }
        } else {
            instance.open_call = Some(OpenCall { phase, since: context.now, is_overdue: false });
            part.call_log.iter_mut().for_each(|log| log.open(call.clone()));
            Called::ToAnswer
        };
        context.outbox.call(instance.id, call);
        Some(called)
    }

    /// Checks it, and puts it in the terms of shared memory.
    pub fn admit_answer(&self, answer: &mut Achieved, memory: &Memory) -> Result {
        let binding =
            self.binding().filter(|_| !self.is_replayed).ok_or(Breach::AnsweredBeforeJoining)?;
        binding.check_answer(answer, memory, self.is_required)?;
        binding.translate(answer, memory);
        Ok(())
    }

    pub fn check_uploads(&self, changes: Vec<Change>, memory: &Memory) -> Result<Vec<Write>> {
        let binding = self.binding().ok_or(Breach::UploadedBeforeJoining)?;
        let check = |change| binding.check_upload(change, memory, self.is_required);
        changes.into_iter().map(check).collect()
    }

    /// Closes the call that the answer is to. It has passed [`Self::admit_answer`].
    pub fn take_answer(
        &mut self,
        answer: &mut Achieved,
        now: Duration,
    ) -> Result<Answered, Breach> {
        let Some((instance, part)) = self.at_work() else {
            return Err(Breach::AnsweredBeforeJoining);
        };
        let Some(join) = part.binding.phase(answer.phase) else {
            return Err(Breach::AnsweredUnknownPhase);
        };
        let (loads, saves) = (join.phase == LOAD, join.phase == SAVE);
        if join.observer {
            instance.open_observations = instance.open_observations.saturating_sub(1);
            let has_caught_up = instance.open_observations < MOST_OPEN_OBSERVATIONS;
            return Ok(Answered::Observation { has_caught_up });
        }
        if saves && answer.state.is_none() {
            return Err(Breach::SavedNothing);
        }
        let call = instance.open_call.take_if(|call| call.phase == answer.phase);
        let Some(call) = call else { return Err(Breach::AnsweredUncalled) };
        part.call_log.iter_mut().for_each(|log| log.close());
        part.count_call(call.phase, now.saturating_sub(call.since));
        if call.is_overdue {
            return Ok(Answered::Overdue);
        }
        let is_all_its_own = !part.add_earlier_answer(answer);
        instance.has_answered_ahead &= part.ahead.is_some();
        Ok(match (loads, saves) {
            (true, _) => Answered::Load,
            (_, true) => Answered::Save,
            _ => Answered::Phase { is_all_its_own },
        })
    }

    /// Its answer will commit even if its instance is lost, so its reading is done.
    pub fn accept_answer(&mut self, phase: u32, is_all_its_own: bool, memory: &mut Memory) {
        if let Some((instance, part)) = self.at_work() {
            instance.kept_its_answer = is_all_its_own;
            part.binding.finish_reading(phase, memory);
        }
    }

    /// Whether its instance has the values of the answer that now commits.
    pub fn has_kept_its_answer(&mut self) -> bool {
        self.instance.as_mut().is_some_and(|instance| mem::take(&mut instance.kept_its_answer))
    }

    pub fn note_write(&mut self) {
        self.part.iter_mut().for_each(|part| part.has_written = true);
    }

    /// The phase goes on as if the member had never been called to it.
    pub fn miss(&mut self, phase: u32, was_called: bool, memory: &mut Memory) {
        let Some(part) = &mut self.part else { return };
        part.times[phase as usize].missed_deadlines += 1;
        self.instance.iter_mut().for_each(|instance| instance.phases_missed += 1);
        if was_called {
            let calls = self.instance.iter_mut().flat_map(|instance| &mut instance.open_call);
            calls.filter(|call| call.phase == phase).for_each(|call| call.is_overdue = true);
            part.binding.undo_call(phase, memory);
        }
    }

    pub fn time_in(&self, phase: u32) -> Option<&PhaseTime> {
        self.part.as_ref()?.times.get(phase as usize)
    }
}

impl Part {
    fn count_call(&mut self, phase: u32, took: Duration) {
        let (time, took_ns) = (&mut self.times[phase as usize], took.as_nanos() as u64);
        time.calls += 1;
        time.total_ns = time.total_ns.saturating_add(took_ns);
        time.longest_ns = time.longest_ns.max(took_ns);
    }
}
