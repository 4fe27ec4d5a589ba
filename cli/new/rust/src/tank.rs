//! A tank that gains its inflow, and leaks a share of what it holds.

use std::time::Duration;

use libfuss::{Cycle, Declaration, Module, Phase, Result, Value};

/// What the tank holds, in litres.
pub const LEVEL: Value<f64> = Value::new("level");
/// In litres a minute.
pub const INFLOW: Value<f64> = Value::new("inflow");

/// The fields are the module's `parameters` in the scenario.
#[derive(serde::Deserialize)]
pub struct Tank {
    /// The share that it loses in a minute.
    leak: f64,
}

impl Module for Tank {
    fn declare(&self, me: &mut Declaration) {
        let every_minute = Phase::timer("tank", Duration::from_secs(60));
        me.join_phase(every_minute).reads(INFLOW).updates(LEVEL);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (level, inflow) = (cycle.download(LEVEL)?, cycle.download(INFLOW)?);
        cycle.upload(LEVEL, level * (1.0 - self.leak) + inflow)
    }
}

#[test]
fn the_tank_leaks_and_gains_its_inflow() -> Result {
    let mut test = libfuss::Harness::new(Tank { leak: 0.25 });
    test.upload(LEVEL, 100.0)?;
    test.upload(INFLOW, 5.0)?;
    test.cycle("tank")?;
    assert_eq!(*test.download(LEVEL)?, 80.0);
    Ok(())
}
