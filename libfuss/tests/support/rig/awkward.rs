//! Modules that are hard to repeat or to save: they keep state, dawdle, read files or are large.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use libfuss::{Cycle, Declaration, Module, Phase, Result, Value};
use serde::Deserialize;

use crate::{MOVES, tick};

const AUDIT: Value<f64> = Value::new("audit");
const TURNS: Value<i64> = Value::new("turns");
const ENTRY: Value<String> = Value::new("entry");
const CARGO: Value<Vec<u8>> = Value::new("cargo");
const WEIGHT: Value<i64> = Value::new("weight");

fn wait_for_go(must_wait: bool) -> Result {
    while must_wait && !fs::exists("go")? {
        thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}

/// Sums the moves in private. It comes seldom, so that they back up in their channel.
#[derive(Deserialize)]
pub struct Auditor {
    #[serde(default)]
    cannot_save: bool,
    /// It saves, but nothing.
    #[serde(default)]
    forgets: bool,
    /// It does not save until there is a file `go`.
    #[serde(default)]
    saves_slowly: bool,
    #[serde(skip)]
    sum: f64,
}

impl Module for Auditor {
    fn declare(&self, me: &mut Declaration) {
        me.private_state();
        let [interval, offset] = [70, 65].map(Duration::from_millis);
        me.join_phase(Phase::timer_from("audit", interval, offset, 0)).reads(MOVES).writes(AUDIT);
        if !self.cannot_save {
            me.join_phase(Phase::named(Phase::SAVE));
            me.join_phase(Phase::named(Phase::LOAD));
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match (cycle.phase(), cycle.saved_state()) {
            (Phase::SAVE, _) => {
                wait_for_go(self.saves_slowly)?;
                cycle.save_state(if self.forgets { 0.0 } else { self.sum }.to_le_bytes().into())?;
            }
            (Phase::LOAD, Some(state)) => self.sum = f64::from_le_bytes(state.try_into()?),
            (Phase::LOAD, None) => {}
            _ => {
                self.sum += cycle.download(MOVES)?.into_iter().sum::<f64>();
                cycle.upload(AUDIT, self.sum)?;
            }
        }
        Ok(())
    }
}

/// Counts its turns. From a step on, it takes none until there is a file `go`.
#[derive(Deserialize)]
pub struct Dawdler {
    from: u64,
}

impl Module for Dawdler {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::after("dawdle", "tick", 0)).updates(TURNS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        wait_for_go(cycle.step() >= self.from)?;
        cycle.upload(TURNS, cycle.download(TURNS)? + 1)
    }
}

/// Copies a file into a block.
#[derive(Deserialize)]
pub struct Lookup {
    #[serde(default = "usual_file")]
    file: PathBuf,
}

fn usual_file() -> PathBuf {
    "entry.txt".into()
}

impl Module for Lookup {
    fn declare(&self, me: &mut Declaration) {
        me.input_file(&self.file);
        me.join_phase(tick()).writes(ENTRY);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        cycle.upload(ENTRY, fs::read_to_string(&self.file)?)
    }
}

/// Writes one large block, in the first step or in all.
#[derive(Deserialize)]
pub struct Hauler {
    kibibytes: usize,
    #[serde(default)]
    always: bool,
}

impl Module for Hauler {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(tick()).writes(CARGO);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.step() > 0 && !self.always {
            return Ok(());
        }
        // Random, so that it is as large in a file.
        let (mut random, mut cargo) = (cycle.random("cargo", 0), vec![0; self.kibibytes << 10]);
        for word in cargo.as_chunks_mut().0 {
            *word = random.below(usize::MAX).to_le_bytes();
        }
        cycle.upload(CARGO, cargo)
    }
}

/// Says how large the hauler's block is.
#[derive(Deserialize)]
pub struct Weigher;

impl Module for Weigher {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::after("weigh", "tick", 0)).reads(CARGO).writes(WEIGHT);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        cycle.upload(WEIGHT, cycle.download(CARGO)?.len() as i64)
    }
}
