//! A model to have many instances of, and one that adds them up.

use std::time::Duration;

use libfuss::{Cycle, Declaration, Module, Phase, Result, TextTable, Value};
use serde::{Deserialize, Serialize};

pub const PRICE: Value<f64> = Value::new("price");
pub const POWER: Value<f64> = Value::new("power").unit("kW");
pub const POWERS: TextTable<f64> = TextTable::new("power").unit("MW");
pub const TOTAL: Value<f64> = Value::new("total");
const BILL: Value<Bill> = Value::new("bill");

/// A test in Python has a dataclass like it.
#[derive(Default, Deserialize, Serialize)]
struct Bill {
    payers: Vec<String>,
    total: f32,
}

libfuss::record_data!(Bill);

/// It wakes at times of its own and when the price changes, and counts its calls in private.
#[derive(Deserialize)]
pub struct Boiler {
    size: f64,
    every_ms: u64,
    #[serde(default)]
    label: String,
    #[serde(default)]
    noise: f64,
    #[serde(skip)]
    calls: u8,
}

impl Module for Boiler {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event("boil")).wakes_on_change(PRICE).writes(POWER);
        me.join_phase(Phase::named(Phase::SAVE));
        me.join_phase(Phase::named(Phase::LOAD));
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match cycle.phase() {
            Phase::SAVE => return cycle.save_state(vec![self.calls]),
            Phase::LOAD => self.calls = cycle.saved_state().map_or(0, |state| state[0]),
            _ => {
                self.calls = self.calls.wrapping_add(1);
                let noise = cycle.random("noise", 0).uniform(0.0, self.noise);
                let own = self.size * f64::from(self.calls) + self.label.len() as f64;
                cycle.upload(POWER, own + cycle.download(PRICE)? + noise)?;
                cycle.wake_in(Duration::from_millis(self.every_ms))?;
            }
        }
        Ok(())
    }
}

/// Every other step it raises the price.
#[derive(Deserialize)]
pub struct Utility;

impl Module for Utility {
    fn declare(&self, me: &mut Declaration) {
        let billing = Phase::timer_from("bill", Duration::from_millis(50), Duration::ZERO, -1);
        me.join_phase(billing).reads(POWERS).writes(PRICE).writes(TOTAL).writes(BILL);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        cycle.upload(TOTAL, cycle.download(POWERS)?.iter().map(|(_, power)| power).sum())?;
        cycle.upload(BILL, Bill { payers: vec!["all".into()], total: 0.5 })?;
        cycle.upload(PRICE, (cycle.time().as_millis() / 100) as f64)
    }
}
