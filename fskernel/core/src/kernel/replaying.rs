//! Letting a recording decide what happens between steps, and answer for the inputs within them.

use std::time::Duration;

use fuss_proto::RESTORE;
use fuss_proto::kernel::Declaration;
use fuss_proto::recording::answer::Miss;
use fuss_proto::recording::{Answer, End, Membership, entry, membership};

use super::Kernel;
use crate::contract::check_declaration;
use crate::difference::Difference;
use crate::error::{Error, PlaybackError, Result};
use crate::firing::Reply;
use crate::lifecycle::Ending;
use crate::module_id::ModuleId;
use crate::plan::Seat;
use crate::playback::{Playback, Purpose, Script};
use crate::roster::Member;

/// How soon a script that was not ready is looked at again.
const READ_AGAIN: Duration = Duration::from_micros(200);

impl Kernel {
    /// Call this before any module has come.
    pub fn play(&mut self, script: Script, purpose: Purpose) -> Result {
        self.playback = Playback::new(script, purpose)?;
        if let (Purpose::Replay { .. }, Some(entry::Kind::Membership(first))) =
            (purpose, self.playback.peek())
        {
            let inputs = first.joined.iter().filter(|joined| joined.input).map(|it| &it.module);
            let optional = self.scenario.modules.iter().filter(|(_, spec)| spec.optional);
            for name in inputs.chain(optional.map(|(name, _)| name)) {
                let module = self.roster.enrol(name)?;
                self.roster[module].stop_expecting();
            }
        }
        Ok(())
    }

    /// The first, if a replay has found any.
    pub fn difference(&self) -> Option<&Difference> {
        self.playback.difference()
    }

    pub(super) fn differ(&mut self, difference: Option<Difference>) {
        if let Some(ending) = difference.and_then(|it| self.playback.note_difference(it)) {
            self.lifecycle.overrule(ending);
        }
    }

    pub(super) fn first_recorded_members(&mut self) -> Result<Vec<(ModuleId, Declaration)>> {
        let first = self.playback.next_if(|next| matches!(next, entry::Kind::Membership(_)));
        let Some(entry::Kind::Membership(first)) = first else { return Ok(Vec::new()) };
        first.joined.iter().try_for_each(|joined| self.check_input_files(joined))?;
        self.recorded_members(first)
    }

    /// Lets go of those who left, and returns the inputs that joined. Any other module runs anew.
    fn recorded_members(&mut self, change: Membership) -> Result<Vec<(ModuleId, Declaration)>> {
        let has_left = |member: &Member| {
            let is_named = change.left.iter().any(|name| name == member.name());
            is_named && member.is_replayed() && !member.is_required()
        };
        self.roster.those(has_left).into_iter().for_each(|module| self.leave(module));
        let mut members = Vec::new();
        for joined in change.joined.into_iter().filter(|joined| joined.input) {
            let module = self.roster.enrol(&joined.module)?;
            let declaration = joined.declaration.unwrap_or_default();
            check_declaration(&declaration).map_err(|it| Error::of_module(&joined.module, it))?;
            let member = &self.roster[module];
            if !member.is_required() && !member.is_replayed() && member.has_joined() {
                self.refuse(module, PlaybackError::NameTaken);
            }
            let member = &mut self.roster[module];
            if member.is_required() && member.is_expected() {
                member.replay();
            } else if !member.has_joined() {
                members.push((module, declaration));
            }
        }
        Ok(members)
    }

    fn check_input_files(&self, recorded: &membership::Joined) -> Result {
        let module = &recorded.module;
        let declared = self.roster.named(module).and_then(Member::application);
        let files = declared.into_iter().zip(&recorded.declaration);
        let mut files = files.flat_map(|(now, then)| now.input_files.iter().zip(&then.input_files));
        let Some((file, _)) = files.find(|(now, then)| now.hash != then.hash) else {
            return Ok(());
        };
        let path = file.path.clone();
        if self.is_restoring() {
            return Err(PlaybackError::InputFileChanged { module: module.clone(), path }.into());
        }
        tracing::warn!(
            module,
            "{path:?}, an input file of module `{module}`, has changed since the recording was made"
        );
        Ok(())
    }

    /// Takes the next action between steps, and says whether there was one.
    pub(super) fn follow_script(&mut self) -> Result<bool> {
        // A restored run's limits apply once it is live, so that nothing that it did is cut off.
        let limit = self.agenda.reached(self.settings.limits).filter(|_| !self.is_restoring());
        let ending = self.due_ending(limit);
        if self.playback.is_starved(self.now) {
            self.wake = Some(self.now + READ_AGAIN);
            return Ok(false);
        }
        // A run that ends commits no more writes.
        let comes_first = |next: &entry::Kind| match next {
            entry::Kind::Firing(_) => false,
            entry::Kind::Uploads(_) | entry::Kind::Arrival(_) => ending.is_none(),
            _ => true,
        };
        if let Some(entry) = self.playback.next_if(comes_first) {
            return self.enact(entry).map(|()| true);
        }
        if let Some(ending) = ending {
            if self.is_restoring() && self.lifecycle.has_outcome() {
                tracing::warn!(
                    "the recorded run had come to its end, so nothing is left to do or to fork"
                );
            }
            self.end(ending);
            return Ok(false);
        }
        let Some(entry::Kind::Firing(next)) = self.playback.peek() else {
            return self.finish_script().map(|()| true);
        };
        let is_step = self.agenda.plan().sequence(&next.root).is_some_and(|it| it.is_step());
        if self.save_if_due(false) || self.serve_request() {
            return Ok(true);
        }
        if !is_step || self.agenda.next_time_ns().is_none() {
            let difference = self.playback.skip_firing(self.agenda.steps_done());
            self.differ(difference);
            return Ok(true);
        }
        Ok(self.step_is_due() && self.move_on()?)
    }

    fn enact(&mut self, entry: entry::Kind) -> Result {
        use entry::Kind;
        if matches!(entry, Kind::Schedule(_) | Kind::Block(_) | Kind::Mark(_) | Kind::Restored(_)) {
            self.record(|_| entry.clone());
        }
        match entry {
            Kind::Membership(change) => {
                let members = self.recorded_members(change)?;
                self.replan(members)?;
            }
            Kind::Uploads(uploads) => {
                self.playback.pass_uploads();
                let writes = uploads.writes.into_iter().map(|write| self.memory.by_id(write));
                self.write_between_steps(writes.collect::<Result<_, _>>()?)?;
            }
            Kind::Arrival(arrival) => {
                if self.agenda.next_arrival_ns().is_some_and(|it| it <= arrival.time_ns) {
                    self.take_arrivals()?;
                }
            }
            Kind::Schedule(schedule) => self.restore_schedule(schedule)?,
            Kind::Block(block) => self.restore_block(block)?,
            Kind::Mark(mark) => self.reach_mark(mark)?,
            Kind::Restored(restored) => {
                self.settings.fork(restored.seed);
                self.fire_built_in(RESTORE);
            }
            Kind::End(end) => self.reach_recorded_end(end),
            Kind::Start(_) | Kind::Firing(_) => {}
        }
        Ok(())
    }

    pub(super) fn reach_recorded_end(&mut self, End { outcome, digest, failed }: End) {
        if !digest.is_empty() && digest != self.digest() {
            let what = format!("the run ended with another digest than the recorded {digest}");
            self.differ(Some(Difference::at(self.agenda.steps_done(), what)));
        }
        let outcome =
            if failed { format!("the recorded run failed here: {outcome}") } else { outcome };
        self.end(self.lifecycle.verdict().unwrap_or(Ending::Completed(outcome)));
    }

    fn finish_script(&mut self) -> Result {
        match self.playback.purpose() {
            Some(Purpose::Restore { fork, inherited }) => return self.go_live(fork, inherited),
            _ => self.end(Ending::Completed("replayed as far as the recording is whole".into())),
        }
        Ok(())
    }

    /// What the recording has of the module in the running phase.
    fn recorded(&self, module: ModuleId) -> Option<&Answer> {
        let playback = Some(&self.playback).filter(|it| it.is_playing())?;
        playback.recorded(&self.firing.phase()?.name, self.roster[module].name())
    }

    pub(super) fn was_late_when_recorded(&self, module: ModuleId) -> bool {
        self.recorded(module).is_some_and(|answer| answer.miss() == Miss::Late)
    }

    /// `None` if the module has to be called.
    pub(super) fn recorded_reply(&mut self, module: ModuleId, phase: u32) -> Result<Option<Reply>> {
        let (member, recorded) = (&self.roster[module], self.recorded(module));
        match (member.is_replayed(), recorded.map_or(Miss::Unspecified, Answer::miss)) {
            (_, miss @ Miss::Skipped) | (true, miss @ Miss::Late) => Ok(Some(Reply::Missed(miss))),
            (false, _) => Ok(None),
            (true, _) => {
                let answer = member.binding().zip(recorded);
                let answer = answer.map(|(binding, it)| binding.read_recorded(it, &self.memory));
                let (answer, is_restoring) = (answer.transpose()?, self.is_restoring());
                if !self.sleeps(Seat { module, phase }) {
                    let (member, context) = self.member(module);
                    member.pass_replayed_call(phase, is_restoring, context);
                }
                Ok(Some(answer.map_or(Reply::Passed, Reply::Answered)))
            }
        }
    }
}
