//! Many instances of a model as one module. The kernel calls the module, and this decides whose turn
//! it is, so that each instance is called when it would be if it were alone.

mod gathering;
mod roll;
mod roster;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use fuss_proto::kernel::{Achieved, BlockKind, Change};
use fuss_proto::recording::Instances as Saved;
use fuss_proto::{LOAD, Payload, SAVE};
use prost::Message;

pub use self::gathering::Gathering;
use self::roll::Roll;
pub use self::roster::{Cell, Entry, Roster};
use crate::Result;
use crate::replica::Replica;
use crate::turn::{Instance, Turn};

#[derive(Default)]
pub struct Crowd {
    instances: Vec<Instance>,
    by_key: HashMap<u64, usize>,
    /// One for each phase.
    rolls: Vec<Roll>,
    call: Call,
    /// The values that have come as rows.
    checked: BTreeSet<u32>,
}

/// The phase that is open.
#[derive(Default)]
struct Call {
    due: Vec<usize>,
    /// How many of those have begun their turns.
    begun: usize,
    /// How much of the answer is of the turns before this one.
    changes: usize,
    /// Those that are being saved, or loaded.
    states: BTreeMap<usize, Payload>,
    /// Who has written each row of a table.
    writers: HashMap<(u32, u64), usize>,
    writes_tables: bool,
    /// The event phase for which an instance has asked for a time.
    alarm_for: Option<usize>,
}

impl Crowd {
    /// Call this with what a call brings, before that is applied.
    pub fn note(&mut self, changes: &[Change]) {
        for roll in self.rolls.iter_mut().filter(|roll| roll.has_sleepers()) {
            changes.iter().for_each(|change| roll.stir(change, &self.by_key));
        }
    }

    /// An instance that has no row reads zero, which would hide a name in another letter case. So the
    /// first rows that a value brings are looked at.
    pub fn check_spelling(&mut self, changes: &[Change], replica: &Replica) -> Result {
        for of_block in changes.chunk_by(|one, next| one.block == next.block) {
            let Change { block: slot, key, .. } = of_block[0];
            let block = replica.declaration.blocks.get(slot as usize);
            let Some(block) = block.filter(|it| {
                key != 0 && it.kind() == BlockKind::Value && self.checked.insert(slot)
            }) else {
                continue;
            };
            let rows = of_block
                .iter()
                .filter(|it| !self.by_key.contains_key(&it.key))
                .flat_map(|it| &it.payload);
            let strangers =
                HashMap::from_iter(rows.map(|row| (row.name().to_lowercase(), row.name())));
            let keys = foldhash::HashSet::from_iter(of_block.iter().map(|change| change.key));
            for Instance { name, .. } in self.instances.iter().filter(|it| !keys.contains(&it.key))
            {
                if let Some(row) = strangers.get(&name.to_lowercase()) {
                    return Err(format!("table `{}` has a row `{row}`, but the instance is `{name}`. Spell them alike.", block.name).into());
                }
            }
        }
        Ok(())
    }

    /// Finds those that are due in the phase, and says how many.
    pub fn line_up(
        &mut self,
        phase: u32,
        state: Option<&Payload>,
        replica: &Replica,
    ) -> Result<usize> {
        let (join, blocks) = (replica.phase(phase)?, &replica.declaration.blocks);
        let roll = &mut self.rolls[phase as usize];
        self.call = Call {
            due: roll.take_due(&self.instances, replica),
            writes_tables: join
                .writes
                .iter()
                .any(|&slot| blocks[slot as usize].kind() == BlockKind::Table),
            alarm_for: roll.is_event.then_some(phase as usize),
            ..Call::default()
        };
        state.filter(|_| join.phase == LOAD).map_or(Ok(()), |state| self.load(state, replica))?;
        Ok(self.call.due.len())
    }

    fn load(&mut self, state: &Payload, replica: &Replica) -> Result {
        let Saved { states, sleepers } = Message::decode(state.bytes())?;
        let savers =
            replica.phase_named(SAVE).map_or(&[][..], |save| &self.rolls[save as usize].always);
        let count: usize = self.rolls.iter().map(Roll::count_sleepers).sum();
        if (states.len(), sleepers.len()) != (savers.len(), count) {
            return Err("its saved state is of other instances than it has now".into());
        }
        self.call.states =
            savers.iter().copied().zip(states.into_iter().map(Payload::from_bytes)).collect();
        let mut sleepers = sleepers.into_iter();
        self.rolls.iter_mut().for_each(|roll| roll.load(&mut sleepers));
        Ok(())
    }

    pub fn turn<'a>(&'a self, module: &'a str) -> Turn<'a> {
        let index = self.current().unwrap_or(0);
        Turn { module, index, instance: self.instance(), saved_state: self.call.states.get(&index) }
    }

    /// That whose turn it is.
    pub fn instance(&self) -> Option<&Instance> {
        self.instances.get(self.current()?)
    }

    fn current(&self) -> Option<usize> {
        self.call.due.get(self.call.begun.checked_sub(1)?).copied()
    }

    /// Takes out of the answer what was the last instance's own, and says whether another is due.
    pub fn next_turn(&mut self, answer: &mut Achieved, replica: &Replica) -> Result<bool> {
        if let Some(index) = self.current() {
            let ended = self.end_turn(index, answer, replica);
            ended.map_err(|fault| format!("instance `{}`: {fault}", self.instances[index].name))?;
        }
        self.call.begun += 1;
        Ok(self.current().is_some())
    }

    fn end_turn(&mut self, index: usize, answer: &mut Achieved, replica: &Replica) -> Result {
        if let Some(time_ns) = answer.wake_at_ns.take() {
            let phase = self.call.alarm_for.map_or_else(|| self.only_event_phase(), Ok)?;
            self.rolls[*self.call.alarm_for.insert(phase)].set_alarm(index, time_ns)?;
        }
        match answer.state.take().map(|state| *state) {
            Some(state) => _ = self.call.states.insert(index, state),
            None if replica.phase(answer.phase)?.phase == SAVE => {
                return Err("it has saved no state".into());
            }
            None => {}
        }
        if self.call.writes_tables {
            self.check_rows(index, answer, replica)?;
        }
        Ok(())
    }

    fn only_event_phase(&self) -> Result<usize> {
        let mut events = (0..self.rolls.len()).filter(|&phase| self.rolls[phase].is_event);
        let fault = "it asked for a time to wake at outside an event phase, and its module has joined none or \
                     several. Join one as an event phase, and ask in that.";
        Ok(events.next().filter(|_| events.next().is_none()).ok_or(fault)?)
    }

    /// As between modules, no two may write the same row in one phase.
    fn check_rows(&mut self, index: usize, answer: &Achieved, replica: &Replica) -> Result {
        let block = |slot: u32| &replica.declaration.blocks[slot as usize];
        if let Some(&slot) = answer.replaces.first().filter(|_| self.instances.len() > 1) {
            return Err(format!(
                "it uploads table `{}` whole, which other instances write too",
                block(slot).name
            )
            .into());
        }
        let from = std::mem::replace(&mut self.call.changes, answer.changes.len());
        for change in
            answer.changes.iter().skip(from).filter(|it| block(it.block).kind() == BlockKind::Table)
        {
            if let Some(other) = self
                .call
                .writers
                .insert((change.block, change.key), index)
                .filter(|&it| it != index)
            {
                let (table, other) = (&block(change.block).name, &self.instances[other].name);
                let advice =
                    "Give each its own rows, or write a value, which becomes a row for each.";
                return Err(format!(
                    "it wrote the same row of table `{table}` as instance `{other}`. {advice}"
                )
                .into());
            }
        }
        Ok(())
    }

    /// Adds to the answer what is the whole module's: its next time, and its state.
    pub fn conclude(&mut self, answer: &mut Achieved, replica: &Replica) {
        let Call { states, alarm_for, .. } = std::mem::take(&mut self.call);
        let Ok(join) = replica.phase(answer.phase) else { return };
        answer.wake_at_ns =
            alarm_for.filter(|_| !join.observer).map(|phase| self.rolls[phase].next_alarm());
        if join.phase == SAVE {
            let states = states.values().map(|state| state.bytes().to_vec()).collect();
            let sleepers = self.rolls.iter().flat_map(Roll::save).collect();
            answer.state =
                Some(Payload::from_bytes(Saved { states, sleepers }.encode_to_vec()).into());
        }
    }
}
