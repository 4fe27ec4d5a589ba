//! From the end of a script to a run that goes on by itself.

use std::mem;

use fuss_proto::recording::{Mark, Restored, entry, mark};

use crate::kernel::{Kernel, Limits};
use crate::order::RESTORE;
use crate::registry::{Joined, ModuleId};

impl Kernel {
    /// From its start until the inputs have been given their state.
    pub(in crate::kernel) fn is_restoring(&self) -> bool {
        self.resuming.is_some()
            || self.playback.as_ref().is_some_and(|playback| playback.restores())
    }

    /// Whether the module will be called to load once the restore phase is over.
    pub(in crate::kernel) fn is_about_to_load(&self, module: ModuleId) -> bool {
        self.resuming
            .as_ref()
            .is_some_and(|inputs| inputs.iter().any(|&(input, _)| input == module))
    }

    pub(super) fn reach_mark(&mut self, mark: Mark) -> Result<(), String> {
        let Some(playback) = &mut self.playback else { return Ok(()) };
        if mem::take(&mut playback.awaits_states) {
            for module in self.registry.those(|entry| !entry.fed && entry.joined.is_some()) {
                let saved = self.saved_in(&mark, module)?;
                self.load(module, saved.state);
            }
        }
        self.playback.iter_mut().for_each(|playback| playback.last_mark = mark.clone());
        Ok(())
    }

    /// Fails if the module needs a state that is not there.
    fn saved_in(&self, mark: &Mark, module: ModuleId) -> Result<mark::Module, String> {
        let entry = &self.registry[module];
        let saved = mark.modules.iter().find(|saved| saved.name == entry.name);
        let saved = saved.cloned().unwrap_or_default();
        let is_private =
            |joined: &Joined| joined.declaration.private_state || joined.trail.is_some();
        if saved.state.is_none() && entry.joined.as_ref().is_some_and(is_private) {
            return Err(format!(
                "module `{}` has private state, and the file has none of it to go on from.",
                entry.name
            ));
        }
        Ok(saved)
    }

    pub(super) fn go_live(
        &mut self,
        fork: Option<u64>,
        inherited: Option<Limits>,
    ) -> Result<(), String> {
        let Some(mark) = self.playback.take().map(|playback| playback.last_mark) else {
            return Ok(());
        };
        let mut inputs = Vec::new();
        for module in self.registry.those(|entry| entry.fed) {
            match self.hand_over(module, &mark) {
                Ok(saved) => inputs.extend(saved.map(|saved| (module, saved.state))),
                Err(error) => self.fail(module, error),
            }
        }
        if self.ending().is_some() {
            return Ok(());
        }
        let newcomers = self.registry.those(|entry| entry.is_applying());
        inputs.extend(newcomers.into_iter().map(|module| (module, None)));
        self.resuming = Some(inputs);
        self.replan(Vec::new())?;
        let waiting = mark.waiting.into_iter().map(|write| self.memory.by_id(write));
        self.accept(waiting.collect::<Result<_, _>>()?)?;
        let inherited = inherited.filter(|&limits| self.reached(limits).is_none());
        self.settings.limits = inherited.unwrap_or(self.settings.limits);
        self.settings.seed = fork.unwrap_or(self.settings.seed);
        let (step, seed) = (self.steps_done, self.settings.seed);
        tracing::info!(step, "restored at step {step}, going on with seed {seed}");
        self.note(|_| entry::Kind::Restored(Restored { seed }));
        self.fire_built_in(RESTORE);
        Ok(())
    }

    /// Passes an input's part from the recording to its instance. One that the run can do without
    /// leaves, unless the same module is there to take it.
    fn hand_over(&mut self, module: ModuleId, mark: &Mark) -> Result<Option<mark::Module>, String> {
        let entry = &self.registry[module];
        let applying = entry.instance.as_ref().and_then(|instance| instance.applying.as_ref());
        if !entry.required && applying != entry.joined.as_ref().map(|joined| &joined.declaration) {
            self.leave(module);
            return Ok(None);
        }
        let saved = self.saved_in(mark, module)?;
        let ahead =
            saved.ahead.as_ref().map(|ahead| self.as_achieved(module, ahead)).transpose()?;
        let entry = &mut self.registry[module];
        entry.fed = false;
        entry.instance.iter_mut().for_each(|instance| instance.applying = None);
        if let Some(joined) = &mut entry.joined {
            joined.ahead = ahead;
        }
        self.subscribe(module);
        Ok(Some(saved))
    }

    /// The restore phase is over, and has set up what the inputs may need.
    pub(in crate::kernel) fn load_inputs(&mut self) {
        for (module, state) in self.resuming.take().into_iter().flatten() {
            self.load(module, state);
        }
    }
}
