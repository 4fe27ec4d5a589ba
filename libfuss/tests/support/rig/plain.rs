//! Modules that are functions of the blocks that they read.

use std::env;

use libfuss::{Cycle, Declaration, Module, Phase, Result};
use serde::Deserialize;

use crate::{ANSWER, COUNT, JOURNAL, MOVES, NUMBER, POSITIONS, QUESTIONS, WORDS, tick};

/// Counts the steps, and fails at one if told to.
#[derive(Deserialize)]
pub struct Counter {
    fails_at: Option<u64>,
    panics_at: Option<u64>,
}

impl Module for Counter {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(tick()).updates(COUNT);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        assert!(self.panics_at != Some(cycle.step()), "as told");
        if self.fails_at == Some(cycle.step()) {
            return Err("as told".into());
        }
        // Stands for a changed build of the module.
        let skips = cycle.step() == 6 && env::var_os("RIG_SKIPS").is_some();
        cycle.upload(COUNT, cycle.download(COUNT)? + 1 + i64::from(skips))
    }
}

/// Moves one row at random, and tells of each move.
#[derive(Deserialize)]
pub struct Walker {
    row: u64,
}

impl Module for Walker {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(tick()).reads_rows(POSITIONS, [self.row]).writes(POSITIONS).writes(MOVES);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let stride = cycle.random("stride", self.row).normal(0.0, 1.0);
        let position = cycle.download(POSITIONS)?.get(self.row).unwrap_or(&0.0);
        cycle.upload(POSITIONS, (self.row, position + stride))?;
        cycle.upload(MOVES, stride)
    }
}

/// Keeps the moves in the order in which they came.
#[derive(Deserialize)]
pub struct Scribe;

impl Module for Scribe {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::after("note", "tick", 0)).wakes_on(MOVES).updates(JOURNAL);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let journal = cycle.download(JOURNAL)?.iter().chain(cycle.download(MOVES)?);
        cycle.upload(JOURNAL, journal.copied().collect())
    }
}

/// Answers each question with its double, kept small.
#[derive(Deserialize)]
pub struct Doubler;

impl Module for Doubler {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::request("serve", QUESTIONS)).writes(ANSWER);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        cycle.upload(ANSWER, 2 * cycle.download(QUESTIONS)?.into_iter().sum::<i64>() % 1_000_003)
    }
}

/// Prints the count, without being waited for.
#[derive(Deserialize)]
pub struct Watcher;

impl Module for Watcher {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::after("watch", "tick", 0)).reads(COUNT).observes();
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        println!("count {}", cycle.download(COUNT)?);
        Ok(())
    }
}

/// Says its words in each step, and may end the run or fail with them.
#[derive(Deserialize)]
pub struct Herald {
    words: String,
    #[serde(default)]
    then: String,
}

impl Module for Herald {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(tick()).writes(WORDS).writes(NUMBER);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match &*self.then {
            "ends" => cycle.end_run(&self.words),
            "fails" => return Err(self.words.clone().into()),
            _ => {}
        }
        cycle.upload(WORDS, self.words.clone())?;
        cycle.upload(NUMBER, self.words.parse().unwrap_or_default())
    }
}
