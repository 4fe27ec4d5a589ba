//! Units that differ between modules.

use libfuss::{Channel, Cycle, Declaration, Module, Phase, Program, Trial, Value};

use super::is_refused;

const LOAD: Value<f64> = Value::new("load");
const LOADS: Channel<Vec<f64>> = Channel::new("loads");
const SEEN: Value<Vec<f64>> = Value::new("seen");

#[derive(serde::Deserialize)]
struct Source {
    number: f64,
}

impl Module for Source {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event_with_priority("write", 1)).writes(LOAD).writes(LOADS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> libfuss::Result {
        cycle.upload(LOAD, self.number)?;
        cycle.upload(LOADS, vec![self.number])
    }
}

#[derive(serde::Deserialize)]
struct Sink;

impl Module for Sink {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event("read")).reads(LOAD).reads(LOADS).writes(SEEN);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> libfuss::Result {
        cycle.upload(SEEN, vec![*cycle.download(LOAD)?, cycle.download(LOADS)?[0][0]])
    }
}

fn converted(number: f64, from: &str, to: &str) -> Result<f64, String> {
    let scenario = format!(
        "modules.source = {{ parameters.number = {number:?}, units = {{ load = '{from}', loads = '{from}' }} }}
         modules.sink.units = {{ load = '{to}', loads = '{to}' }}"
    );
    let run = || -> libfuss::Result<f64> {
        let trial = Trial::start(
            &Program::new().module::<Source>("source").module::<Sink>("sink"),
            &scenario,
        )?;
        trial.step(2)?;
        let seen = trial.download(SEEN)?;
        assert_eq!(
            (seen[0], trial.download(LOAD)?),
            (seen[1], number),
            "a block keeps its writer's unit"
        );
        Ok(seen[0])
    };
    run().map_err(|error| error.to_string())
}

#[test]
fn units_of_one_dimension_are_converted() {
    for (number, from, to, right) in [
        (1500.0, "kW", "MW", 1.5),
        (0.3, "kvar", "VAr", 300.0),
        (36.0, "km/h", "m/s", 10.0),
        (212.0, "degF", "°C", 100.0),
        (0.0, "°C", "K", 273.15),
        (800.0, "W/m²", "kW/m2", 0.8),
        (250.0, "EUR/MWh", "€/kWh", 0.25),
        (5.0, "%", "p.u.", 0.05),
        (2.0, "kWh", "MJ", 7.2),
        (1013.0, "mbar", "hPa", 1013.0),
        (180.0, "deg", "rad", std::f64::consts::PI),
        (2.0, "Nm³/min", "Nm3/h", 120.0),
        (1.0, "KW", "W", 1000.0),
        (3.0, "widgets", "widgets", 3.0),
    ] {
        assert_eq!(converted(number, from, to), Ok(right), "{from} to {to}");
    }
}

#[test]
fn others_are_refused_naming_both_modules() {
    let pairs = [
        ("kW", "V"),
        ("kW", "kWh"),
        ("kW", "kvar"),
        ("rpm", "Hz"),
        ("EUR", "USD"),
        ("kW", "mw"),
        ("Nm3/h", "m3/h"),
        ("m", "9^9^9^9 m"),
        ("m", "0 m"),
        ("1", "999d999"),
        ("1", "m-d99999"),
        ("1", "1e-99999999"),
        ("1", "fib 99999999"),
    ];
    for (from, to) in pairs {
        let both =
            format!("block `load` is in {from} to module `source`, but in {to} to module `sink`");
        is_refused(converted(1.0, from, to), &[&both]);
    }
}
