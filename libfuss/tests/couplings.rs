//! Modules that step side by side, on a problem whose answer is known.

use std::time::Duration;

use libfuss::{Cycle, Declaration, Module, Phase, Program, Result, Trial, Value};
use serde::Deserialize;

const OWN: Value<f64> = Value::new("own");
const OTHER: Value<f64> = Value::new("other");

/// `own' = gain * other`. Two of them make a sine and a cosine.
#[derive(Deserialize)]
struct Integrator {
    gain: f64,
    #[serde(default)]
    is_rigid: bool,
}

impl Module for Integrator {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::timer("step", Duration::from_millis(100))).reads(OTHER).updates(OWN);
        if !self.is_rigid {
            me.takes_any_interval();
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let change = self.gain * cycle.download(OTHER)? * cycle.interval()?.as_secs_f64();
        cycle.upload(OWN, cycle.download(OWN)? + change)
    }
}

const CIRCLE: &str = "
until = '6s'
blocks = { sine = 0.0, cosine = 1.0 }
modules.a = { kind = 'integrator', parameters.gain = 1, blocks = { own = 'sine', other = 'cosine' } }
modules.b = { kind = 'integrator', parameters.gain = -1, blocks = { own = 'cosine', other = 'sine' } }
[couplings.circle]
modules = ['a', 'b']
";

fn trial(scenario: &str) -> Result<Trial> {
    Trial::start(&Program::new().module::<Integrator>("integrator"), scenario)
}

/// That of the sine, at the end.
fn error_with(keys: &str) -> f64 {
    let trial = trial(&format!("{CIRCLE}{keys}")).unwrap();
    trial.step(1_000_000).unwrap();
    (trial.download(Value::<f64>::new("sine")).unwrap() + 0.279_415_498_198_925_86).abs()
}

#[test]
fn prediction_and_a_tolerance_each_make_the_error_smaller() {
    let (held, predicted) = (error_with("predict = false"), error_with(""));
    assert!(predicted < held / 4.0, "{predicted} and {held}");
    assert_eq!(error_with("hold = ['sine', 'cosine']"), held);
    let errors = [3, 4, 5, 6].map(|digits| error_with(&format!("tolerance = 1e-{digits}")));
    assert!(errors.is_sorted_by(|looser, tighter| *looser > 5.0 * tighter), "{errors:?}");
}

#[test]
fn a_coupling_that_cannot_work_is_refused() {
    let tolerant = format!("{CIRCLE}tolerance = 1e-3");
    for (old, new, words) in [
        ("parameters.gain = 1", "parameters = { gain = 1, is_rigid = true }", "varying length"),
        ("['a', 'b']", "['a']", "Name it in the coupling too"),
        ("['a', 'b']", "['a', 'bb']", "Did you mean `b`?"),
        ("1e-3", "2", "between 0 and 1"),
        ("tolerance = 1e-3", "hold = ['sin']", "Did you mean `sine`?"),
    ] {
        let error = trial(&tolerant.replace(old, new)).and_then(|it| it.step(1)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
