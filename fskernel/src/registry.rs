//! Who is in the run: names, their instances, and what they declared.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::status::PhaseTime;
use fuss_proto::kernel::{Achieved, Change, Declaration, JoinPhase, Register};
use uuid::Uuid;

use crate::contract::{check_name, one_line};
use crate::memory::BlockId;
use crate::order::SAVE;
use crate::trail::Trail;

const MAX_MODULES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleId(usize);

#[derive(Default)]
pub struct Registry {
    entries: Vec<Entry>,
    by_name: BTreeMap<String, ModuleId>,
    /// As numbers, which compare faster than bytes.
    by_instance: BTreeMap<u128, ModuleId>,
}

/// A name, which outlasts its instances.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// The run waits for it when it is lost. Any other module is dropped.
    pub required: bool,
    /// The run does not start without it.
    pub expected: bool,
    /// It only serves a viewer, so recordings leave its answers out.
    pub is_companion: bool,
    /// Its answers come from a recording, and not from its instance.
    pub fed: bool,
    pub instance: Option<Instance>,
    /// That of the last instance whose name another took over.
    pub replaced_pid: Option<u32>,
    /// It had an instance when the run ended.
    pub saw_the_end: bool,
    pub joined: Option<Joined>,
    /// Set while the running phase waits for it.
    pub awaited: Option<Awaited>,
}

#[derive(Clone, Copy)]
pub struct Awaited {
    /// Its index among the phase's members.
    pub index: usize,
    /// Whether an instance, this or an earlier one, has been sent the phase.
    pub called: bool,
}

/// One connection. All of this ends with it.
#[derive(Default)]
pub struct Instance {
    pub id: Uuid,
    pub pid: u32,
    pub host: String,
    pub declared: bool,
    /// A declaration that will take effect between steps.
    pub applying: Option<Declaration>,
    /// The call that it has yet to answer. It gets no other until it has.
    pub owes: Option<Debt>,
    /// It has the values of the answer that is about to commit. One that answered ahead has not,
    /// and nor has one that took over since.
    pub kept_its_answer: bool,
    /// The answer ahead that is waiting is this instance's own.
    pub has_answered_ahead: bool,
    /// For each phase that went on without it, it may answer ahead once more without knowing that
    /// its last such answer still waits.
    pub phases_missed: u64,
    /// It is to load as soon as it owes nothing.
    pub must_load: bool,
    pub observations: u64,
    pub answers_owed: u32,
}

#[derive(Clone, Copy)]
pub struct Debt {
    pub phase: u32,
    pub since: Duration,
    /// The phase has gone on without it.
    pub overdue: bool,
}

/// A module's part in the run. That of a required one outlasts its instances.
pub struct Joined {
    pub declaration: Declaration,
    /// The block that each declared one stands for.
    pub blocks: Vec<BlockId>,
    /// An answer that came with a release, before its phase.
    pub ahead: Option<Achieved>,
    /// A state from a file, which is kept until an instance has loaded it.
    pub state_to_load: Option<Payload>,
    /// By which a new instance gets the private state of the last.
    pub trail: Option<Trail>,
    /// Whether it has written anything.
    pub has_written: bool,
    /// Rows whose removal only a lost instance was told of.
    pub removals: Vec<Change>,
    /// One for each phase that it joined.
    pub times: Vec<PhaseTime>,
}

impl Entry {
    /// Whether a recording keeps its writes. What may come and go cannot be run again.
    pub fn is_input(&self, declaration: &Declaration) -> bool {
        declaration.edge || !self.required
    }

    pub fn is_applying(&self) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.applying.is_some())
    }
}

impl Joined {
    pub fn new(declaration: Declaration, blocks: Vec<BlockId>, is_input: bool) -> Self {
        let time = |join: &JoinPhase| PhaseTime { phase: join.phase.clone(), ..Default::default() };
        let times = declaration.phases.iter().map(time).collect();
        let can_repeat = !is_input || declaration.catches_up;
        let (ahead, state_to_load, trail, has_written, removals) = Default::default();
        let mut joined =
            Self { declaration, blocks, ahead, state_to_load, trail, has_written, removals, times };
        joined.trail = (joined.saves() && can_repeat).then(Trail::default);
        joined
    }

    /// Whether it is an edge whose new instances repeat its trail.
    pub fn catches_up(&self) -> bool {
        self.declaration.catches_up
    }

    /// The index of a phase among those that it joined.
    pub fn phase_named(&self, name: &str) -> Option<u32> {
        (0..).zip(&self.declaration.phases).find(|(_, join)| join.phase == name).map(|(i, _)| i)
    }

    pub fn saves(&self) -> bool {
        self.phase_named(SAVE).is_some()
    }

    /// It has private state, and no way to hand it over.
    pub fn cannot_be_saved(&self) -> bool {
        self.declaration.private_state && !self.saves()
    }

    pub fn block(&self, slot: u32) -> BlockId {
        self.blocks[slot as usize]
    }

    pub fn membership(&self, index: u32) -> Option<&JoinPhase> {
        self.declaration.phases.get(index as usize)
    }

    pub fn read_slots(&self) -> BTreeSet<u32> {
        self.declaration.phases.iter().flat_map(|join| &join.reads).copied().collect()
    }
}

impl Registry {
    /// The entry of this name, which is made if there is none.
    pub fn name(&mut self, name: &str) -> Result<ModuleId, String> {
        if let Some(&id) = self.by_name.get(name) {
            return Ok(id);
        }
        check_name("module", name)?;
        if self.entries.len() >= MAX_MODULES {
            return Err(format!("a run has room for {MAX_MODULES} module names"));
        }
        let id = ModuleId(self.entries.len());
        self.entries.push(Entry { name: name.into(), ..Entry::default() });
        self.by_name.insert(name.into(), id);
        Ok(id)
    }

    pub fn connect(&mut self, module: ModuleId, id: Uuid, register: &Register) {
        self.by_instance.insert(id.as_u128(), module);
        let (pid, host) = (register.pid, one_line(&register.host));
        self[module].instance = Some(Instance { id, pid, host, ..Instance::default() });
    }

    pub fn disconnect(&mut self, module: ModuleId) -> Option<Uuid> {
        let id = self[module].instance.take()?.id;
        self.by_instance.remove(&id.as_u128());
        Some(id)
    }

    pub fn find(&self, name: &str) -> Option<ModuleId> {
        self.by_name.get(name).copied()
    }

    /// In the order of their names.
    pub fn those(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<ModuleId> {
        self.iter().filter(|(_, entry)| wanted(entry)).map(|(id, _)| id).collect()
    }

    pub fn module_of(&self, instance: Uuid) -> Option<ModuleId> {
        self.by_instance.get(&instance.as_u128()).copied()
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (ModuleId, &Entry)> {
        self.by_name.values().map(|&id| (id, &self[id]))
    }
}

impl Index<ModuleId> for Registry {
    type Output = Entry;

    fn index(&self, id: ModuleId) -> &Entry {
        &self.entries[id.0]
    }
}

impl IndexMut<ModuleId> for Registry {
    fn index_mut(&mut self, id: ModuleId) -> &mut Entry {
        &mut self.entries[id.0]
    }
}
