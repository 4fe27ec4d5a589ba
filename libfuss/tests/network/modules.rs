//! Three modules that fold all they read into their state, so that a write which is lost, repeated
//! or out of order changes the digest.

use std::time::Duration;

use fuss_sdk::hosting::Catalogue;
use libfuss::{Channel, Cycle, Declaration, Edge, Link, Module, Phase, Result, Table, Value};
use serde::Deserialize;

pub const NAMES: [&str; 3] = ["proxy", "world", "legacy"];

/// The number of commands that have arrived. There is one in each step.
const COUNT: Value<i64> = Value::new("count");
const TOTAL: Value<i64> = Value::new("total");
const SEEN: Value<i64> = Value::new("seen");
const ROWS: Table<i64> = Table::new("rows");
const COMMANDS: Channel<i64> = Channel::new("commands");
const EVENTS: Channel<i64> = Channel::new("events");

pub fn catalogue() -> Catalogue {
    let mut catalogue = Catalogue::default();
    catalogue.add_edge::<Proxy>("proxy");
    catalogue.add_module::<World>("world");
    catalogue.add_module::<Legacy>("legacy");
    catalogue
}

fn fold(state: i64, number: i64) -> i64 {
    state.wrapping_mul(1_000_003).wrapping_add(number + 1) >> 1
}

fn fold_in(cycle: &Cycle, state: i64, channel: Channel<i64>) -> Result<i64> {
    let state = cycle.download(channel)?.into_iter().copied().fold(state, fold);
    Ok(cycle.download(ROWS)?.iter().map(|(key, row)| key as i64 ^ row).fold(state, fold))
}

/// Keeps its state in blocks.
#[derive(Deserialize)]
struct World {}

impl Module for World {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::SETUP)).updates(TOTAL);
        let tick = me.join_phase(Phase::timer("tick", Duration::from_millis(100)));
        tick.updates(TOTAL).updates(COUNT).updates(ROWS).reads(COMMANDS).writes(EVENTS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let total = *cycle.download(TOTAL)?;
        if cycle.phase() == Phase::SETUP {
            return cycle.upload(TOTAL, total + 17);
        }
        let total = fold_in(cycle, total, COMMANDS)?;
        let arrived = cycle.download(COMMANDS)?.len() as i64;
        cycle.upload(COUNT, cycle.download(COUNT)? + arrived)?;
        cycle.upload(TOTAL, total)?;
        cycle.upload(ROWS, (cycle.step() % 3, total))?;
        cycle.remove(ROWS, (cycle.step() + 1) % 3)?;
        cycle.upload(EVENTS, total)
    }
}

/// Keeps its state to itself, and saves it.
#[derive(Deserialize)]
struct Legacy {
    #[serde(skip)]
    state: i64,
}

impl Module for Legacy {
    fn declare(&self, me: &mut Declaration) {
        me.private_state();
        for phase in [Phase::SETUP, Phase::SAVE, Phase::LOAD] {
            me.join_phase(Phase::named(phase));
        }
        me.join_phase(Phase::named("tick")).updates(ROWS).reads(EVENTS).writes(EVENTS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match cycle.phase() {
            Phase::SETUP => self.state += 29,
            Phase::SAVE => cycle.save_state(self.state.to_le_bytes().into())?,
            Phase::LOAD => {
                self.state = i64::from_le_bytes(cycle.saved_state().ok_or("no state")?.try_into()?);
            }
            _ => {
                self.state = fold_in(cycle, self.state, EVENTS)?;
                cycle.upload(ROWS, (10, self.state))?;
                cycle.upload(EVENTS, self.state)?;
            }
        }
        Ok(())
    }
}

/// Holds each step for a moment, and then gives the next one's command ahead.
#[derive(Deserialize)]
struct Proxy {}

impl Edge for Proxy {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::LOAD)).reads(SEEN);
        me.join_phase(Phase::before("input", "tick", 0)).writes(COMMANDS);
        me.join_phase(Phase::after("publish", "tick", 0)).updates(SEEN).reads(ROWS).reads(EVENTS);
    }

    async fn run(self, link: &mut Link) -> Result {
        while let Some(due) = link.next_phase().await {
            let mut next_step = None;
            link.cycle(due, |cycle| match cycle.phase() {
                "input" => cycle.upload(COMMANDS, cycle.step() as i64),
                "publish" => {
                    next_step = Some(cycle.step() as i64 + 1);
                    cycle.hold("it is thinking", None);
                    cycle.upload(SEEN, fold_in(cycle, *cycle.download(SEEN)?, EVENTS)?)
                }
                _ => Ok(()),
            })?;
            if let Some(step) = next_step {
                tokio::time::sleep(Duration::from_millis(2)).await;
                link.release_with("input", |cycle| cycle.upload(COMMANDS, step))?;
            }
        }
        Ok(())
    }
}
