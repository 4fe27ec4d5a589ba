//! Within a firing: answering for the inputs from the recording, and comparing the others with it.

use std::collections::BTreeSet;
use std::mem;

use fuss_proto::kernel::{AchievePhase, Achieved, Change};
use fuss_proto::recording::answer::Miss;
use fuss_proto::recording::{Answer, entry};

use super::Playback;
use crate::difference::Difference;
use crate::kernel::firing::Reply;
use crate::kernel::{Kernel, Stage};
use crate::order::Place;
use crate::registry::ModuleId;

impl Playback {
    pub(in crate::kernel) fn forget_firing(&mut self) {
        (self.is_cued, self.answers, self.unfinished_at) = Default::default();
    }
}

impl Kernel {
    /// Takes the recording's next firing, if it is the one that is about to run.
    pub(in crate::kernel) fn cue_recorded_firing(&mut self, sequence: usize) {
        let sequence = &self.plan.sequences[sequence];
        let Some(playback) = self.playback.as_mut().filter(|_| sequence.trigger != Place::Save)
        else {
            return;
        };
        let is_it = |next: &_| matches!(next, entry::Kind::Firing(f) if f.root == sequence.root);
        if let Some(entry::Kind::Firing(firing)) = playback.script.next_if(is_it) {
            (playback.is_cued, playback.unfinished_at) = (true, firing.unfinished_at);
            for answer in firing.answers {
                let of_phase = playback.answers.entry(answer.phase.clone()).or_default();
                of_phase.insert(answer.module.clone(), answer);
            }
        } else if matches!(playback.script.peek(), Some(entry::Kind::Firing(_))) {
            let what = format!("phase `{}` ran, which did not run there before", sequence.root);
            self.differ(Difference::at(self.steps_done, what));
        }
    }

    pub(super) fn skip_recorded_firing(&mut self) {
        let next = self.playback.as_mut().and_then(|playback| playback.script.next());
        if let Some(entry::Kind::Firing(firing)) = next {
            let what = format!("phase `{}` did not run, as it did before", firing.root);
            self.differ(Difference::at(self.steps_done, what));
        }
    }

    /// The phase in which a run was ended is run, since it may show why, but does not commit.
    pub(in crate::kernel) fn ends_here_as_recorded(&mut self) -> bool {
        let (Some(playback), Stage::Firing(firing)) = (&mut self.playback, &self.stage) else {
            return false;
        };
        if playback.unfinished_at.as_ref() != Some(&firing.phase(&self.plan).name) {
            return false;
        }
        let end = playback.script.next().and_then(|next| match next {
            entry::Kind::End(end) => Some(end),
            _ => None,
        });
        self.reach_recorded_end(end.unwrap_or_default());
        true
    }

    /// What the recording has of the module in the running phase.
    fn recorded(&self, module: ModuleId) -> Option<&Answer> {
        let (Some(playback), Stage::Firing(firing)) = (&self.playback, &self.stage) else {
            return None;
        };
        playback.answers.get(&firing.phase(&self.plan).name)?.get(&self.registry[module].name)
    }

    pub(in crate::kernel) fn was_late_when_recorded(&self, module: ModuleId) -> bool {
        self.recorded(module).is_some_and(|answer| answer.miss() == Miss::Late)
    }

    /// `None` if the module has to be called.
    pub(in crate::kernel) fn recorded_reply(
        &mut self,
        module: ModuleId,
        phase: u32,
    ) -> Result<Option<Reply>, String> {
        let recorded = self.recorded(module);
        match (self.registry[module].fed, recorded.map_or(Miss::Unspecified, Answer::miss)) {
            (_, miss @ Miss::Skipped) | (true, miss @ Miss::Late) => Ok(Some(Reply::Missed(miss))),
            (false, _) => Ok(None),
            (true, _) => {
                let answer = recorded.map(|answer| self.as_achieved(module, answer)).transpose()?;
                // It reads as the module would have, so that channels do not fill.
                if !self.sleeps_through(module, phase) {
                    let call = self.compose_call(module, phase);
                    self.commit_places(module, phase);
                    self.note_fed_call(module, call);
                }
                Ok(Some(answer.map_or(Reply::Passed, Reply::Answered)))
            }
        }
    }

    /// An instance that is to take over has missed this call, unless its state has answered it ahead.
    fn note_fed_call(&mut self, module: ModuleId, call: AchievePhase) {
        let is_restoring = self.is_restoring();
        let Some(joined) = self.registry[module].joined.as_mut().filter(|_| is_restoring) else {
            return;
        };
        if joined.ahead.take_if(|ahead| ahead.phase == call.phase).is_none()
            && let Some(trail) = &mut joined.trail
        {
            trail.push(call);
        }
    }

    pub(super) fn as_achieved(
        &self,
        module: ModuleId,
        answer: &Answer,
    ) -> Result<Achieved, String> {
        let entry = &self.registry[module];
        let misfit = |what: String| {
            format!("module `{}` no longer declares {what}, which the file has of it", entry.name)
        };
        let no_phase = || misfit(format!("phase `{}`", answer.phase));
        let joined = entry.joined.as_ref().ok_or_else(no_phase)?;
        let phase = joined.phase_named(&answer.phase).ok_or_else(no_phase)?;
        let changes = answer.writes.iter().map(|write| {
            let slot =
                joined.blocks.iter().position(|&block| self.memory.name(block) == write.block);
            let slot = slot.ok_or_else(|| misfit(format!("block `{}`", write.block)))?;
            Ok(Change { block: slot as u32, key: write.key, payload: write.payload.clone() })
        });
        let changes = changes.collect::<Result<_, String>>()?;
        Ok(Achieved { phase, changes, outcome: answer.outcome.clone(), ..Achieved::default() })
    }

    /// `replayed` are the answers to the running phase.
    pub(in crate::kernel) fn compare_phase(&mut self, replayed: &[Answer]) {
        let (Some(playback), Stage::Firing(firing)) = (&mut self.playback, &self.stage) else {
            return;
        };
        let recorded = playback.answers.remove(&firing.phase(&self.plan).name).unwrap_or_default();
        if !playback.is_cued || self.difference.is_some() || recorded.values().eq(replayed) {
            return;
        }
        let modules: BTreeSet<_> =
            recorded.keys().chain(replayed.iter().map(|a| &a.module)).collect();
        let difference = modules.into_iter().find_map(|module| {
            let replayed = replayed.iter().find(|answer| answer.module == *module);
            Difference::between(self.steps_done, recorded.get(module), replayed)
        });
        difference.into_iter().for_each(|difference| self.differ(difference));
    }

    /// Answers that are left belong to phases that the replay does not have.
    pub(in crate::kernel) fn compare_rest_of_firing(&mut self) {
        let Some(playback) = &mut self.playback else { return };
        let left = mem::take(&mut playback.answers);
        playback.forget_firing();
        let mut left = left.values().flat_map(|of_phase| of_phase.values());
        let difference =
            left.find_map(|answer| Difference::between(self.steps_done, Some(answer), None));
        difference.into_iter().for_each(|difference| self.differ(difference));
    }
}
