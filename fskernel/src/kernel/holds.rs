//! A module keeping the next step from starting, and the answer ahead that its release may bring.

use std::time::Duration;

use fuss_proto::kernel::{self as proto, Achieved};

use super::Kernel;
use crate::contract::one_line;
use crate::order::{LOAD, SAVE};
use crate::registry::{Joined, ModuleId};

pub(super) struct Hold {
    pub(super) since: Duration,
    pub(super) until: Option<Duration>,
    pub(super) reason: String,
}

impl Kernel {
    /// What a hold was for is in the recording already, so a replay has none.
    pub(super) fn hold(&mut self, module: ModuleId, hold: Option<proto::Hold>) {
        if let Some(hold) = hold.filter(|_| self.playback.is_none()) {
            let until = hold.deadline_ns.map(|ns| self.now + Duration::from_nanos(ns));
            self.holds
                .insert(module, Hold { since: self.now, until, reason: one_line(&hold.reason) });
        }
    }

    pub(super) fn release(
        &mut self,
        module: ModuleId,
        ahead: Option<Achieved>,
    ) -> Result<(), String> {
        self.holds.remove(&module);
        let Some(mut ahead) = ahead else { return Ok(()) };
        self.check_answer(module, &ahead)?;
        if ahead.hold.is_some() {
            return Err("it took a hold in an answer ahead. Take it in a later phase.".into());
        }
        let (call, entry) = (self.bare_call(ahead.phase), &mut self.registry[module]);
        let Some((instance, joined)) = entry.instance.as_mut().zip(entry.joined.as_mut()) else {
            return Ok(());
        };
        if [SAVE, LOAD].iter().any(|name| joined.phase_named(name) == Some(ahead.phase)) {
            return Err("it answered ahead to save or load. Wait for the call.".into());
        }
        if !instance.has_answered_ahead {
            joined.add_earlier_answer(&mut ahead);
        } else if let Some(fewer) = instance.phases_missed.checked_sub(1) {
            instance.phases_missed = fewer;
            joined.add_earlier_answer(&mut ahead);
        }
        instance.has_answered_ahead = true;
        if let Some(trail) = joined.trail.as_mut().filter(|_| joined.declaration.catches_up) {
            trail.push(call);
        }
        match joined.ahead.replace(ahead) {
            Some(_) => Err("it answered ahead twice before the phase came".into()),
            None => Ok(()),
        }
    }
}

impl Joined {
    /// An answer ahead crosses the phase's call when a hold's deadline has just passed, or is left
    /// by an instance that was lost. It then joins the later answer, so that its writes are neither
    /// lost nor a step late. Says whether there was one.
    pub(super) fn add_earlier_answer(&mut self, answer: &mut Achieved) -> bool {
        let Some(ahead) = self.ahead.take_if(|ahead| ahead.phase == answer.phase) else {
            return false;
        };
        answer.changes.splice(..0, ahead.changes);
        answer.outcome = ahead.outcome.or(answer.outcome.take());
        true
    }
}
