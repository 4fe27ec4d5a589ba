//! Who is in the run: names, their instances, and their parts.

mod call_log;
mod member;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use fuss_proto::kernel::Register;
use uuid::Uuid;

pub use self::member::{Answered, Called, Closing, Context, HandOver, Member, Moment};
use crate::binding::Binding;
use crate::contract::check_name;
use crate::error::{Result, RunError};
use crate::memory::Reader;
use crate::module_id::ModuleId;
use crate::scenario::Scenario;

const MAX_MODULES: usize = 4096;

#[derive(Default)]
pub struct Roster {
    members: Vec<Member>,
    by_name: BTreeMap<String, ModuleId>,
    /// As numbers, which compare faster than bytes.
    by_instance: BTreeMap<u128, ModuleId>,
}

impl Roster {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let mut roster = Self::default();
        for (name, spec) in &scenario.modules {
            let module = roster.enrol(name)?;
            roster[module] = Member::of_scenario(name, spec);
        }
        Ok(roster)
    }

    /// The member of this name, which is made if there is none.
    pub fn enrol(&mut self, name: &str) -> Result<ModuleId> {
        if let Some(module) = self.find(name) {
            return Ok(module);
        }
        check_name("module", name)?;
        if self.members.len() >= MAX_MODULES {
            return Err(RunError::TooManyModules(MAX_MODULES).into());
        }
        let module = ModuleId(self.members.len());
        self.members.push(Member::guest(name));
        self.by_name.insert(name.into(), module);
        Ok(module)
    }

    pub fn connect(&mut self, module: ModuleId, instance: Uuid, register: &Register) {
        self.by_instance.insert(instance.as_u128(), module);
        self[module].connect(instance, register);
    }

    /// Returns the instance, if the module had one.
    pub fn disconnect(&mut self, module: ModuleId) -> Option<Uuid> {
        self[module]
            .disconnect()
            .inspect(|instance| _ = self.by_instance.remove(&instance.as_u128()))
    }

    pub fn find(&self, name: &str) -> Option<ModuleId> {
        self.by_name.get(name).copied()
    }

    pub fn named(&self, name: &str) -> Option<&Member> {
        self.find(name).map(|module| &self[module])
    }

    pub fn module_of(&self, instance: Uuid) -> Option<ModuleId> {
        self.by_instance.get(&instance.as_u128()).copied()
    }

    /// In the order of their names, as in all that follow.
    pub fn iter(&self) -> impl Iterator<Item = (ModuleId, &Member)> {
        self.by_name.values().map(|&module| (module, &self[module]))
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.iter().map(|(_, member)| member)
    }

    pub fn those(&self, wanted: impl Fn(&Member) -> bool) -> Vec<ModuleId> {
        self.iter().filter(|(_, member)| wanted(member)).map(|(module, _)| module).collect()
    }

    /// Of those that have a part in the run.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.members().filter_map(Member::binding)
    }

    /// The reader's module, and that module's own name for the block.
    pub fn names_of(&self, Reader { module, slot }: Reader) -> Option<(&str, &str)> {
        let binding = self[module].binding()?;
        Some((binding.name(), &binding.declaration().blocks.get(slot as usize)?.name))
    }
}

impl Index<ModuleId> for Roster {
    type Output = Member;

    fn index(&self, module: ModuleId) -> &Member {
        &self.members[module.0]
    }
}

impl IndexMut<ModuleId> for Roster {
    fn index_mut(&mut self, module: ModuleId) -> &mut Member {
        &mut self.members[module.0]
    }
}
