//! Bringing a new instance to where the run is.

use std::mem;

use fuss_proto::LOAD;
use fuss_proto::kernel::AchievePhase;

use super::{Context, Member, OpenCall};
use crate::error::RunError;

impl Member {
    /// Why no new instance could take its place. Starting one from its beginning would give a wrong
    /// result with no sign of that.
    pub fn irreplaceable(&self, step: u64) -> Option<RunError> {
        let part = self.part.as_ref().filter(|part| part.binding.declaration().private_state)?;
        if self.is_replayed || part.call_log.is_some() || part.state_to_load.is_some() {
            return None;
        }
        let module = self.name.clone();
        Some(match part.binding.saves() {
            true => RunError::EdgeLost { module, step },
            false => RunError::StateLost { module, step },
        })
    }

    /// Whether a new instance needs a call to load. Any other gets that among its repeated calls.
    pub fn must_load_anew(&self) -> bool {
        self.part.as_ref().is_none_or(|part| part.call_log.is_none() || part.binding.catches_up())
    }

    /// Sees to it that an instance that knows nothing gets all that the module has read.
    /// `was_called` is whether the running phase has called an earlier one, and still waits.
    pub fn repeat_calls(&mut self, was_called: bool, context: Context) {
        let Some(part) = &mut self.part else { return };
        let Some(log) = &mut part.call_log else { return part.binding.subscribe(context.memory) };
        let Some(instance) = self.instance.as_mut().filter(|instance| instance.has_declared) else {
            return;
        };
        let mut again = None;
        if part.binding.catches_up() {
            // An edge first loads, and is then called anew.
            let unread = log.take_open().into_iter().flat_map(|call| call.changes);
            part.removals.extend(unread.filter(|change| change.payload.is_none()));
        } else if was_called {
            again = log.take_open();
        }
        log.close();
        if let Some(call) = &again {
            let (phase, since) = (call.phase, context.now);
            instance.open_call = Some(OpenCall { phase, since, is_overdue: false });
            log.open(call.clone());
        }
        log.calls_to_repeat().chain(again).for_each(|call| context.outbox.call(instance.id, call));
        // What an edge writes when it repeats a call need not be what was committed.
        if part.binding.catches_up() {
            part.binding.resend_all(context.memory);
        }
    }

    /// Calls its instance to the load phase, now or as soon as it is free. Says whether it has
    /// joined that phase, and so has anything to load.
    pub fn load(&mut self, context: Context) -> bool {
        let is_replayed = self.is_replayed;
        let Some((instance, part)) = self.at_work().filter(|(i, _)| i.has_declared && !is_replayed)
        else {
            return false;
        };
        let phase = part.binding.phase_named(LOAD);
        instance.must_load = phase.is_some() && instance.open_call.is_some();
        let Some(phase) = phase.filter(|_| !instance.must_load) else { return instance.must_load };
        instance.open_call = Some(OpenCall { phase, since: context.now, is_overdue: false });
        let call = context.moment.call(phase, part.binding.changes(phase, context.memory));
        let mut call = AchievePhase { state: part.state_to_load.clone().map(Box::new), ..call };
        if part.binding.catches_up() {
            call.changes.splice(..0, mem::take(&mut part.removals));
            part.call_log.iter_mut().for_each(|log| log.open(call.clone()));
        }
        context.outbox.call(instance.id, call);
        true
    }

    /// Its instance is to load, but not yet.
    pub fn put_off_loading(&mut self) {
        self.instance.iter_mut().for_each(|instance| instance.must_load = true);
    }

    pub fn must_load(&self) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.must_load)
    }

    pub fn is_loading(&self) -> bool {
        self.must_load() || self.open_call().is_some_and(|(join, _)| join.phase == LOAD)
    }

    pub fn note_loaded(&mut self) {
        self.part.iter_mut().for_each(|part| part.state_to_load = None);
    }
}
