//! Modules that run their own loop.

use std::path::PathBuf;
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{fs, thread};

use libfuss::{Cycle, Declaration, Edge, Link, Module, Phase, Result};
use serde::Deserialize;

use crate::{ANSWER, INPUT, MOVES, QUESTIONS, tick};

/// Cannot finish a phase until its partner is in the same one. As an edge, it holds each step.
#[derive(Deserialize)]
pub struct Meeter {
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
pub struct Asker;

impl Edge for Asker {
    fn declare(&self, me: &mut Declaration) {
        me.uploads(QUESTIONS);
        me.join_phase(Phase::before("input", "tick", 0)).writes(INPUT);
        me.join_phase(Phase::after("publish", "tick", 0)).reads(INPUT);
        me.join_phase(Phase::after("reply", "serve", 0)).reads(ANSWER);
        me.join_phase(Phase::named(Phase::SAVE));
        me.join_phase(Phase::named(Phase::LOAD));
    }

    async fn run(self, link: &mut Link) -> Result {
        let mut is_open = false;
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
                    Phase::SAVE => cycle.save_state(vec![is_open.into()])?,
                    Phase::LOAD => {
                        is_open = cycle.saved_state() == Some(&[1]);
                        if is_open {
                            cycle.hold("its question is open", None);
                        }
                    }
                    _ if cycle.step() > 0 => return Err("it had answered this ahead".into()),
                    _ => {}
                }
                Ok(())
            })?;
            if let Some(question) = question {
                is_open = true;
                link.upload(QUESTIONS, question)?;
            }
            if let Some(answer) = answer {
                is_open = false;
                link.release_with("input", |cycle| cycle.upload(INPUT, answer))?;
            }
        }
        Ok(())
    }
}

/// Makes moves out of the wall clock, which only a recording can repeat.
#[derive(Deserialize)]
pub struct Sensor;

impl Edge for Sensor {
    fn declare(&self, me: &mut Declaration) {
        me.uploads(MOVES);
        me.join_phase(tick()).writes(MOVES);
    }

    async fn run(self, link: &mut Link) -> Result {
        let reading = || UNIX_EPOCH.elapsed().map(|time| f64::from(time.subsec_nanos()));
        while let Some(due) = link.next_phase().await {
            link.cycle(due, |cycle| cycle.upload(MOVES, reading()?))?;
            link.upload(MOVES, reading()?)?;
        }
        Ok(())
    }
}
