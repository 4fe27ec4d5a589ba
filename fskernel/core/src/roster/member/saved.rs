//! A member's private state: as it is saved, and as a recording or a checkpoint brings it back.

use fuss_proto::kernel::AchievePhase;
use fuss_proto::recording::{Answer, mark};
use fuss_proto::{LOAD, Payload};

use super::{CallLog, Context, Member};
use crate::error::{PlaybackError, Result};
use crate::memory::Memory;

/// What becomes of a part that a recording has played, when the run goes on by itself.
pub enum HandOver {
    ToItsInstance,
    /// The run can do without it, and the same module is not there to take it.
    ToNobody,
}

impl Member {
    pub fn has_long_call_log(&self) -> bool {
        self.part.as_ref().and_then(|part| part.call_log.as_ref()).is_some_and(CallLog::is_long)
    }

    /// It is to save anew, so that its next instance starts from that state alone.
    pub fn expire_call_log(&mut self) {
        let part = self.part.as_mut().filter(|_| !self.is_replayed);
        part.into_iter().flat_map(|part| &mut part.call_log).for_each(CallLog::expire);
    }

    /// Starts a new log from this state. Its calls must bring all that the module reads.
    pub fn restart_call_log(&mut self, state: Option<Payload>, context: Context) {
        let Some(part) = self.part.as_mut().filter(|part| part.call_log.is_some()) else { return };
        let Some(phase) = part.binding.phase_named(LOAD) else { return };
        let load = context.moment.call(phase, part.binding.contents(phase, context.memory));
        let load = AchievePhase { state: Some(state.unwrap_or_default().into()), ..load };
        part.call_log = Some(CallLog::starting_from(load));
        part.binding.resend_all(context.memory);
    }

    /// Has it go back to this state, between a loop's rounds. A new instance does so in its turn.
    pub fn put_back(&mut self, state: Payload, context: Context) {
        let Some(part) = &mut self.part else { return };
        let Some(phase) = part.binding.phase_named(LOAD) else { return };
        let call = context.moment.call(phase, Vec::new());
        let call = AchievePhase { state: Some(state.into()), unanswered: true, ..call };
        part.call_log.iter_mut().for_each(|log| log.push(call.clone()));
        if let Some(instance) = self.instance.as_ref().filter(|instance| instance.has_declared) {
            context.outbox.call(instance.id, call);
        }
    }

    /// With this state, and the answer ahead that waits.
    pub fn as_saved(&self, state: Option<Payload>, memory: &Memory) -> mark::Module {
        let ahead = self.part.as_ref().and_then(|part| {
            let ahead = part.ahead.as_ref()?;
            let phase = part.binding.phase(ahead.phase)?.phase.clone();
            Some(Answer { phase, ..part.binding.record_whole(ahead, memory) })
        });
        mark::Module { name: self.name.clone(), state, ahead }
    }

    /// The reverse of [`Self::as_saved`], from among all that were saved together.
    pub fn restore(&mut self, all: &[mark::Module], context: Context) -> Result {
        let saved = all.iter().find(|saved| saved.name == self.name).cloned().unwrap_or_default();
        let Some(part) = &mut self.part else { return Ok(()) };
        let ahead = saved.ahead.map(|ahead| part.binding.read_recorded(&ahead, context.memory));
        (part.ahead, part.state_to_load) = (ahead.transpose()?, saved.state.clone());
        self.restart_call_log(saved.state, context);
        Ok(())
    }

    pub fn check_state_to_load(&self) -> Result<(), PlaybackError> {
        let lacks_state = self.part.as_ref().is_some_and(|part| {
            (part.binding.declaration().private_state || part.call_log.is_some())
                && part.state_to_load.is_none()
        });
        if lacks_state { Err(PlaybackError::NoState(self.name.clone())) } else { Ok(()) }
    }

    /// A recording answers this phase. The member reads as the module would have, so that channels
    /// do not fill. While a run `is_restored`, the call is kept for the instance that will take
    /// over, unless its state has answered it ahead.
    pub fn pass_replayed_call(&mut self, phase: u32, is_restored: bool, context: Context) {
        let Some(part) = &mut self.part else { return };
        let call = context.moment.call(phase, part.binding.changes(phase, context.memory));
        part.binding.finish_reading(phase, context.memory);
        if is_restored
            && part.ahead.take_if(|ahead| ahead.phase == phase).is_none()
            && let Some(log) = &mut part.call_log
        {
            log.push(call);
        }
    }

    /// The recording that has played its part is over.
    pub fn hand_over(&mut self) -> HandOver {
        if !self.is_required && self.application() != self.binding().map(|it| it.declaration()) {
            return HandOver::ToNobody;
        }
        self.is_replayed = false;
        self.instance.iter_mut().for_each(|instance| instance.application = None);
        // With nothing to catch up on, it needs only the state, which it gets when it loads.
        let logs = self.part.iter_mut().flat_map(|part| &mut part.call_log);
        logs.filter(|log| !log.has_calls()).for_each(|log| *log = CallLog::default());
        HandOver::ToItsInstance
    }
}
