//! Bringing a new instance to where the run is.

use std::mem;

use fuss_proto::Payload;
use fuss_proto::kernel::{AchievePhase, Change, to_module};

use super::{Kernel, Stage};
use crate::memory::Reader;
use crate::order::{LOAD, Place};
use crate::registry::{Debt, Joined, ModuleId};
use crate::trail::Trail;

impl Kernel {
    /// A required module's new instance has declared the same as the last.
    pub(super) fn recover(&mut self, module: ModuleId) -> Result<(), String> {
        let entry = &self.registry[module];
        if entry.fed {
            return Ok(());
        }
        let must_load = entry.joined.as_ref().is_none_or(|j| j.trail.is_none() || j.catches_up());
        self.bring_up(module);
        if must_load {
            match self.has_missed_setup(module) {
                Some(missed) => {
                    self.registry[module].instance.iter_mut().for_each(|i| i.must_load = missed)
                }
                None if self.is_about_to_load(module) => {}
                None => self.load(module),
            }
        }
        self.call(module)
    }

    /// Sees to it that an instance that knows nothing gets all that the module has read.
    pub(super) fn bring_up(&mut self, module: ModuleId) {
        let entry = &mut self.registry[module];
        let Some(joined) = &mut entry.joined else { return };
        let Some(trail) = &mut joined.trail else { return self.subscribe(module) };
        let Some(instance) = entry.instance.as_mut().filter(|instance| instance.declared) else {
            return;
        };
        let mut again = None;
        if joined.declaration.catches_up {
            // An edge first loads, and is then called anew.
            let unread = trail.take_open().into_iter().flat_map(|call| call.changes);
            joined.removals.extend(unread.filter(|change| change.payload.is_none()));
        } else if entry.awaited.is_some_and(|awaited| awaited.called) {
            again = trail.take_open();
        }
        trail.close();
        if let Some(call) = &again {
            instance.owes = Some(Debt { phase: call.phase, since: self.now, overdue: false });
            trail.open(call.clone());
        }
        let calls = trail.calls_to_repeat().chain(again).map(to_module::Kind::AchievePhase);
        self.outbox.extend(calls.map(|call| (instance.id, call)));
        // What an edge writes when it repeats a call need not be what was committed.
        if joined.catches_up() {
            self.resend_all(module);
        }
    }

    /// While the setup runs: whether an earlier instance has done some of the module's part in it.
    /// If so, the new one loads when the setup is over. If not, it is as good as the first.
    fn has_missed_setup(&self, module: ModuleId) -> Option<bool> {
        let Stage::Firing(firing) = &self.stage else { return None };
        let setup =
            Some(&self.plan.sequences[firing.sequence]).filter(|s| s.trigger == Place::Setup)?;
        let is_done_with_this = firing.began.is_some() && self.registry[module].awaited.is_none();
        let done = setup.phases.iter().take(firing.position + usize::from(is_done_with_this));
        Some(done.flat_map(|phase| &phase.members).any(|member| member.module == module))
    }

    pub(super) fn load_those_who_missed_setup(&mut self) {
        for module in self.registry.those(|e| e.instance.as_ref().is_some_and(|i| i.must_load)) {
            self.load(module);
        }
    }

    /// Calls the instance to the load phase, if it has joined that. The next step waits for it.
    pub(super) fn load(&mut self, module: ModuleId) {
        let entry = &mut self.registry[module];
        let Some(joined) = entry.joined.as_ref().filter(|_| !entry.fed) else { return };
        let Some(instance) = entry.instance.as_mut().filter(|instance| instance.declared) else {
            return;
        };
        let Some(phase) = joined.phase_named(LOAD) else { return instance.must_load = false };
        self.stragglers.insert(module, self.now);
        instance.must_load = instance.owes.is_some();
        if instance.must_load {
            return;
        }
        instance.owes = Some(Debt { phase, since: self.now, overdue: false });
        let (id, state) = (instance.id, joined.state_to_load.clone());
        let mut call = AchievePhase { state, ..self.compose_call(module, phase) };
        if let Some(joined) = self.registry[module].joined.as_mut().filter(|j| j.catches_up()) {
            call.changes.splice(..0, mem::take(&mut joined.removals));
            joined.trail.iter_mut().for_each(|trail| trail.open(call.clone()));
        }
        self.outbox.push((id, to_module::Kind::AchievePhase(call)));
    }

    /// The instance has given an answer that no phase was waiting for, and is free again.
    pub(super) fn call_again(&mut self, module: ModuleId, has_loaded: bool) -> Result<(), String> {
        let entry = &mut self.registry[module];
        if entry.instance.as_ref().is_some_and(|instance| instance.must_load) {
            self.load(module);
        } else if has_loaded {
            entry.joined.iter_mut().for_each(|joined| joined.state_to_load = None);
            self.stragglers.remove(&module);
        }
        self.call(module)
    }

    pub(super) fn is_loading(&self, module: ModuleId) -> bool {
        let entry = &self.registry[module];
        let Some(instance) = &entry.instance else { return false };
        let load = entry.joined.as_ref().and_then(|joined| joined.phase_named(LOAD));
        instance.must_load || instance.owes.is_some_and(|debt| Some(debt.phase) == load)
    }

    pub(super) fn is_anyone_loading(&self) -> bool {
        self.stragglers.keys().any(|&module| self.is_loading(module))
    }

    /// Starts a new trail. Its calls must bring all that the module reads, seen before or not.
    pub(super) fn restart_trail(&mut self, module: ModuleId, state: Option<Payload>) {
        let joined = self.registry[module].joined.as_ref().filter(|joined| joined.trail.is_some());
        let Some((joined, phase)) = joined.and_then(|j| Some((j, j.phase_named(LOAD)?))) else {
            return;
        };
        let reads = joined.membership(phase).into_iter().flat_map(|join| &join.reads);
        let changes = reads.flat_map(|&block| {
            let keys = &joined.declaration.blocks[block as usize].keys;
            let rows = self.memory.rows(joined.block(block)).into_iter();
            let rows = rows.filter(move |row| keys.is_empty() || keys.contains(&row.key));
            rows.map(move |row| Change { block, key: row.key, payload: row.payload })
        });
        let state = Some(state.unwrap_or_default());
        let load = AchievePhase { state, changes: changes.collect(), ..self.bare_call(phase) };
        let Some(joined) = &mut self.registry[module].joined else { return };
        joined.trail = Some(Trail::starting_from(load));
        self.resend_all(module);
    }

    fn resend_all(&mut self, module: ModuleId) {
        let Some(joined) = &self.registry[module].joined else { return };
        for slot in joined.read_slots() {
            self.memory.resend(joined.block(slot), Reader { module, slot });
        }
    }

    /// Starting it from its beginning would give a wrong result with no sign of that.
    pub(super) fn fail_if_irreplaceable(&mut self, module: ModuleId) {
        let entry = &self.registry[module];
        let is_kept = |j: &Joined| entry.fed || j.trail.is_some() || j.state_to_load.is_some();
        let Some(joined) = entry.joined.as_ref().filter(|joined| !is_kept(joined)) else { return };
        let advice = match (joined.declaration.private_state, joined.saves()) {
            (false, _) => return,
            (_, true) => "An edge cannot repeat what it did, so go on with --restore.",
            (_, false) => "To survive this, the module must save and load that state.",
        };
        self.fail_if_running(format!(
            "module `{}` was lost at step {}, and its private state with it. {advice}",
            entry.name, self.steps_done
        ));
    }
}
