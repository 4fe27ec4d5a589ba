//! A large table of which little changes.

use libfuss::{Cycle, Declaration, Module, Phase, Result, Table};

use crate::stopwatch::INTERVAL;

const ROWS: Table<i64> = Table::new("rows");
const CHANGES: u64 = 100;
/// A prime, so that a step's changes lie all over the table.
const STRIDE: u64 = 7919;

#[derive(serde::Deserialize)]
pub struct Writer {
    rows: u64,
}

impl Module for Writer {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::SETUP)).writes(ROWS);
        me.join_phase(Phase::timer("write", INTERVAL)).writes(ROWS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.phase() == Phase::SETUP {
            return (0..self.rows).try_for_each(|key| cycle.upload(ROWS, (key, -1)));
        }
        let step = cycle.step();
        changed(step, self.rows).try_for_each(|key| cycle.upload(ROWS, (key, step as i64)))
    }
}

#[derive(serde::Deserialize)]
pub struct Reader {
    rows: u64,
}

impl Module for Reader {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::after("read", "write", 0)).reads(ROWS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (rows, step) = (cycle.download(ROWS)?, cycle.step());
        match changed(step, self.rows).find(|&key| rows.get(key) != Some(&(step as i64))) {
            Some(key) => Err(format!("row {key} is stale").into()),
            None => Ok(()),
        }
    }
}

fn changed(step: u64, rows: u64) -> impl Iterator<Item = u64> {
    (step * CHANGES..(step + 1) * CHANGES).map(move |change| change * STRIDE % rows)
}
