//! A module's new instance: having it catch up and load, before the run goes on with it.

use super::Kernel;
use crate::error::Result;
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::roster::Member;

impl Kernel {
    /// A required module's new instance has declared the same as the last.
    pub(super) fn recover(&mut self, module: ModuleId) -> Result {
        if self.roster[module].is_replayed() {
            return Ok(());
        }
        self.repeat_calls(module);
        if self.roster[module].must_load_anew() && !self.playback.is_about_to_load(module) {
            if !self.firing.is_of(&Place::Setup) {
                self.load(module);
            } else if self.firing.has_passed(module) {
                // An earlier instance has done some of the setup. If not, this is as good as it.
                self.roster[module].put_off_loading();
            }
        }
        self.call(module)
    }

    pub(super) fn repeat_calls(&mut self, module: ModuleId) {
        let was_called = self.firing.awaited(module).is_some_and(|awaited| awaited.was_called);
        let (member, context) = self.member(module);
        member.repeat_calls(was_called, context);
    }

    pub(super) fn load_those_who_missed_setup(&mut self) {
        self.roster.those(Member::must_load).into_iter().for_each(|module| self.load(module));
    }

    /// Calls the instance to the load phase, if it has joined that. The next step waits for it.
    pub(super) fn load(&mut self, module: ModuleId) {
        let (member, context) = self.member(module);
        if member.load(context) {
            self.gate.wait_for(module, self.now);
        }
    }

    /// The instance has given an answer that no phase was waiting for, and is free again.
    pub(super) fn call_again(&mut self, module: ModuleId, has_loaded: bool) -> Result {
        if self.roster[module].must_load() {
            self.load(module);
        } else if has_loaded {
            self.roster[module].note_loaded();
            self.gate.stop_waiting_for(module);
        }
        self.call(module)
    }

    pub(super) fn is_anyone_loading(&self) -> bool {
        self.gate.lagging().any(|module| self.roster[module].is_loading())
    }

    pub(super) fn fail_if_irreplaceable(&mut self, module: ModuleId) {
        if let Some(error) = self.roster[module].irreplaceable(self.agenda.steps_done()) {
            self.fail_if_running(error.to_string());
        }
    }
}
