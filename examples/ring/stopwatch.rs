//! Times a run at no cost to it: a timer of its own fires after a warm-up, and again at the end.

use std::time::{Duration, Instant};

use libfuss::{Cycle, Declaration, Module, Phase, Result};

/// That of the timer whose steps are counted.
pub const INTERVAL: Duration = Duration::from_millis(100);
const WARM_UP: u32 = 50;

#[derive(serde::Deserialize)]
pub struct Stopwatch {
    steps: u32,
    #[serde(skip)]
    started: Option<Instant>,
}

impl Module for Stopwatch {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::timer_from("stopwatch", INTERVAL * self.steps, INTERVAL * WARM_UP, 1));
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if let Some(started) = self.started.replace(Instant::now()) {
            println!("{:.1} steps/s", f64::from(self.steps) / started.elapsed().as_secs_f64());
            cycle.end_run("timed");
        }
        Ok(())
    }
}
