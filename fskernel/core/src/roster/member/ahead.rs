//! An answer that comes with the release of a hold, before its phase.

use fuss_proto::kernel::Achieved;
use fuss_proto::{LOAD, SAVE};

use super::{Member, Moment, Part};
use crate::error::Breach;

impl Member {
    /// It has passed [`Self::check_answer`].
    pub fn answer_ahead(&mut self, mut ahead: Achieved, moment: Moment) -> Result<(), Breach> {
        if ahead.hold.is_some() {
            return Err(Breach::HeldAhead);
        }
        let Some((instance, part)) = self.at_work() else { return Ok(()) };
        if [SAVE, LOAD].iter().any(|name| part.binding.phase_named(name) == Some(ahead.phase)) {
            return Err(Breach::SavedAhead);
        }
        if !instance.has_answered_ahead {
            part.add_earlier_answer(&mut ahead);
        } else if let Some(fewer) = instance.phases_missed.checked_sub(1) {
            instance.phases_missed = fewer;
            part.add_earlier_answer(&mut ahead);
        }
        instance.has_answered_ahead = true;
        if let Some(log) = part.call_log.as_mut().filter(|_| part.binding.catches_up()) {
            log.push(moment.call(ahead.phase, Vec::new()));
        }
        part.ahead.replace(ahead).map_or(Ok(()), |_| Err(Breach::AheadTwice))
    }

    pub fn take_answer_ahead(&mut self, phase: u32) -> Option<Achieved> {
        let ahead = self.part.as_mut()?.ahead.take_if(|ahead| ahead.phase == phase)?;
        self.instance.iter_mut().for_each(|instance| instance.has_answered_ahead = false);
        Some(ahead)
    }
}

impl Part {
    /// An answer ahead crosses the phase's call when a hold's deadline has just passed, or is left
    /// by an instance that was lost. It then joins the later answer, so that its writes are neither
    /// lost nor a step late. Says whether there was one.
    pub(super) fn add_earlier_answer(&mut self, answer: &mut Achieved) -> bool {
        let Some(ahead) = self.ahead.take_if(|ahead| ahead.phase == answer.phase) else {
            return false;
        };
        answer.changes.splice(..0, ahead.changes);
        answer.outcome = ahead.outcome.or(answer.outcome.take());
        answer.wake_at_ns = answer.wake_at_ns.or(ahead.wake_at_ns);
        true
    }
}
