//! Instances coming, being replaced, failing and going.

use fuss_proto::kernel::{Declaration, Failure, Register, Registered, to_module};
use uuid::Uuid;

use super::firing::Reply;
use super::{Ending, Kernel};
use crate::contract::{check_declaration, one_line};
use crate::memory::Reader;
use crate::registry::ModuleId;

impl Kernel {
    pub(super) fn register(&mut self, instance: Uuid, register: &Register) -> Result<(), String> {
        let module = self.registry.name(&register.name)?;
        if self.registry[module].instance.is_some() && self.ending().is_none() {
            let reason = format!("a new instance took over the name `{}`", register.name);
            let entry = &mut self.registry[module];
            entry.replaced_pid = entry.instance.as_ref().map(|instance| instance.pid);
            self.dismiss(module, reason);
        }
        if let Some(ending) = self.ending().cloned() {
            self.send_ending(instance, &ending);
            return Ok(());
        }
        self.registry.connect(module, instance, register);
        let spec = self.scenario.modules.get(&register.name);
        let registered = Registered {
            instance: instance.to_string(),
            kind: spec.map_or(&register.name, |spec| &spec.kind).clone(),
            parameters: spec.map_or("{}".into(), |spec| spec.parameters.to_string()),
            dates: spec.map(|spec| spec.dates.clone()).unwrap_or_default(),
        };
        self.outbox.push((instance, to_module::Kind::Registered(registered)));
        Ok(())
    }

    pub(super) fn declare(&mut self, module: ModuleId, new: Declaration) -> Result<(), String> {
        check_declaration(&new)?;
        let entry = &mut self.registry[module];
        let instance = entry.instance.as_mut().filter(|instance| !instance.declared);
        let instance = instance.ok_or("it declared itself twice")?;
        instance.declared = true;
        match entry.joined.as_ref().filter(|_| entry.required) {
            None => {
                instance.applying = Some(new);
                self.plan_is_stale = true;
                Ok(())
            }
            Some(joined) if joined.declaration == new => self.recover(module),
            Some(joined) if joined.declaration.input_files != new.input_files => {
                Err("an input file of its has changed since the run began".into())
            }
            Some(_) => Err("it declares other phases or blocks than it did before".into()),
        }
    }

    /// The instance's stream has closed.
    pub fn disconnect(&mut self, instance: Uuid) {
        let Some(module) = self.registry.module_of(instance) else { return };
        self.lose(module);
        let (name, step) = (&self.registry[module].name, self.steps_done);
        match (self.ending(), self.registry[module].required) {
            (Some(_), _) => {}
            (_, true) => tracing::warn!(
                module = name,
                step,
                "module `{name}` is lost at step {step}. The run waits for it to be started again."
            ),
            (_, false) => {
                tracing::info!(module = name, step, "module `{name}` has left at step {step}")
            }
        }
    }

    /// The launcher will not start this module again.
    pub fn give_up_on(&mut self, name: &str, reason: String) {
        if let Some(module) = self.registry.find(name).filter(|_| self.ending().is_none()) {
            self.fail(module, reason);
        }
    }

    /// The module's process has ended, which its stream may not have shown yet. Says whether a new
    /// one could take its place.
    pub fn note_exit(&mut self, name: &str) -> bool {
        let module = self.registry.find(name).filter(|&module| self.registry[module].required);
        module.inspect(|&module| self.fail_if_irreplaceable(module)).is_some()
            && self.ending().is_none()
    }

    /// Whether this process's instance was the last to be stopped in favour of another.
    pub fn was_replaced(&self, name: &str, pid: u32) -> bool {
        self.registry
            .find(name)
            .is_some_and(|module| self.registry[module].replaced_pid == Some(pid))
    }

    /// Whether an instance holds the name.
    pub fn is_taken(&self, name: &str) -> bool {
        self.registry.find(name).is_some_and(|module| self.registry[module].instance.is_some())
    }

    /// The module's process is about to be killed on purpose, and started again.
    pub fn retire(&mut self, name: &str) {
        self.registry.find(name).into_iter().for_each(|module| _ = self.lose(module));
    }

    pub fn has_joined(&self, name: &str) -> bool {
        self.registry.find(name).is_some_and(|module| self.registry[module].joined.is_some())
    }

    pub(super) fn report_failure(&mut self, module: ModuleId, failure: &Failure) {
        let entry = &self.registry[module];
        let name = &entry.name;
        // The error that ends a run is shown whole, since it may be a traceback.
        let words =
            if entry.required { failure.message.clone() } else { one_line(&failure.message) };
        let message = format!("module `{name}`: {words}");
        if failure.parameter.is_empty() {
            return self.fail(module, message);
        }
        let path =
            ["modules", name, "parameters"].into_iter().chain(failure.parameter.split(['.', '[']));
        self.fail(module, self.scenario.mistake(&path.collect::<Vec<_>>(), &message));
    }

    /// The module has broken the contract.
    pub(super) fn refuse(&mut self, module: ModuleId, fault: &str) {
        self.fail(module, format!("module `{}`: {fault}", self.registry[module].name));
    }

    /// The fault is the instance's. A recording that plays the module's part goes on doing so.
    pub(super) fn fail(&mut self, module: ModuleId, message: String) {
        let entry = &self.registry[module];
        if entry.required {
            return self.end(Ending::Failed(message));
        }
        let sentence = message.trim_end_matches('.');
        tracing::warn!(module = entry.name, "{sentence}. The run goes on without that module.");
        self.dismiss(module, message);
    }

    /// The fault is in the module's part in the run. If a recording plays that part, an instance
    /// that waits to take it over is not to blame.
    pub(super) fn expel(&mut self, module: ModuleId, message: String) {
        if self.registry[module].fed { self.leave(module) } else { self.fail(module, message) }
    }

    fn dismiss(&mut self, module: ModuleId, reason: String) {
        if let Some(instance) = self.lose(module) {
            self.send_stop(instance, reason, true);
        }
    }

    /// A required module keeps its phases and channel places for its next instance.
    fn lose(&mut self, module: ModuleId) -> Option<Uuid> {
        let instance = self.registry.disconnect(module);
        self.holds.remove(&module);
        self.stragglers.remove(&module);
        let entry = &mut self.registry[module];
        entry.expected &= entry.required;
        if !entry.fed && self.ending().is_none() {
            self.note_what_is_lost(module);
        }
        let entry = &self.registry[module];
        match (entry.fed, entry.required) {
            (true, _) => {}
            (_, true) => self.fail_if_irreplaceable(module),
            (_, false) => self.leave(module),
        }
        instance
    }

    fn note_what_is_lost(&mut self, module: ModuleId) {
        let entry = &self.registry[module];
        let Some(joined) = &entry.joined else { return };
        if entry.required && joined.catches_up() && self.has_begun {
            // It may have held the next step, which its successor must have the chance to do.
            self.stragglers.insert(module, self.now);
        } else if entry.is_input(&joined.declaration)
            && joined.has_written
            && self.scenario.modules.contains_key(&entry.name)
        {
            self.note_lost_input(module);
        }
    }

    /// Ends the module's part in the run.
    pub(super) fn leave(&mut self, module: ModuleId) {
        let entry = &mut self.registry[module];
        entry.fed = false;
        let Some(joined) = entry.joined.take() else { return };
        self.journal.left.push(entry.name.clone());
        for slot in joined.read_slots() {
            self.memory.unsubscribe(joined.block(slot), Reader { module, slot });
        }
        self.settle(module, Reply::Passed);
        self.plan_is_stale = true;
    }
}
