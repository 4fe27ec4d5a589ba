//! A room that gains the heat it is given, and loses some to the outside.

use std::time::Duration;

use libfuss::{Cycle, Declaration, Module, Phase, Result};

use crate::blocks::{HEAT, TEMPERATURE};

/// The fields are the module's `parameters` in the scenario.
#[derive(serde::Deserialize)]
pub struct Room {
    outside: f64,
    /// The share of its lead over the outside that the room loses in a minute.
    leak: f64,
}

impl Module for Room {
    fn declare(&self, me: &mut Declaration) {
        let every_minute = Phase::timer("room", Duration::from_secs(60));
        me.join_phase(every_minute).reads(HEAT).updates(TEMPERATURE);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let temperature = cycle.download(TEMPERATURE)?;
        let loss = self.leak * (temperature - self.outside);
        cycle.upload(TEMPERATURE, temperature + cycle.download(HEAT)? - loss)
    }
}

#[test]
fn the_room_gains_its_heat_and_loses_its_leak() -> Result {
    let mut test = libfuss::Harness::new(Room { outside: 4.0, leak: 0.25 });
    test.upload(TEMPERATURE, 20.0)?;
    test.upload(HEAT, 1.0)?;
    test.cycle("room")?;
    assert_eq!(*test.download(TEMPERATURE)?, 17.0);
    Ok(())
}
