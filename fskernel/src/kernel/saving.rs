//! Asking modules for their private state between steps: for a checkpoint, for a mark in the
//! recording, or to keep a trail short.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Range;
use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::recording::{Answer, Mark, entry, mark};

use super::{Kernel, Output, Period, Stage};
use crate::order::{Place, SAVE};
use crate::registry::{Entry, Joined, ModuleId};
use crate::trail::Trail;

/// A mark has the state of the edges, and makes the recording readable up to it.
const MARK_EVERY: Duration = Duration::from_millis(500);

pub struct Checkpoint {
    pub step: u64,
    pub time_ns: u64,
    /// Otherwise only a tool wants it.
    pub is_periodic: bool,
    pub entries: Vec<entry::Kind>,
}

#[derive(Default)]
pub(super) struct Saving {
    pub(super) has_long_trail: bool,
    /// The run was ended in a phase, with no chance to save.
    pub(super) was_cut_off: bool,
    is_asked: bool,
    /// What the save that is under way is for.
    reasons: Reasons,
    saved: BTreeMap<ModuleId, mark::Module>,
    /// Waiting uploads, by index, that a module made after it had saved. It will make them again.
    later_uploads: BTreeSet<usize>,
    last_mark: Option<Duration>,
    /// The step and the wall time of the last periodic checkpoint.
    last_checkpoint: Option<(u64, Duration)>,
    has_saved_for_the_end: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Reasons {
    asked: bool,
    periodic: bool,
    mark: bool,
    long_trail: bool,
}

impl Saving {
    /// The module has uploaded these of the waiting writes.
    pub(super) fn note_upload(&mut self, module: ModuleId, indexes: Range<usize>) {
        if self.saved.contains_key(&module) {
            self.later_uploads.extend(indexes);
        }
    }
}

impl Kernel {
    /// A checkpoint will be among [`Kernel::outputs`] once the phases under way are over.
    pub fn ask_for_checkpoint(&mut self) -> Result<(), String> {
        if let Some(ending) = self.ending() {
            return Err(format!("the run has ended: {ending}"));
        }
        if self.playback.is_some() && !self.is_restoring() {
            return Err("a replay has no checkpoints. Use --restore on its recording.".into());
        }
        self.check_that_all_can_be_saved()?;
        self.saving.is_asked = true;
        Ok(())
    }

    /// Has every module with a trail save, so that its next instance starts from that state alone.
    pub fn expire_trails(&mut self) {
        for module in self.registry.those(|entry| !entry.fed) {
            let trail = self.registry[module].joined.as_mut().and_then(|j| j.trail.as_mut());
            self.saving.has_long_trail |= trail.map(Trail::expire).is_some();
        }
    }

    /// Whether modules are being asked for their state, and a file is to have it.
    pub fn is_saving(&self) -> bool {
        let Reasons { asked, periodic, mark, .. } = self.saving.reasons;
        (asked || periodic || mark) && self.ending().is_none()
    }

    /// Whether ending now would cost the run its last checkpoint.
    pub fn owes_a_checkpoint(&self) -> bool {
        self.settings.checkpoints.is_some() && matches!(self.stage, Stage::Firing(_))
    }

    /// Those with private state that they cannot save.
    pub fn unsavable_modules(&self) -> Vec<String> {
        let is_stuck =
            |e: &Entry| e.required && e.joined.as_ref().is_some_and(Joined::cannot_be_saved);
        let stuck = self.registry.iter().filter(|(_, entry)| is_stuck(entry));
        stuck.map(|(_, entry)| entry.name.clone()).collect()
    }

    /// A module that the run can do without is left out instead.
    pub(super) fn check_that_all_can_be_saved(&self) -> Result<(), String> {
        self.unsavable_modules().first().map_or(Ok(()), |name| {
            Err(format!(
                "there can be no checkpoint, since module `{name}` has private state that it cannot \
                 save. Let it save and load that state, or use --record and restore from that."
            ))
        })
    }

    /// Starts the save phase if anything calls for it, and says whether it did.
    pub(super) fn save_if_due(&mut self, is_ending: bool) -> bool {
        let is_live = self.playback.is_none();
        self.saving.has_saved_for_the_end &= is_ending;
        if self.saving.has_saved_for_the_end || !is_ending && self.is_anyone_loading() {
            return false;
        }
        let mark_is_due = self.saving.last_mark.is_none_or(|last| self.now >= last + MARK_EVERY)
            || self.saving.has_long_trail && self.has_an_edge_far_from_its_mark();
        let reasons = Reasons {
            asked: is_live && !self.has_outcome && mem::take(&mut self.saving.is_asked),
            periodic: is_live && self.checkpoint_is_due(is_ending),
            mark: is_live && self.journal.is_past_mark && (mark_is_due || is_ending),
            long_trail: mem::take(&mut self.saving.has_long_trail) && !is_ending,
        };
        if reasons == Reasons::default() {
            return false;
        }
        (self.saving.reasons, self.saving.has_saved_for_the_end) = (reasons, is_ending);
        self.fire_built_in(SAVE);
        true
    }

    /// In a restored run, an edge catches up on all that follows the last mark.
    fn has_an_edge_far_from_its_mark(&self) -> bool {
        let edges = self.registry.iter().flat_map(|(_, e)| &e.joined).filter(|j| j.catches_up());
        edges.flat_map(|joined| &joined.trail).any(Trail::is_long)
    }

    /// A run that has come to its own end cannot go on, so the last checkpoint is left as it is.
    fn checkpoint_is_due(&mut self, is_ending: bool) -> bool {
        let Some(period) = self.settings.checkpoints else { return false };
        let (step, time) = *self.saving.last_checkpoint.get_or_insert((self.steps_done, self.now));
        match period {
            _ if self.has_outcome || self.steps_done == step => false,
            _ if is_ending => true,
            Period::Steps(steps) => self.steps_done / steps > step / steps,
            Period::WallTime(period) => self.now.saturating_sub(time) >= period,
        }
    }

    /// Whether the save phase is running, and has no need of this member.
    pub(super) fn is_spared_from_saving(&self, module: ModuleId) -> bool {
        let Stage::Firing(firing) = &self.stage else { return false };
        let Reasons { asked, periodic, mark, .. } = self.saving.reasons;
        let entry = &self.registry[module];
        let is_wanted = |joined: &Joined| {
            mark && entry.is_input(&joined.declaration)
                || joined.trail.as_ref().is_some_and(Trail::is_long)
        };
        self.plan.sequences[firing.sequence].trigger == Place::Save
            && !(asked || periodic || entry.joined.as_ref().is_some_and(is_wanted))
    }

    /// An answer ahead that comes later is not one that this state knows of.
    pub(super) fn keep_state(&mut self, module: ModuleId, state: Option<Payload>) {
        let saved = self.as_saved(module, Some(state.clone().unwrap_or_default()));
        self.saving.saved.insert(module, saved);
        self.restart_trail(module, state);
    }

    fn as_saved(&self, module: ModuleId, state: Option<Payload>) -> mark::Module {
        let entry = &self.registry[module];
        let ahead = entry.joined.as_ref().and_then(|joined| {
            let ahead = joined.ahead.as_ref()?;
            let phase = joined.membership(ahead.phase)?.phase.clone();
            Some(Answer { phase, ..self.whole(joined, ahead) })
        });
        mark::Module { name: entry.name.clone(), state, ahead }
    }

    pub(super) fn finish_saving(&mut self) {
        let Reasons { asked, periodic, mark, .. } = mem::take(&mut self.saving.reasons);
        if mark {
            self.saving.last_mark = Some(self.now);
            // The others get their state by running again.
            self.note(|kernel| kernel.mark(|entry, joined| entry.is_input(&joined.declaration)));
        }
        if periodic {
            self.saving.last_checkpoint = Some((self.steps_done, self.now));
        }
        if asked || periodic {
            let mut entries = self.snapshot();
            entries.push(self.mark(|_, _| true));
            let (step, time_ns) = (self.steps_done, self.timetable.now_ns());
            let checkpoint = Checkpoint { step, time_ns, is_periodic: periodic, entries };
            self.outputs.push(Output::Checkpoint(checkpoint));
        }
        self.saving.saved.clear();
        self.saving.later_uploads.clear();
    }

    fn mark(&self, wanted: impl Fn(&Entry, &Joined) -> bool) -> entry::Kind {
        let modules = self.registry.those(|e| e.joined.as_ref().is_some_and(|j| wanted(e, j)));
        let saved = |module| self.saving.saved.get(&module).cloned();
        let modules =
            modules.into_iter().map(|m| saved(m).unwrap_or_else(|| self.as_saved(m, None)));
        let waiting = self.uploads.waiting.iter().enumerate();
        let waiting = waiting.filter(|(index, _)| !self.saving.later_uploads.contains(index));
        let waiting = waiting.map(|(_, write)| self.memory.by_name(write.clone()));
        entry::Kind::Mark(Mark {
            modules: modules
                .filter(|saved| saved.state.is_some() || saved.ahead.is_some())
                .collect(),
            waiting: waiting.collect(),
            lost_input: self.losses.as_recorded(),
            // Whoever writes the logs knows.
            logs: Vec::new(),
        })
    }
}
