//! Letting a recording or a checkpoint decide what happens between steps.

mod feeding;
mod resuming;

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::time::Duration;

use fuss_proto::recording::{Answer, End, Mark, Membership, entry, membership};

use super::admission::Applicant;
use super::{Ending, Kernel, Limits};
use crate::contract::check_declaration;
use crate::difference::Difference;
use crate::order::RESTORE;

/// How soon a script that was not ready is looked at again.
const READ_AGAIN: Duration = Duration::from_micros(200);

/// A file's entries after its first. While its `size_hint` has no upper bound, the lower one says
/// how many can be had without waiting.
pub type Script = Box<dyn Iterator<Item = entry::Kind> + Send>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// End with the script, or with `verify` at the first difference.
    Replay { verify: bool },
    /// Go on from the script's end.
    Restore {
        /// The seed from there on, if it is to be another.
        fork: Option<u64>,
        /// The saved run's limits, which replace the settings' unless they have been reached.
        inherited: Option<Limits>,
    },
}

pub(super) struct Playback {
    script: Peekable<Script>,
    purpose: Purpose,
    /// The answers of the firing under way that have yet to be matched, by phase and module.
    answers: BTreeMap<String, BTreeMap<String, Answer>>,
    /// The recording has the firing under way.
    is_cued: bool,
    /// The phase of it in which the recorded run was ended.
    unfinished_at: Option<String>,
    last_mark: Mark,
    /// Shared memory has come from a checkpoint, and private state has yet to.
    awaits_states: bool,
    /// Since when the script's next entries have not been ready.
    pub(super) starved_since: Option<Duration>,
}

impl Playback {
    pub(super) fn restores(&self) -> bool {
        matches!(self.purpose, Purpose::Restore { .. })
    }

    /// One action takes at most two entries: a firing, and the end that may follow it.
    fn is_starved(&mut self, now: Duration) -> bool {
        let is_starved = matches!(self.script.size_hint(), (..2, None));
        self.starved_since = is_starved.then(|| self.starved_since.unwrap_or(now));
        is_starved
    }
}

impl Kernel {
    /// Call this before any module has come.
    pub fn play(&mut self, script: Script, purpose: Purpose) -> Result<(), String> {
        let mut playback = Playback {
            script: script.peekable(),
            purpose,
            answers: BTreeMap::new(),
            is_cued: false,
            unfinished_at: None,
            last_mark: Mark::default(),
            awaits_states: false,
            starved_since: None,
        };
        if playback.restores() && playback.script.peek().is_none() {
            return Err("the recording ends before its run was set up. Start that run anew.".into());
        }
        if let (false, Some(entry::Kind::Membership(first))) =
            (playback.restores(), playback.script.peek())
        {
            let inputs = first.joined.iter().filter(|joined| joined.input).map(|j| &j.module);
            let optional = self.scenario.modules.iter().filter(|(_, s)| s.optional).map(|(n, _)| n);
            for name in inputs.chain(optional) {
                let module = self.registry.name(name)?;
                self.registry[module].expected = false;
            }
        }
        self.playback = Some(playback);
        Ok(())
    }

    /// Whether the run does not start without an instance of this module.
    pub fn expects(&self, name: &str) -> bool {
        self.registry.find(name).is_some_and(|module| self.registry[module].expected)
    }

    /// The first, if a replay has found any.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }

    pub(super) fn first_recorded_members(&mut self) -> Result<Vec<Applicant>, String> {
        let is_membership = |next: &entry::Kind| matches!(next, entry::Kind::Membership(_));
        let first =
            self.playback.as_mut().and_then(|playback| playback.script.next_if(is_membership));
        let Some(entry::Kind::Membership(first)) = first else { return Ok(Vec::new()) };
        first.joined.iter().try_for_each(|joined| self.check_input_files(joined))?;
        self.recorded_members(first)
    }

    /// Lets go of those who left, and returns the inputs that joined. Any other module runs anew.
    fn recorded_members(
        &mut self,
        Membership { left, joined }: Membership,
    ) -> Result<Vec<Applicant>, String> {
        for module in self.registry.those(|e| e.fed && !e.required && left.contains(&e.name)) {
            self.leave(module);
        }
        let mut members = Vec::new();
        for membership::Joined { module, declaration, .. } in joined.into_iter().filter(|j| j.input)
        {
            let (id, declaration) = (self.registry.name(&module)?, declaration.unwrap_or_default());
            check_declaration(&declaration)
                .map_err(|fault| format!("module `{module}`: {fault}"))?;
            let entry = &self.registry[id];
            if !entry.required && !entry.fed && entry.joined.is_some() {
                self.refuse(id, "the recording has a module of that name. Give it another.");
            }
            let entry = &mut self.registry[id];
            if entry.required && entry.expected {
                entry.fed = true;
            } else if entry.joined.is_none() {
                members.push((id, declaration));
            }
        }
        Ok(members)
    }

    fn check_input_files(&self, recorded: &membership::Joined) -> Result<(), String> {
        let module = &recorded.module;
        let instance =
            self.registry.find(module).and_then(|id| self.registry[id].instance.as_ref());
        let now = instance.and_then(|instance| instance.applying.as_ref());
        let files = now.into_iter().zip(&recorded.declaration);
        let mut files = files.flat_map(|(now, then)| now.input_files.iter().zip(&then.input_files));
        let Some((file, _)) = files.find(|(now, then)| now.hash != then.hash) else {
            return Ok(());
        };
        let change = format!("{:?}, an input file of module `{module}`, has changed", file.path);
        if self.is_restoring() {
            return Err(format!("{change} since the run was saved. Put back the one that it had."));
        }
        tracing::warn!(module, "{change} since the recording was made");
        Ok(())
    }

    pub(super) fn starts_from_a_checkpoint(&mut self) -> bool {
        let next = self.playback.as_mut().and_then(|playback| playback.script.peek());
        matches!(next, Some(entry::Kind::Schedule(_)))
    }

    /// Takes the next action between steps, and says whether there was one.
    pub(super) fn follow_script(&mut self) -> Result<bool, String> {
        let ending = self.verdict.clone().or_else(|| self.reached_while_playing());
        let ending = ending.filter(|_| !self.has_requests());
        let Some(playback) = &mut self.playback else { return Ok(false) };
        if playback.is_starved(self.now) {
            self.wake = Some(self.now + READ_AGAIN);
            return Ok(false);
        }
        let next_root = match playback.script.peek() {
            Some(entry::Kind::Firing(firing)) => Some(self.plan.sequence(&firing.root)),
            _ => None,
        };
        // A run that ends commits no more uploads.
        let comes_first = |next: &entry::Kind| match next {
            entry::Kind::Firing(_) => false,
            entry::Kind::Uploads(_) => ending.is_none(),
            _ => true,
        };
        if let Some(entry) = playback.script.next_if(comes_first) {
            return self.enact(entry).map(|()| true);
        }
        if let Some(ending) = ending {
            if self.is_restoring() && self.has_outcome {
                tracing::warn!(
                    "the recorded run had come to its end, so nothing is left to do or to fork"
                );
            }
            self.end(ending);
            return Ok(false);
        }
        let Some(sequence) = next_root else { return self.finish_script().map(|()| true) };
        if self.save_if_due(false) || self.serve_request() {
            return Ok(true);
        }
        let is_step = sequence.is_some_and(|sequence| self.plan.sequences[sequence].is_step());
        if !is_step || self.timetable.next_time_ns().is_none() {
            self.skip_recorded_firing();
            return Ok(true);
        }
        Ok(self.step_is_due() && self.take_step())
    }

    /// A restored run's limits apply once it is live, so that nothing that it did is cut off.
    fn reached_while_playing(&self) -> Option<Ending> {
        self.reached(self.settings.limits).filter(|_| !self.is_restoring())
    }

    fn enact(&mut self, entry: entry::Kind) -> Result<(), String> {
        use entry::Kind;
        if matches!(entry, Kind::Schedule(_) | Kind::Block(_) | Kind::Mark(_) | Kind::Restored(_)) {
            self.note(|_| entry.clone());
        }
        match entry {
            Kind::Membership(change) => {
                let members = self.recorded_members(change)?;
                self.replan(members)?;
            }
            Kind::Uploads(uploads) => {
                // Those that waited at the last mark are among these.
                self.playback.iter_mut().for_each(|playback| playback.last_mark.waiting.clear());
                let writes = uploads.writes.into_iter().map(|write| self.memory.by_id(write));
                self.write_between_steps(writes.collect::<Result<_, _>>()?);
            }
            Kind::Schedule(schedule) => {
                self.playback.iter_mut().for_each(|playback| playback.awaits_states = true);
                self.restore_schedule(schedule)?;
            }
            Kind::Block(block) => self.restore_block(block)?,
            Kind::Mark(mark) => self.reach_mark(mark)?,
            Kind::Restored(restored) => {
                self.settings.seed = restored.seed;
                self.fire_built_in(RESTORE);
            }
            Kind::End(end) => self.reach_recorded_end(end),
            Kind::Start(_) | Kind::Firing(_) => {}
        }
        Ok(())
    }

    fn reach_recorded_end(&mut self, End { outcome, digest, failed }: End) {
        if !digest.is_empty() && digest != self.digest() {
            let what = format!("the run ended with another digest than the recorded {digest}");
            self.differ(Difference::at(self.steps_done, what));
        }
        let outcome =
            if failed { format!("the recorded run failed here: {outcome}") } else { outcome };
        let ending = self.verdict.clone().unwrap_or(Ending::Completed(outcome));
        self.end(ending);
    }

    fn finish_script(&mut self) -> Result<(), String> {
        match self.playback.as_ref().map(|playback| playback.purpose) {
            Some(Purpose::Restore { fork, inherited }) => return self.go_live(fork, inherited),
            _ => self.end(Ending::Completed("replayed as far as the recording is whole".into())),
        }
        Ok(())
    }

    fn differ(&mut self, difference: Difference) {
        let Some(playback) = self.playback.as_ref().filter(|_| self.difference.is_none()) else {
            return;
        };
        match playback.purpose {
            Purpose::Replay { verify: false } => {}
            Purpose::Replay { verify: true } => {
                self.verdict = Some(Ending::Completed("stopped at the first difference".into()));
            }
            Purpose::Restore { .. } => {
                self.verdict = Some(Ending::Failed(format!(
                    "the run cannot be restored, since it does not repeat its recording: \
                     {difference}. Restore it with the same modules and parameters."
                )));
            }
        }
        self.difference = Some(difference);
    }
}
