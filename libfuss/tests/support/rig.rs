//! A program whose modules exist to be run by the end-to-end tests.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

use libfuss::{
    Channel, Cycle, Declaration, Edge, Link, Module, Phase, Program, Result, Table, Value,
};
use serde::Deserialize;

const COUNT: Value<i64> = Value::new("count");
const POSITIONS: Table<f64> = Table::new("positions");
const MOVES: Channel<f64> = Channel::new("moves");
const JOURNAL: Value<Vec<f64>> = Value::new("journal");
const QUESTIONS: Channel<i64> = Channel::new("questions");
const ANSWER: Value<i64> = Value::new("answer");
const INPUT: Value<i64> = Value::new("input");

fn tick() -> Phase {
    Phase::timer("tick", Duration::from_millis(10))
}

/// Counts the steps, and fails at one if told to.
#[derive(Deserialize)]
struct Counter {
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
        cycle.upload(COUNT, cycle.download(COUNT)? + 1)
    }
}

/// Moves one row at random, and tells of each move.
#[derive(Deserialize)]
struct Walker {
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
struct Scribe;

impl Module for Scribe {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::after("note", "tick", 0)).wakes_on(MOVES).updates(JOURNAL);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let journal = cycle.download(JOURNAL)?.iter().chain(cycle.download(MOVES)?);
        cycle.upload(JOURNAL, journal.copied().collect())
    }
}

/// Cannot finish a phase until its partner is in the same one. As an edge, it holds each step.
#[derive(Deserialize)]
struct Meeter {
    me: PathBuf,
    partner: PathBuf,
}

impl Module for Meeter {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(tick());
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (step, start) = (cycle.step().to_string(), Instant::now());
        fs::write(self.me.with_extension(&step), "")?;
        while !self.partner.with_extension(&step).exists() {
            if start.elapsed() > Duration::from_secs(20) {
                return Err("its partner never came".into());
            }
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }
}

impl Edge for Meeter {
    fn declare(&self, me: &mut Declaration) {
        Module::declare(self, me);
        me.join_phase(Phase::after("wait", "tick", 0));
    }

    async fn run(mut self, link: &mut Link) -> Result {
        while let Some(due) = link.next_phase().await {
            let mut holds = false;
            link.cycle(due, |cycle| {
                holds = cycle.phase() == "wait";
                if holds {
                    cycle.hold("for a moment", None);
                    return Ok(());
                }
                self.cycle(cycle)
            })?;
            if holds {
                link.release();
            }
        }
        Ok(())
    }
}

/// Holds each step, asks a question, and lets go with the answer as the next step's input.
#[derive(Deserialize)]
struct Asker;

impl Edge for Asker {
    fn declare(&self, me: &mut Declaration) {
        me.uploads(QUESTIONS);
        me.join_phase(Phase::before("input", "tick", 0)).writes(INPUT);
        me.join_phase(Phase::after("publish", "tick", 0)).reads(INPUT);
        me.join_phase(Phase::after("reply", "serve", 0)).reads(ANSWER);
    }

    async fn run(self, link: &mut Link) -> Result {
        while let Some(due) = link.next_phase().await {
            let (mut question, mut answer) = (None, None);
            link.cycle(due, |cycle| {
                match cycle.phase() {
                    "publish" => {
                        question = Some(cycle.download(INPUT)? + 1);
                        println!("input {}", cycle.download(INPUT)?);
                        cycle.hold("its question is open", None);
                    }
                    "reply" => answer = Some(*cycle.download(ANSWER)?),
                    _ if cycle.step() > 0 => return Err("it had answered this ahead".into()),
                    _ => {}
                }
                Ok(())
            })?;
            if let Some(question) = question {
                link.upload(QUESTIONS, question)?;
            }
            if let Some(answer) = answer {
                link.release_with("input", |cycle| cycle.upload(INPUT, answer))?;
            }
        }
        Ok(())
    }
}

/// Answers each question with its double.
#[derive(Deserialize)]
struct Doubler;

impl Module for Doubler {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::request("serve", QUESTIONS)).writes(ANSWER);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        cycle.upload(ANSWER, 2 * cycle.download(QUESTIONS)?.into_iter().sum::<i64>())
    }
}

/// Prints the count, without being waited for.
#[derive(Deserialize)]
struct Watcher;

impl Module for Watcher {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::after("watch", "tick", 0)).reads(COUNT).observes();
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        println!("count {}", cycle.download(COUNT)?);
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    Program::new()
        .module::<Counter>("counter")
        .module::<Walker>("walker")
        .module::<Scribe>("scribe")
        .module::<Meeter>("meeter")
        .edge::<Meeter>("meeting-edge")
        .edge::<Asker>("asker")
        .module::<Doubler>("doubler")
        .module::<Watcher>("watcher")
        .main()
}
