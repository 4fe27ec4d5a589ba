//! Modules joining, being replaced, failing and leaving, and the plan that follows from them.

use fuss_proto::kernel::{Declaration, Failure, Register, Registered, to_module};
use uuid::Uuid;

use super::{Ending, Kernel, Stage};
use crate::hint::did_you_mean;
use crate::memory::{Reader, Write};
use crate::plan::Plan;
use crate::registry::{Entry, Joined, ModuleId, check_declaration};

impl Kernel {
    pub(super) fn register(&mut self, instance: Uuid, register: &Register) -> Result<(), String> {
        if let Some(ending) = self.ending() {
            let failed = matches!(ending, Ending::Failed(_));
            self.send_stop(instance, ending.to_string(), failed);
            return Ok(());
        }
        let module = self.registry.name(&register.name)?;
        self.dismiss(module, format!("a new instance took over the name `{}`", register.name));
        self.registry.connect(module, instance, register.pid);
        let spec = self.scenario.modules.get(&register.name);
        let registered = Registered {
            instance: instance.to_string(),
            kind: spec.map_or(&register.name, |spec| &spec.kind).clone(),
            parameters: spec.map_or("{}".into(), |spec| spec.parameters.to_string()),
            seed: self.settings.seed,
        };
        self.outbox.push((instance, to_module::Kind::Registered(registered)));
        Ok(())
    }

    pub(super) fn declare(&mut self, module: ModuleId, new: Declaration) -> Result<(), String> {
        check_declaration(&new)?;
        let entry = &mut self.registry[module];
        let instance = entry.instance.as_mut().filter(|instance| !instance.declared);
        instance.ok_or("it declared itself twice")?.declared = true;
        match &entry.joined {
            None => {
                entry.applying = Some(new);
                self.plan_is_stale = true;
            }
            Some(joined) if joined.declaration == new => {
                self.subscribe(module);
                self.repeat_phase_for(module);
            }
            Some(_) => return Err("it declares other phases or blocks than it did before".into()),
        }
        Ok(())
    }

    /// The instance's stream has closed.
    pub fn disconnect(&mut self, instance: Uuid) {
        let Some(module) = self.registry.module_of(instance) else { return };
        let entry = &self.registry[module];
        if entry.required && entry.joined.is_some() && self.ending().is_none() {
            tracing::warn!("module `{}` is lost. The run cannot go on without it.", entry.name);
        }
        self.lose(module);
    }

    pub(super) fn report_failure(&mut self, module: ModuleId, failure: &Failure) {
        let name = &self.registry[module].name;
        let message = format!("module `{name}`: {}", failure.message);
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

    fn fail(&mut self, module: ModuleId, message: String) {
        if self.registry[module].required {
            self.end(Ending::Failed(message));
        } else {
            tracing::warn!("{message} The run goes on without that module.");
            self.dismiss(module, message);
        }
    }

    fn dismiss(&mut self, module: ModuleId, reason: String) {
        if let Some(instance) = self.lose(module) {
            self.send_stop(instance, reason, true);
        }
    }

    /// A required module keeps its phases and channel places for its next instance.
    fn lose(&mut self, module: ModuleId) -> Option<Uuid> {
        let instance = self.registry.disconnect(module)?;
        self.holds.remove(&module);
        self.stragglers.retain(|&straggler| straggler != module);
        if !self.registry[module].required
            && let Some(joined) = self.registry[module].joined.take()
        {
            for slot in joined.read_slots() {
                self.memory.unsubscribe(joined.block(slot), Reader { module, slot });
            }
            self.excuse(module);
            self.plan_is_stale = true;
        }
        Some(instance)
    }

    /// Starts the run, once all the scenario's modules have declared themselves.
    pub(super) fn gather(&mut self) -> Result<bool, String> {
        if self.registry.iter().any(|(_, entry)| entry.required && entry.applying.is_none()) {
            return Ok(false);
        }
        self.replan()?;
        self.write_initial_values()?;
        self.stage = Stage::BetweenSteps;
        match self.plan.setup() {
            Some(setup) if !self.settings.plan_only => self.fire(setup),
            _ => self.end(Ending::Completed("the plan is sound".into())),
        }
        Ok(true)
    }

    /// Admits those who have applied, and makes the plan anew.
    pub(super) fn replan(&mut self) -> Result<(), String> {
        for module in self.modules(|entry| entry.required) {
            self.admit(module)?;
        }
        let guests = self.modules(|entry| !entry.required);
        for &guest in &guests {
            self.admit(guest).unwrap_or_else(|error| self.fail(guest, error));
        }
        let plan = self.plan_without(&[]).or_else(|_| self.drop_misfits(&guests))?;
        for channel in self.plan.sequences.iter().filter_map(|sequence| sequence.channel) {
            let still_served = plan.sequences.iter().any(|s| s.channel == Some(channel));
            self.memory.channel(channel).into_iter().for_each(|c| c.set_gated(still_served));
        }
        for channel in plan.sequences.iter().filter_map(|sequence| sequence.channel) {
            self.memory.channel(channel).into_iter().for_each(|c| c.set_gated(true));
        }
        self.timetable.follow(&plan);
        self.plan = plan;
        self.plan_is_stale = false;
        Ok(())
    }

    /// Tries the guests one by one, and drops each that spoils the plan.
    fn drop_misfits(&mut self, guests: &[ModuleId]) -> Result<Plan, String> {
        let mut plan = self.plan_without(guests)?;
        for (index, &guest) in guests.iter().enumerate() {
            match self.plan_without(&guests[index + 1..]) {
                Ok(wider) => plan = wider,
                Err(error) => self.refuse(guest, &error),
            }
        }
        Ok(plan)
    }

    fn plan_without(&self, left_out: &[ModuleId]) -> Result<Plan, String> {
        let entries = self.registry.iter().filter(|(id, _)| !left_out.contains(id));
        let modules = entries.filter_map(|(id, e)| Some((id, e.name.as_str(), e.joined.as_ref()?)));
        Plan::new(&modules.collect::<Vec<_>>(), &self.memory)
    }

    fn modules(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<ModuleId> {
        self.registry.iter().filter(|(_, entry)| wanted(entry)).map(|(id, _)| id).collect()
    }

    /// Binds a declaration's blocks to shared memory, under the scenario's names for them.
    fn admit(&mut self, module: ModuleId) -> Result<(), String> {
        let Some(declaration) = self.registry[module].applying.take() else { return Ok(()) };
        let name = &self.registry[module].name;
        let blame = |fault| format!("module `{name}`: {fault}");
        let renames = self.scenario.modules.get(name).map(|spec| &spec.blocks);
        let own_names = || declaration.blocks.iter().map(|block| block.name.as_str());
        for own in renames.into_iter().flat_map(|renames| renames.keys()) {
            if !own_names().any(|declared| declared == own) {
                let fault = format!("it has no block `{own}`. {}", did_you_mean(own, own_names()));
                return Err(self
                    .scenario
                    .mistake(&["modules", name, "blocks", own], &blame(fault)));
            }
        }
        for descriptors in &declaration.descriptors {
            self.schemas.register(descriptors).map_err(blame)?;
        }
        let mut blocks = Vec::new();
        for block in &declaration.blocks {
            self.schemas.get(&block.type_name).map_err(blame)?;
            let shared_name = renames.and_then(|r| r.get(&block.name)).unwrap_or(&block.name);
            blocks.push(self.memory.declare(shared_name, block, name)?);
        }
        self.registry[module].joined = Some(Joined { declaration, blocks });
        self.subscribe(module);
        Ok(())
    }

    fn subscribe(&mut self, module: ModuleId) {
        let Some(joined) = &self.registry[module].joined else { return };
        for slot in joined.read_slots() {
            let keys = &joined.declaration.blocks[slot as usize].keys;
            self.memory.subscribe(joined.block(slot), Reader { module, slot }, keys);
        }
    }

    fn write_initial_values(&mut self) -> Result<(), String> {
        for (name, json) in &self.scenario.blocks {
            let mistake = |fault: String| self.scenario.mistake(&["blocks", name], &fault);
            let block = self.memory.find(name).map_err(mistake)?;
            let schema = self.schemas.get(self.memory.type_name(block))?;
            for row in schema.block_from_json(self.memory.kind(block), json).map_err(mistake)? {
                self.memory.write(Write { block, key: row.key, payload: row.payload }, None);
            }
        }
        Ok(())
    }
}
