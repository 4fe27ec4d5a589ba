//! A heater with a thermostat.

use libfuss::{Cycle, Declaration, Module, Phase, Result, Value};

use crate::blocks::{HEAT, TEMPERATURE};

/// State that must last is in a block, not in a field.
const HEATING: Value<bool> = Value::new("heating");

#[derive(serde::Deserialize)]
pub struct Heater {
    on_below: f64,
    off_above: f64,
    /// In °C a minute.
    power: f64,
}

impl Module for Heater {
    fn declare(&self, me: &mut Declaration) {
        let before_the_room = Phase::before("heater", "room", 50);
        me.join_phase(before_the_room).reads(TEMPERATURE).updates(HEATING).writes(HEAT);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (&temperature, &was_on) = (cycle.download(TEMPERATURE)?, cycle.download(HEATING)?);
        let on = temperature < if was_on { self.off_above } else { self.on_below };
        if on != was_on {
            let (minute, state) = (cycle.time().as_secs() / 60, if on { "on" } else { "off" });
            println!("minute {minute:3}: {temperature:.1} °C, heater {state}");
        }
        cycle.upload(HEATING, on)?;
        cycle.upload(HEAT, if on { self.power } else { 0.0 })
    }
}

#[test]
fn between_its_limits_the_heater_stays_as_it_is() -> Result {
    let mut test = libfuss::Harness::new(Heater { on_below: 19.0, off_above: 21.0, power: 0.5 });
    for (temperature, heat) in [(20.0, 0.0), (18.0, 0.5), (20.0, 0.5), (22.0, 0.0), (20.0, 0.0)] {
        test.upload(TEMPERATURE, temperature)?;
        test.cycle("heater")?;
        assert_eq!(*test.download(HEAT)?, heat, "at {temperature} °C");
    }
    Ok(())
}
