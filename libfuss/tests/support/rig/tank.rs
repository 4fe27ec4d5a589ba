//! A model for studies, which can be told to go wrong.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;
use std::{fs, process, thread};

use libfuss::{Cycle, Declaration, Module, Phase, Result, Value};
use serde::Deserialize;

const LEVEL: Value<f64> = Value::new("level");
const STEPS_IN_PROCESS: Value<i64> = Value::new("steps-in-process");

/// State that a run must not leave to the next.
static STEPS: AtomicI64 = AtomicI64::new(0);

/// A unit of water flows in each second, with some noise.
#[derive(Deserialize)]
pub struct Tank {
    area: f64,
    #[serde(default)]
    noise: f64,
    #[serde(default)]
    fate: String,
}

impl Module for Tank {
    fn declare(&self, me: &mut Declaration) {
        let every_second = Phase::timer("fill", Duration::from_secs(1));
        me.join_phase(every_second).updates(LEVEL).writes(STEPS_IN_PROCESS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        println!("the area is {}", self.area);
        match &*self.fate {
            _ if self.area <= 0.0 => {
                return Err(format!("an area of {} holds nothing", self.area).into());
            }
            "aborts" => process::abort(),
            "waits" if !fs::exists("go")? => {
                fs::write("waiting", process::id().to_string())?;
                while !fs::exists("go")? {
                    thread::sleep(Duration::from_millis(2));
                }
            }
            _ => {}
        }
        let inflow = 1.0 + self.noise * cycle.random("inflow", 0).normal(0.0, 1.0);
        cycle.upload(STEPS_IN_PROCESS, STEPS.fetch_add(1, Ordering::Relaxed) + 1)?;
        cycle.upload(LEVEL, cycle.download(LEVEL)? + inflow / self.area)
    }
}
