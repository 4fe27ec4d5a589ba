//! The Rust part of a run in three languages: a thermostat, which sets the demand once a minute.
//!
//! `fuss run examples/heat-pump/scenario.toml`

use std::time::Duration;

use libfuss::{Cycle, Declaration, Module, Phase, Program, Result, Value};

/// Of the air indoors, in °C.
const TEMPERATURE: Value<f64> = Value::new("temperature");
/// The share of its full speed that the heat pump is asked for.
const DEMAND: Value<f64> = Value::new("demand");
/// The demand that past errors have added up to. State that must last is in a block.
const INTEGRAL: Value<f64> = Value::new("integral");

#[derive(serde::Deserialize)]
struct Thermostat {
    /// In °C.
    target: f64,
    /// Demand for each degree below the target.
    gain: f64,
    /// The same for each degree and minute.
    integral_gain: f64,
}

impl Module for Thermostat {
    fn declare(&self, me: &mut Declaration) {
        let minute = Phase::timer_from("thermostat", Duration::from_secs(60), Duration::ZERO, 1);
        me.join_phase(minute).reads(TEMPERATURE).updates(INTEGRAL).writes(DEMAND);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let error = self.target - cycle.download(TEMPERATURE)?;
        let integral = (cycle.download(INTEGRAL)? + self.integral_gain * error).clamp(0.0, 1.0);
        cycle.upload(INTEGRAL, integral)?;
        cycle.upload(DEMAND, (self.gain * error + integral).clamp(0.0, 1.0))
    }
}

fn main() -> std::process::ExitCode {
    Program::new().module::<Thermostat>("thermostat").main()
}
