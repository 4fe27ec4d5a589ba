//! A module that plays any role.

use std::fs::File;
use std::process;
use std::time::Duration;

use libfuss::{Channel, Cycle, Declaration, Module, Phase, Result, Table, Value};
use serde::Deserialize;

use super::role::{BLOCKS, Item, Place, Private, ROWS, Role, TRACES};

#[derive(Deserialize)]
pub struct Puppet {
    /// As JSON.
    #[serde(deserialize_with = "from_json")]
    role: Role,
    /// Its first process ends in the second round of a loop, and leaves a file of this name.
    dies_once: Option<String>,
    #[serde(skip)]
    own: Private,
}

fn from_json<'de, D: serde::Deserializer<'de>>(text: D) -> std::result::Result<Role, D::Error> {
    serde_json::from_str(&String::deserialize(text)?).map_err(serde::de::Error::custom)
}

/// Does `$work` with the block of that index, whatever its kind.
macro_rules! with_block {
    ($index:expr, |$block:ident| $work:expr) => {
        match $index {
            ..ROWS | TRACES => {
                let $block = Value::<f64>::new(BLOCKS[$index]);
                $work
            }
            ROWS => {
                let $block = Table::<f64>::new(BLOCKS[$index]);
                $work
            }
            _ => {
                let $block = Channel::<f64>::new(BLOCKS[$index]);
                $work
            }
        }
    };
}

impl Module for Puppet {
    fn declare(&self, me: &mut Declaration) {
        let ms = Duration::from_millis;
        for part in &self.role.parts {
            let name = &part.phase;
            let phase = match &part.place {
                &Place::Timer { interval, offset, priority } => {
                    Phase::timer_from(name, ms(interval), ms(offset), priority)
                }
                &Place::Event { priority } => Phase::event_with_priority(name, priority),
                Place::Adjunct { mother, after: true } => Phase::after(name, mother, 0),
                Place::Adjunct { mother, after: false } => Phase::before(name, mother, 0),
            };
            let mut it = me.join_phase(phase).updates(Value::<f64>::new(BLOCKS[TRACES]));
            if part.reads.contains(&ROWS) {
                it = it.reads_rows(Table::<f64>::new(BLOCKS[ROWS]), self.role.rows.clone());
            }
            it = part
                .reads
                .iter()
                .fold(it, |it, &index| with_block!(index, |block| it.reads(block)));
            it = part
                .writes
                .iter()
                .fold(it, |it, &index| with_block!(index, |block| it.writes(block)));
            part.wakes_on
                .iter()
                .fold(it, |it, &index| with_block!(index, |block| it.wakes_on_change(block)));
        }
        if self.role.has_private_state {
            me.private_state();
            me.join_phase(Phase::named(Phase::SAVE));
            me.join_phase(Phase::named(Phase::LOAD));
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.phase() == Phase::SAVE {
            return cycle.save_state(serde_json::to_vec(&(self.own.calls, self.own.memory))?);
        }
        let Some(part) = self.role.parts.iter().find(|part| part.phase == cycle.phase()) else {
            let (calls, memory) = serde_json::from_slice(cycle.saved_state().unwrap_or_default())?;
            self.own = Private { calls, memory };
            return Ok(());
        };
        if cycle.round() == 1 && self.dies_once.iter().any(|file| File::create_new(file).is_ok()) {
            process::exit(9);
        }
        let seen = part.reads.iter().chain([&TRACES]).map(|&block| read(cycle, block));
        let seen = seen.collect::<Result<Vec<_>>>()?.concat();
        let now = (cycle.step(), cycle.time().as_millis() as u64);
        let deed = self.role.act(part, now, &seen, &mut self.own);
        deed.writes.into_iter().try_for_each(|item| write(cycle, item))?;
        deed.wake_at
            .map_or(Ok(()), |time| cycle.wake_at(Duration::from_millis(time).max(cycle.time())))
    }
}

fn read(cycle: &Cycle, block: usize) -> Result<Vec<Item>> {
    let item = |(key, &number)| Item { block, key, number: Some(number), after: 0 };
    Ok(match (block, BLOCKS[block]) {
        (..ROWS | TRACES, name) => vec![item((0, cycle.download(Value::new(name))?))],
        (ROWS, name) => cycle.download(Table::new(name))?.iter().map(item).collect(),
        (_, name) => {
            cycle.download(Channel::new(name))?.into_iter().map(|it| item((0, it))).collect()
        }
    })
}

fn write(cycle: &mut Cycle, Item { block, key, number, after }: Item) -> Result {
    match (block, BLOCKS[block], number) {
        (_, name, None) => cycle.remove(Table::<f64>::new(name), key),
        (..ROWS | TRACES, name, Some(number)) => cycle.upload(Value::new(name), number),
        (ROWS, name, Some(number)) => cycle.upload(Table::new(name), (key, number)),
        (_, name, Some(number)) => {
            cycle.upload_after(Channel::new(name), number, Duration::from_millis(after))
        }
    }
}
