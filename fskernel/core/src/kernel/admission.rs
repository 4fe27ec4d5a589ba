//! Letting modules into the run between steps, and the plan that follows from them.

use fuss_proto::SETUP;
use fuss_proto::kernel::Declaration;

use super::Kernel;
use crate::binding::{Binding, Fitting};
use crate::error::{Error, PlanError, Result};
use crate::lifecycle::Ending;
use crate::measure::Meter;
use crate::memory::Write;
use crate::module_id::ModuleId;
use crate::plan::Plan;
use crate::roster::Member;
use crate::scenario::ModuleSpec;

impl Kernel {
    /// Starts the run, once all the scenario's modules have declared themselves.
    pub(super) fn gather(&mut self) -> Result<bool> {
        if self.roster.members().any(Member::is_missing) {
            return Ok(false);
        }
        let recorded = self.first_recorded_members()?;
        self.replan(recorded)?;
        self.check_scenario()?;
        for name in &self.settings.logged {
            let block = self.memory.find(name).map_err(|fault| Error::at("--log".into(), fault))?;
            self.memory.log(block);
        }
        for measure in &self.settings.measures {
            let meter = Meter::new(measure, &self.memory)?;
            self.memory.log(meter.block);
            self.journal.add_meter(meter);
        }
        if self.saving.takes_checkpoints() {
            self.check_that_all_can_be_saved()?;
        }
        self.lifecycle.finish_gathering();
        if self.starts_from_a_checkpoint() {
            return Ok(true);
        }
        self.write_initial_values()?;
        self.advise();
        if self.settings.plan_only {
            self.end(Ending::Completed("the plan is sound".into()));
        } else {
            self.fire_built_in(SETUP);
        }
        Ok(true)
    }

    /// Admits those who have applied and those whom a recording brings, and makes the plan anew.
    pub(super) fn replan(&mut self, recorded: Vec<(ModuleId, Declaration)>) -> Result {
        let mut applicants = self.take_applicants(&recorded);
        recorded.iter().for_each(|&(module, _)| self.roster[module].replay());
        applicants.extend(recorded);
        applicants.sort_by_key(|&(module, _)| {
            (!self.roster[module].is_required(), self.roster[module].name())
        });
        self.record_membership(&applicants);
        let newcomers: Vec<_> = applicants.iter().map(|&(module, _)| module).collect();
        self.bind(applicants)?.into_iter().for_each(|(module, error)| self.expel(module, error));
        let plan = self.plan_without(&[]).or_else(|_| self.drop_misfits(&newcomers))?;
        self.agenda.follow(plan, &newcomers, &mut self.memory);
        if !self.is_gathering() && !self.is_restoring() {
            newcomers.into_iter().for_each(|module| self.load(module));
        }
        Ok(())
    }

    /// Returns those that do not fit, if the run can do without them.
    fn bind(&mut self, applicants: Vec<(ModuleId, Declaration)>) -> Result<Vec<(ModuleId, Error)>> {
        let named =
            applicants.iter().map(|(module, declared)| (self.roster[*module].name(), declared));
        let (fitting, mut misfits) =
            (Fitting::new(named, &self.scenario, &self.memory), Vec::new());
        for (module, declaration) in applicants {
            let member = &mut self.roster[module];
            let (name, is_required) = (member.name(), member.is_required());
            // A state that a file has is loaded by way of the log of calls too.
            let may_be_replaced = self.playback.is_playing()
                || self.playback.restores()
                || !self.scenario.modules.get(name).is_some_and(ModuleSpec::dies_with_the_kernel);
            match Binding::new(module, name, declaration, is_required, &fitting, &mut self.memory) {
                Ok(binding) => member.join(binding, self.playback.restores(), may_be_replaced),
                Err(error) if is_required => return Err(error),
                Err(error) => misfits.push((module, error)),
            }
        }
        Ok(misfits)
    }

    /// While a recording is being caught up with, what may come and go waits for its end.
    fn take_applicants(
        &mut self,
        recorded: &[(ModuleId, Declaration)],
    ) -> Vec<(ModuleId, Declaration)> {
        let mut modules = self.roster.those(|it| it.is_required() || !self.playback.restores());
        modules.retain(|&module| recorded.iter().all(|&(other, _)| other != module));
        let application = |module| Some((module, self.roster[module].take_application()?));
        modules.into_iter().filter_map(application).collect()
    }

    /// Tries those that the run can do without one by one, and drops each that spoils the plan.
    /// Those of a recording come first, and newcomers last.
    fn drop_misfits(&mut self, newcomers: &[ModuleId]) -> Result<Plan, PlanError> {
        let mut guests = self.roster.those(|member| !member.is_required() && member.has_joined());
        guests.sort_by_key(|guest| (!self.roster[*guest].is_replayed(), newcomers.contains(guest)));
        // As many as possible at once, since one may give the place of another's phase.
        let fitting = |count| Some((count, self.plan_without(&guests[count..]).ok()?));
        let (kept, mut plan) = match (1..guests.len()).rev().find_map(fitting) {
            Some(found) => found,
            None => (0, self.plan_without(&guests)?),
        };
        for (index, &guest) in guests.iter().enumerate().skip(kept) {
            match self.plan_without(&guests[index + 1..]) {
                Ok(wider) => plan = wider,
                Err(error) => self.expel(guest, Error::of_module(self.roster[guest].name(), error)),
            }
        }
        Ok(plan)
    }

    fn plan_without(&self, left_out: &[ModuleId]) -> Result<Plan, PlanError> {
        let bindings = self.roster.bindings().filter(|it| !left_out.contains(&it.module()));
        Plan::new(&Vec::from_iter(bindings), &self.memory, &self.scenario)
    }

    fn write_initial_values(&mut self) -> Result {
        for (name, json) in &self.scenario.blocks {
            let mistake = |fault| self.scenario.mistake(&["blocks", name], fault);
            let block = self.memory.find(name).map_err(mistake)?;
            for row in self.memory.rows_from_json(block, json).map_err(mistake)? {
                self.memory.write(Write { block, key: row.key, payload: row.payload }, None);
            }
        }
        Ok(())
    }
}
