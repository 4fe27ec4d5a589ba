//! A recording or a checkpoint that decides what happens, and where the run first parts from it.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::mem;
use std::time::Duration;

use fuss_proto::recording::{Answer, End, Mark, entry};

use crate::difference::Difference;
use crate::error::PlaybackError;
use crate::lifecycle::Ending;
use crate::module_id::ModuleId;
use crate::settings::Limits;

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

#[derive(Default)]
pub struct Playback {
    /// `None` in a run that goes on by itself.
    script: Option<(Peekable<Script>, Purpose)>,
    /// What the recording has of the firing under way, if it has that.
    cued: Option<Cued>,
    last_mark: Mark,
    /// Shared memory has come from a checkpoint, and private state has yet to.
    awaits_states: bool,
    /// Since when the script's next entries have not been ready.
    starved_since: Option<Duration>,
    /// Set during the restore phase: the inputs that will then load.
    resuming: Option<Vec<ModuleId>>,
    difference: Option<Difference>,
}

struct Cued {
    /// Those that have yet to be matched, by phase and module.
    answers: BTreeMap<String, BTreeMap<String, Answer>>,
    /// The phase in which the recorded run was ended.
    unfinished_at: Option<String>,
}

impl Playback {
    pub fn new(script: Script, purpose: Purpose) -> Result<Self, PlaybackError> {
        let mut playback = Self { script: Some((script.peekable(), purpose)), ..Self::default() };
        match playback.restores() && playback.peek().is_none() {
            true => Err(PlaybackError::NeverSetUp),
            false => Ok(playback),
        }
    }

    /// `None` unless a script is being followed.
    pub fn purpose(&self) -> Option<Purpose> {
        self.script.as_ref().map(|&(_, purpose)| purpose)
    }

    pub fn is_playing(&self) -> bool {
        self.script.is_some()
    }

    /// Whether a script is being followed so as to go on from its end.
    pub fn restores(&self) -> bool {
        matches!(self.purpose(), Some(Purpose::Restore { .. }))
    }

    /// The same, and then until the inputs have been given their state.
    pub fn is_restoring(&self) -> bool {
        self.restores() || self.resuming.is_some()
    }

    pub fn peek(&mut self) -> Option<&entry::Kind> {
        self.script.as_mut()?.0.peek()
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(&entry::Kind) -> bool) -> Option<entry::Kind> {
        self.script.as_mut()?.0.next_if(wanted)
    }

    /// Whether taking the next action would wait for the file. One takes at most two entries: a
    /// firing, and the end that may follow it.
    pub fn is_starved(&mut self, now: Duration) -> bool {
        let ready = self.script.as_ref().map(|(script, _)| script.size_hint());
        let is_starved = matches!(ready, Some((..2, None)));
        self.starved_since = is_starved.then(|| self.starved_since.unwrap_or(now));
        is_starved
    }

    pub fn starved_since(&self) -> Option<Duration> {
        self.starved_since
    }

    /// Takes the recording's next firing, if it is the one that is about to run.
    pub fn cue(&mut self, root: &str, step: u64) -> Option<Difference> {
        let is_it = |next: &_| matches!(next, entry::Kind::Firing(firing) if firing.root == root);
        let Some(entry::Kind::Firing(firing)) = self.next_if(is_it) else {
            let what = || format!("phase `{root}` ran, which did not run there before");
            let has_another = matches!(self.peek(), Some(entry::Kind::Firing(_)));
            return has_another.then(|| Difference::at(step, what()));
        };
        let mut answers = BTreeMap::<_, BTreeMap<_, _>>::new();
        for answer in firing.answers {
            answers.entry(answer.phase.clone()).or_default().insert(answer.module.clone(), answer);
        }
        self.cued = Some(Cued { answers, unfinished_at: firing.unfinished_at });
        None
    }

    /// Passes over the recording's next firing, which the run cannot have.
    pub fn skip_firing(&mut self, step: u64) -> Option<Difference> {
        let entry::Kind::Firing(firing) = self.next_if(|_| true)? else { return None };
        Some(Difference::at(step, format!("phase `{}` did not run, as it did before", firing.root)))
    }

    /// What the recording has of the module in this phase of the firing under way.
    pub fn recorded(&self, phase: &str, module: &str) -> Option<&Answer> {
        self.cued.as_ref()?.answers.get(phase)?.get(module)
    }

    /// The recorded run's end, if that came in this phase of the firing under way.
    pub fn take_end_in(&mut self, phase: &str) -> Option<End> {
        self.cued.as_ref().filter(|cued| cued.unfinished_at.as_deref() == Some(phase))?;
        match self.next_if(|_| true) {
            Some(entry::Kind::End(end)) => Some(end),
            _ => Some(End::default()),
        }
    }

    /// A loop commits its answers to several phases at once, so those of a module that `is_in_loop`
    /// are not missed before the firing is over.
    pub fn compare_phase(
        &mut self,
        phase: &str,
        replayed: &[Answer],
        is_in_loop: impl Fn(&str) -> bool,
        step: u64,
    ) -> Option<Difference> {
        let cued = &mut self.cued.as_mut()?.answers;
        let mut pairs = Vec::from_iter(replayed.iter().map(|answer| {
            let recorded = cued.get_mut(&answer.phase).and_then(|it| it.remove(&answer.module));
            (recorded, Some(answer))
        }));
        let missed =
            cued.get_mut(phase).map(|it| it.extract_if(.., |module, _| !is_in_loop(module)));
        pairs.extend(missed.into_iter().flatten().map(|(_, recorded)| (Some(recorded), None)));
        pairs.retain(|(recorded, replayed)| {
            self.difference.is_none() && recorded.as_ref() != *replayed
        });
        let differences =
            pairs.iter().flat_map(|(then, now)| Difference::between(step, then.as_ref(), *now));
        differences.min_by(|a, b| a.module.cmp(&b.module))
    }

    /// Answers that are left belong to phases that the replay does not have.
    pub fn finish_firing(&mut self, step: u64) -> Option<Difference> {
        let cued = self.cued.take()?;
        let mut left = cued.answers.values().flat_map(|of_phase| of_phase.values());
        left.find_map(|answer| Difference::between(step, Some(answer), None))
    }

    /// Keeps the first. Returns how the run must end for it, if it must.
    pub fn note_difference(&mut self, difference: Difference) -> Option<Ending> {
        let purpose = self.purpose().filter(|_| self.difference.is_none())?;
        let difference = self.difference.insert(difference);
        match purpose {
            Purpose::Replay { verify } => {
                verify.then(|| Ending::Completed("stopped at the first difference".into()))
            }
            Purpose::Restore { .. } => {
                Some(Ending::Failed(PlaybackError::NotRepeated(difference.to_string()).to_string()))
            }
        }
    }

    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }

    /// A checkpoint's memory is being read, and its mark will bring the modules' states.
    pub fn await_states(&mut self) {
        self.awaits_states = true;
    }

    /// Says whether it is a checkpoint's.
    pub fn pass_mark(&mut self, mark: Mark) -> bool {
        self.last_mark = mark;
        mem::take(&mut self.awaits_states)
    }

    /// The uploads that waited at the last mark have been committed.
    pub fn pass_uploads(&mut self) {
        self.last_mark.waiting.clear();
    }

    /// Lets go of the script, and returns its last mark.
    pub fn stop(&mut self) -> Result<Mark, PlaybackError> {
        (self.script, self.cued, self.starved_since) = (None, None, None);
        if self.awaits_states {
            Err(PlaybackError::NoStates)
        } else {
            Ok(mem::take(&mut self.last_mark))
        }
    }

    /// These are to load once the restore phase is over.
    pub fn resume(&mut self, inputs: Vec<ModuleId>) {
        self.resuming = Some(inputs);
    }

    pub fn is_about_to_load(&self, module: ModuleId) -> bool {
        self.resuming.as_ref().is_some_and(|inputs| inputs.contains(&module))
    }

    /// Returns those that are to load now.
    pub fn finish_resuming(&mut self) -> Vec<ModuleId> {
        self.resuming.take().unwrap_or_default()
    }
}
