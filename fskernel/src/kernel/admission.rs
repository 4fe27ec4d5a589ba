//! Letting modules into the run between steps, and the plan that follows from them.

use std::mem;

use fuss_proto::kernel::Declaration;
use fuss_proto::recording::{Membership, entry, membership};

use super::{Ending, Kernel, Stage};
use crate::hint::did_you_mean;
use crate::memory::{Reader, Write};
use crate::order::{BUILT_IN, SETUP};
use crate::plan::Plan;
use crate::registry::{Joined, ModuleId};

/// A module with what it declares.
pub(super) type Applicant = (ModuleId, Declaration);

impl Kernel {
    /// Starts the run, once all the scenario's modules have declared themselves.
    pub(super) fn gather(&mut self) -> Result<bool, String> {
        if self.registry.iter().any(|(_, entry)| entry.expected && !entry.is_applying()) {
            return Ok(false);
        }
        let recorded = self.first_recorded_members()?;
        self.replan(recorded)?;
        self.check_deadlines()?;
        self.start_sampling()?;
        if self.settings.checkpoints.is_some() {
            self.check_that_all_can_be_saved()?;
        }
        self.stage = Stage::BetweenSteps;
        if self.starts_from_a_checkpoint() {
            return Ok(true);
        }
        self.write_initial_values()?;
        self.warn_of_unwritten_blocks();
        if self.settings.plan_only {
            self.end(Ending::Completed("the plan is sound".into()));
        } else {
            self.fire_built_in(SETUP);
        }
        Ok(true)
    }

    /// Admits those who have applied and those whom a recording brings, and makes the plan anew.
    pub(super) fn replan(&mut self, recorded: Vec<Applicant>) -> Result<(), String> {
        let mut applicants = self.take_applicants(&recorded);
        for (module, declaration) in recorded {
            self.registry[module].fed = true;
            applicants.push((module, declaration));
        }
        applicants.sort_by_key(|&(module, _)| {
            (!self.registry[module].required, self.registry[module].name.clone())
        });
        self.note_membership(&applicants);
        let newcomers: Vec<_> = applicants.iter().map(|&(module, _)| module).collect();
        for (module, declaration) in applicants {
            match self.admit(module, declaration) {
                Err(error) if self.registry[module].required => return Err(error),
                Err(error) => self.expel(module, error),
                Ok(()) => {}
            }
        }
        let plan = self.plan_without(&[]).or_else(|_| self.drop_misfits(&newcomers))?;
        self.follow(plan);
        if !matches!(self.stage, Stage::Gathering) && !self.is_restoring() {
            newcomers.into_iter().for_each(|module| self.load(module));
        }
        Ok(())
    }

    /// While a recording is being caught up with, what may come and go waits for its end.
    fn take_applicants(&mut self, recorded: &[Applicant]) -> Vec<Applicant> {
        let is_catching_up = self.playback.is_some() && self.is_restoring();
        let mut applicants = Vec::new();
        for module in self.registry.those(|entry| entry.required || !is_catching_up) {
            let entry = &mut self.registry[module];
            let is_taken = entry.joined.is_some() || recorded.iter().any(|&(m, _)| m == module);
            let instance = entry.instance.as_mut().filter(|_| !is_taken);
            applicants.extend(instance.and_then(|i| i.applying.take()).map(|new| (module, new)));
        }
        applicants
    }

    fn note_membership(&mut self, applicants: &[Applicant]) {
        let left = mem::take(&mut self.journal.left);
        if !(left.is_empty() && applicants.is_empty()) || matches!(self.stage, Stage::Gathering) {
            self.note(|kernel| {
                let joined =
                    applicants.iter().map(|(module, new)| kernel.as_recorded(*module, new));
                entry::Kind::Membership(Membership { left, joined: joined.collect() })
            });
        }
    }

    pub(super) fn as_recorded(
        &self,
        module: ModuleId,
        declared: &Declaration,
    ) -> membership::Joined {
        let entry = &self.registry[module];
        let (module, input) = (entry.name.clone(), entry.fed || entry.is_input(declared));
        membership::Joined { module, declaration: Some(declared.clone()), input }
    }

    fn follow(&mut self, mut plan: Plan) {
        for channel in self.plan.request_channels() {
            let still_served = plan.request_channels().any(|served| served == channel);
            self.memory.channel(channel).into_iter().for_each(|c| c.set_gated(still_served));
        }
        for channel in plan.request_channels() {
            self.memory.channel(channel).into_iter().for_each(|c| c.set_gated(true));
        }
        for phase in plan.phases_mut() {
            phase.deadline = self.scenario.phases.get(&phase.name).and_then(|spec| spec.deadline);
        }
        self.timetable.follow(&plan);
        self.plan = plan;
        self.plan_is_stale = false;
    }

    /// Tries those that the run can do without one by one, and drops each that spoils the plan.
    /// Those of a recording come first, and newcomers last.
    fn drop_misfits(&mut self, newcomers: &[ModuleId]) -> Result<Plan, String> {
        let mut guests = self.registry.those(|entry| !entry.required && entry.joined.is_some());
        guests.sort_by_key(|guest| (!self.registry[*guest].fed, newcomers.contains(guest)));
        // As many as possible at once, since one may give the place of another's phase.
        let fitting = |count| Some((count, self.plan_without(&guests[count..]).ok()?));
        let (kept, mut plan) = match (1..guests.len()).rev().find_map(fitting) {
            Some(found) => found,
            None => (0, self.plan_without(&guests)?),
        };
        for (index, &guest) in guests.iter().enumerate().skip(kept) {
            match self.plan_without(&guests[index + 1..]) {
                Ok(wider) => plan = wider,
                Err(error) => {
                    self.expel(guest, format!("module `{}`: {error}", self.registry[guest].name));
                }
            }
        }
        Ok(plan)
    }

    fn plan_without(&self, left_out: &[ModuleId]) -> Result<Plan, String> {
        let entries = self.registry.iter().filter(|(id, _)| !left_out.contains(id));
        let modules = entries.filter_map(|(id, e)| Some((id, e.name.as_str(), e.joined.as_ref()?)));
        Plan::new(&modules.collect::<Vec<_>>(), &self.memory)
    }

    /// Binds a declaration's blocks to shared memory, under the scenario's names for them.
    fn admit(&mut self, module: ModuleId, declaration: Declaration) -> Result<(), String> {
        let name = &self.registry[module].name;
        let declarer = format!("module `{name}`");
        let blame = |fault| format!("{declarer}: {fault}");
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
            blocks.push(self.memory.declare(shared_name, block, &declarer)?);
        }
        let entry = &mut self.registry[module];
        let is_input = entry.is_input(&declaration);
        entry.fed |=
            is_input && entry.required && self.playback.as_ref().is_some_and(|p| p.restores());
        entry.joined = Some(Joined::new(declaration, blocks, is_input));
        self.subscribe(module);
        Ok(())
    }

    pub(super) fn subscribe(&mut self, module: ModuleId) {
        let Some(joined) = &self.registry[module].joined else { return };
        for slot in joined.read_slots() {
            let keys = &joined.declaration.blocks[slot as usize].keys;
            self.memory.subscribe(joined.block(slot), Reader { module, slot }, keys);
        }
    }

    fn check_deadlines(&self) -> Result<(), String> {
        let is_built_in = |name: &str| BUILT_IN.iter().any(|&(built_in, _)| built_in == name);
        let known =
            || self.plan.phases().map(|p| p.name.as_str()).filter(|name| !is_built_in(name));
        // An optional module may yet bring the phase.
        let all_are_here = self.scenario.modules.keys().all(|name| self.has_joined(name));
        for name in self.scenario.phases.keys() {
            let fault = if is_built_in(name) {
                format!("phase `{name}` can have no deadline")
            } else if all_are_here && !known().any(|phase| phase == name) {
                format!("no module declares a phase `{name}`. {}", did_you_mean(name, known()))
            } else {
                continue;
            };
            return Err(self.scenario.mistake(&["phases", name], &fault));
        }
        Ok(())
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
