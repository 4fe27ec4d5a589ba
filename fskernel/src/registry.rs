//! Who is in the run: names, their instances, and what they declared.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::time::Duration;

use fuss_proto::kernel::{Achieved, BlockKind, Declaration, JoinPhase, join_phase::Place};
use uuid::Uuid;

use crate::memory::BlockId;

const MAX_MODULES: usize = 4096;
const MAX_NAME_BYTES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleId(usize);

#[derive(Default)]
pub struct Registry {
    entries: Vec<Entry>,
    by_name: BTreeMap<String, ModuleId>,
    by_instance: BTreeMap<Uuid, ModuleId>,
}

/// A name, which outlasts its instances.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// Named by the scenario: the run waits for it. Any other module is dropped when it is lost.
    pub required: bool,
    pub instance: Option<Instance>,
    /// A declaration that will take effect between steps.
    pub applying: Option<Declaration>,
    pub joined: Option<Joined>,
    /// Its index among the members of the running phase, while that waits for it.
    pub awaited_as: Option<usize>,
}

/// One connection. All of this ends with it.
#[derive(Default)]
pub struct Instance {
    pub id: Uuid,
    pub pid: u32,
    pub declared: bool,
    /// An answer that came with a release, before its phase.
    pub ahead: Option<Achieved>,
    /// It has the values of the answer that is about to commit. One that answered ahead has not,
    /// and nor has one that took over since.
    pub kept_its_answer: bool,
    pub observations: u64,
    pub answers_owed: u32,
}

pub struct Joined {
    pub declaration: Declaration,
    /// The block that each declared one stands for.
    pub blocks: Vec<BlockId>,
}

pub struct Hold {
    pub until: Option<Duration>,
    pub reason: String,
}

impl Instance {
    /// An answer ahead crosses the phase's call when a hold's deadline has just passed. It then
    /// joins the ordinary answer, so that its writes are neither lost nor a step late.
    pub fn complete(&mut self, answer: &mut Achieved) {
        let crossed = self.ahead.take_if(|ahead| ahead.phase == answer.phase);
        self.kept_its_answer = crossed.is_none();
        if let Some(ahead) = crossed {
            answer.changes.splice(..0, ahead.changes);
            answer.outcome = ahead.outcome.or(answer.outcome.take());
        }
    }
}

impl Joined {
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

    pub fn connect(&mut self, module: ModuleId, id: Uuid, pid: u32) {
        self.by_instance.insert(id, module);
        self[module].instance = Some(Instance { id, pid, ..Instance::default() });
    }

    pub fn disconnect(&mut self, module: ModuleId) -> Option<Uuid> {
        self[module].applying = None;
        let id = self[module].instance.take()?.id;
        self.by_instance.remove(&id);
        Some(id)
    }

    pub fn module_of(&self, instance: Uuid) -> Option<ModuleId> {
        self.by_instance.get(&instance).copied()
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

/// Names end up in messages, tables and command lines, so they keep to plain characters.
pub fn check_name(what: &str, name: &str) -> Result<(), String> {
    let plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.chars().all(plain) {
        return Ok(());
    }
    let shown: String = name.chars().take(MAX_NAME_BYTES).collect();
    Err(format!(
        "{shown:?} cannot name a {what}. Use 1 to {MAX_NAME_BYTES} letters, digits and `-_./`."
    ))
}

/// Checks all that can be checked of one declaration alone, so that its indexes can be trusted.
pub fn check_declaration(declaration: &Declaration) -> Result<(), String> {
    declaration.blocks.iter().try_for_each(|block| check_name("block", &block.name))?;
    let mut phases = BTreeSet::new();
    for join in &declaration.phases {
        check_name("phase", &join.phase)?;
        if !phases.insert(&join.phase) {
            return Err(format!("it joins phase `{}` twice. Join it once.", join.phase));
        }
        check_membership(join, declaration)
            .map_err(|fault| format!("in phase `{}`, {fault}", join.phase))?;
    }
    Ok(())
}

fn check_membership(join: &JoinPhase, declaration: &Declaration) -> Result<(), &'static str> {
    let block = |slot: &u32| declaration.blocks.get(*slot as usize);
    let is_channel = |slot| block(slot).is_some_and(|block| block.kind() == BlockKind::Channel);
    if !join.reads.iter().chain(&join.writes).all(|slot| block(slot).is_some()) {
        return Err("a block's index is past the end of the declared blocks");
    }
    if !join.wakes_on.iter().all(|slot| is_channel(slot) && join.reads.contains(slot)) {
        return Err("it can wake only on channels that it reads");
    }
    if join.observer && !join.writes.is_empty() {
        return Err("it is an observer, and cannot write");
    }
    match &join.place {
        Some(Place::Timer(timer)) if timer.interval_ns == 0 => {
            Err("the timer's interval must be more than zero")
        }
        Some(Place::Request(request)) if !is_channel(&request.channel) => {
            Err("requests must come from a channel")
        }
        Some(Place::Adjunct(adjunct)) if check_name("phase", &adjunct.mother).is_err() => {
            Err("the mother's name is not a valid one")
        }
        _ => Ok(()),
    }
}
