//! When modules are asked for their private state, and what they have given: for a checkpoint, for
//! a mark in the recording, or to keep a call log short.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Range;
use std::time::Duration;

use fuss_proto::recording::mark;

use crate::module_id::ModuleId;
use crate::roster::{Member, Roster};
use crate::settings::Period;

/// A mark has the state of the edges, and makes the recording readable up to it.
const MARK_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Saving {
    /// How often a checkpoint is taken unasked, if at all.
    period: Option<Period>,
    has_long_call_log: bool,
    is_asked: bool,
    /// The save that is under way.
    save: Save,
    last_mark: Option<Duration>,
    /// The step and the wall time of the last periodic checkpoint.
    last_checkpoint: Option<(u64, Duration)>,
    has_saved_for_the_end: bool,
    was_cut_off: bool,
}

#[derive(Default)]
pub struct Save {
    pub reasons: Reasons,
    pub modules: BTreeMap<ModuleId, mark::Module>,
    /// Waiting uploads, by index, that a module made after it had saved. It will make them again.
    pub later_uploads: BTreeSet<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Reasons {
    pub asked: bool,
    pub periodic: bool,
    pub mark: bool,
    long_call_log: bool,
}

/// Where the run is, between two steps.
pub struct Occasion {
    pub step: u64,
    pub now: Duration,
    /// It follows no recording.
    pub is_live: bool,
    pub is_ending: bool,
    /// A module has ended it, so it could not go on from here.
    pub has_outcome: bool,
    pub is_past_mark: bool,
    pub is_anyone_loading: bool,
}

impl Saving {
    pub fn new(period: Option<Period>) -> Self {
        Self { period, ..Self::default() }
    }

    pub fn takes_checkpoints(&self) -> bool {
        self.period.is_some()
    }

    pub fn ask_for_checkpoint(&mut self) {
        self.is_asked = true;
    }

    /// Call this when the member's call log has grown.
    pub fn look_at_call_log(&mut self, member: &Member) {
        self.has_long_call_log |= member.has_long_call_log();
    }

    /// Starts a save if anything calls for one, and says whether it did.
    pub fn start_if_due(&mut self, at: &Occasion, roster: &Roster) -> bool {
        self.has_saved_for_the_end &= at.is_ending;
        if self.has_saved_for_the_end || !at.is_ending && at.is_anyone_loading {
            return false;
        }
        let reasons = Reasons {
            asked: at.is_live && !at.has_outcome && mem::take(&mut self.is_asked),
            periodic: at.is_live && self.checkpoint_is_due(at),
            mark: at.is_live && at.is_past_mark && self.mark_is_due(at, roster),
            long_call_log: mem::take(&mut self.has_long_call_log) && !at.is_ending,
        };
        if reasons == Reasons::default() {
            return false;
        }
        (self.save.reasons, self.has_saved_for_the_end) = (reasons, at.is_ending);
        true
    }

    fn mark_is_due(&self, at: &Occasion, roster: &Roster) -> bool {
        // In a restored run, an edge catches up on all that follows the last mark.
        let is_far_from_its_mark = |member: &Member| {
            member.binding().is_some_and(|it| it.catches_up()) && member.has_long_call_log()
        };
        at.is_ending
            || self.last_mark.is_none_or(|last| at.now >= last + MARK_EVERY)
            || self.has_long_call_log && roster.members().any(is_far_from_its_mark)
    }

    fn checkpoint_is_due(&mut self, at: &Occasion) -> bool {
        let Some(period) = self.period else { return false };
        let (step, time) = *self.last_checkpoint.get_or_insert((at.step, at.now));
        match period {
            _ if at.has_outcome || at.step == step => false,
            _ if at.is_ending => true,
            Period::Steps(steps) => at.step / steps > step / steps,
            Period::WallTime(period) => at.now.saturating_sub(time) >= period,
        }
    }

    /// Whether a save is under way that a file is to have.
    pub fn is_for_a_file(&self) -> bool {
        let Reasons { asked, periodic, mark, .. } = self.save.reasons;
        asked || periodic || mark
    }

    /// Whether the save that is under way wants this member's state.
    pub fn needs(&self, member: &Member) -> bool {
        let Reasons { asked, periodic, mark, .. } = self.save.reasons;
        asked || periodic || mark && member.is_input() || member.has_long_call_log()
    }

    pub fn keep(&mut self, module: ModuleId, saved: mark::Module) {
        self.save.modules.insert(module, saved);
    }

    /// The module has uploaded these of the waiting writes.
    pub fn note_upload(&mut self, module: ModuleId, indexes: Range<usize>) {
        if self.save.modules.contains_key(&module) {
            self.save.later_uploads.extend(indexes);
        }
    }

    pub fn finish(&mut self, step: u64, now: Duration) -> Save {
        if self.save.reasons.mark {
            self.last_mark = Some(now);
        }
        if self.save.reasons.periodic {
            self.last_checkpoint = Some((step, now));
        }
        mem::take(&mut self.save)
    }

    /// The run has been ended in a phase, with no chance to save.
    pub fn cut_off(&mut self) {
        self.was_cut_off = self.takes_checkpoints();
    }

    pub fn was_cut_off(&self) -> bool {
        self.was_cut_off
    }
}
