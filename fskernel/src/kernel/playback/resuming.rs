//! From the end of a script to a run that goes on by itself.

use std::mem;

use fuss_proto::recording::{Mark, Restored, entry};

use super::Playback;
use crate::kernel::{Kernel, Limits, Output};
use crate::order::RESTORE;
use crate::registry::{Joined, ModuleId};
use crate::trail::Trail;

impl Kernel {
    /// From its start until the inputs have been given their state.
    pub fn is_restoring(&self) -> bool {
        self.resuming.is_some()
            || self.playback.as_ref().is_some_and(|playback| playback.restores())
    }

    /// Whether the module will be called to load once the restore phase is over.
    pub(in crate::kernel) fn is_about_to_load(&self, module: ModuleId) -> bool {
        self.resuming.as_ref().is_some_and(|inputs| inputs.contains(&module))
    }

    pub(super) fn reach_mark(&mut self, mark: Mark) -> Result<(), String> {
        let Some(playback) = &mut self.playback else { return Ok(()) };
        let (is_of_checkpoint, restores) =
            (mem::take(&mut playback.awaits_states), playback.restores());
        self.losses.restore(&mark.lost_input);
        if is_of_checkpoint {
            for module in self.registry.those(|entry| !entry.fed && entry.joined.is_some()) {
                self.take_from(&mark, module)?;
                self.check_state_to_load(module)?;
                self.load(module);
            }
        }
        if restores {
            for module in self.registry.those(|entry| entry.fed && entry.joined.is_some()) {
                self.take_from(&mark, module)?;
            }
            self.outputs.extend(is_of_checkpoint.then(|| Output::Loaded(mark.logs.clone())));
        }
        self.playback.iter_mut().for_each(|playback| playback.last_mark = mark.clone());
        Ok(())
    }

    /// Takes what the mark has of the module.
    fn take_from(&mut self, mark: &Mark, module: ModuleId) -> Result<(), String> {
        let saved = mark.modules.iter().find(|saved| saved.name == self.registry[module].name);
        let saved = saved.cloned().unwrap_or_default();
        let ahead = saved.ahead.map(|ahead| self.as_achieved(module, &ahead)).transpose()?;
        self.restart_trail(module, saved.state.clone());
        if let Some(joined) = &mut self.registry[module].joined {
            (joined.ahead, joined.state_to_load) = (ahead, saved.state);
        }
        Ok(())
    }

    fn check_state_to_load(&self, module: ModuleId) -> Result<(), String> {
        let entry = &self.registry[module];
        let lacks_state = |joined: &Joined| {
            (joined.declaration.private_state || joined.trail.is_some())
                && joined.state_to_load.is_none()
        };
        if entry.joined.as_ref().is_some_and(lacks_state) {
            return Err(format!(
                "module `{}` has private state, and the file has none of it to go on from.",
                entry.name
            ));
        }
        Ok(())
    }

    pub(super) fn go_live(
        &mut self,
        fork: Option<u64>,
        inherited: Option<Limits>,
    ) -> Result<(), String> {
        let Some(Playback { last_mark: mark, awaits_states, .. }) = self.playback.take() else {
            return Ok(());
        };
        if awaits_states {
            return Err("the checkpoint is not whole: it ends before the modules' states".into());
        }
        let mut inputs = Vec::new();
        for module in self.registry.those(|entry| entry.fed) {
            match self.hand_over(module, &mark) {
                Ok(stays) => inputs.extend(stays.then_some(module)),
                Err(error) => self.fail(module, error),
            }
        }
        if self.ending().is_some() {
            return Ok(());
        }
        inputs.extend(self.registry.those(|entry| entry.is_applying()));
        self.resuming = Some(inputs);
        self.replan(Vec::new())?;
        let waiting = mark.waiting.into_iter().map(|write| self.memory.by_id(write));
        self.accept(waiting.collect::<Result<_, _>>()?)?;
        let inherited = inherited.filter(|&limits| self.reached(limits).is_none());
        self.settings.limits = inherited.unwrap_or(self.settings.limits);
        self.settings.seed = fork.unwrap_or(self.settings.seed);
        self.pacer.restart();
        let (step, seed) = (self.steps_done, self.settings.seed);
        tracing::info!(step, "restored at step {step}, going on with seed {seed}");
        if self.reached(self.settings.limits).is_some() {
            tracing::warn!("the run was already at or past its limit, so it does no further step");
        }
        self.note(|_| entry::Kind::Restored(Restored { seed }));
        self.fire_built_in(RESTORE);
        Ok(())
    }

    /// Passes an input's part from the recording to its instance. One that the run can do without
    /// leaves, unless the same module is there to take it. Says whether it stays.
    fn hand_over(&mut self, module: ModuleId, mark: &Mark) -> Result<bool, String> {
        let entry = &mut self.registry[module];
        let applying = entry.instance.as_ref().and_then(|instance| instance.applying.as_ref());
        if !entry.required && applying != entry.joined.as_ref().map(|joined| &joined.declaration) {
            if mark.modules.iter().any(|saved| saved.name == entry.name) {
                let module = &entry.name;
                tracing::warn!(
                    module,
                    "the run goes on without module `{module}` and the state that it had saved, \
                     so it may end otherwise"
                );
            }
            if entry.joined.as_ref().is_some_and(|joined| joined.has_written) {
                self.note_lost_input(module);
            }
            self.leave(module);
            return Ok(false);
        }
        entry.fed = false;
        entry.instance.iter_mut().for_each(|instance| instance.applying = None);
        // With nothing to catch up on, it needs only the state, which it gets when it loads.
        let trail = entry.joined.as_mut().and_then(|joined| joined.trail.as_mut());
        trail.filter(|trail| !trail.has_calls()).into_iter().for_each(|t| *t = Trail::default());
        self.check_state_to_load(module)?;
        self.bring_up(module);
        Ok(true)
    }

    /// The restore phase is over, and has set up what the inputs may need.
    pub(in crate::kernel) fn load_inputs(&mut self) {
        for module in self.resuming.take().into_iter().flatten() {
            self.load(module);
        }
    }
}
