//! Events at random times. On average there is one in each of the stopwatch's intervals.

use std::time::Duration;

use libfuss::{Channel, Cycle, Declaration, Module, Phase, Random, Result, Table};

use crate::stopwatch::INTERVAL;

const LATEST: Table<i64> = Table::new("latest");
const MAIL: Channel<i64> = Channel::new("mail");

fn wait(mean_intervals: u32, dice: &mut Random) -> Duration {
    Duration::from_nanos(dice.below(2 * (INTERVAL * mean_intervals).as_nanos() as usize) as u64)
}

/// One `of` so many that wake themselves and write a row.
#[derive(serde::Deserialize)]
pub struct Waker {
    id: u64,
    of: u32,
}

impl Module for Waker {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event(&format!("wake{}", self.id))).writes(LATEST);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        cycle.upload(LATEST, (self.id, cycle.step() as i64))?;
        cycle.wake_in(wait(self.of, &mut cycle.random("wait", self.id)))
    }
}

/// It shares a waker's phase and reads what that writes, but is never due again.
#[derive(serde::Deserialize)]
pub struct Sleeper;

impl Module for Sleeper {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event("wake0")).reads(LATEST);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.time().is_zero() { Ok(()) } else { Err("it was woken".into()) }
    }
}

/// It sends each message that it gets to itself again, so that as many are always `pending`.
#[derive(serde::Deserialize)]
pub struct Courier {
    pending: u32,
}

impl Module for Courier {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event("deliver")).wakes_on(MAIL).writes(MAIL);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let mut dice = cycle.random("wait", 0);
        let mut wait = || wait(self.pending, &mut dice);
        if cycle.step() == 0 {
            // The lesser of two waits is spread as those under way will be later on.
            return (0..self.pending)
                .try_for_each(|_| cycle.upload_after(MAIL, 0, wait().min(wait())));
        }
        (0..cycle.download(MAIL)?.len()).try_for_each(|_| cycle.upload_after(MAIL, 0, wait()))
    }
}
