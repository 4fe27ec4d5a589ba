//! Loops whose answers are known.

use std::time::Duration;

use libfuss::{
    Cycle, Declaration, Edge, Link, Module, Phase, Program, Result, Table, Trial, Value,
};
use serde::Deserialize;

const X: Value<f64> = Value::new("x");
const Y: Value<f64> = Value::new("y");
const SEEN: Value<Vec<f64>> = Value::new("seen");
const STEP: Duration = Duration::from_millis(100);

/// `y = offset + slope * x + drift * t`, kept within `bound` of zero.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    phase: String,
    offset: f64,
    slope: f64,
    drift: f64,
    bound: Option<f64>,
    least_rounds: u32,
}

fn phase(name: &str) -> Phase {
    match name {
        "after" => Phase::after(name, "tick", 0),
        "event" => Phase::event(name),
        _ => Phase::timer(name, STEP),
    }
}

impl Module for Line {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(phase(&self.phase)).reads(X).writes(Y);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let y =
            self.offset + self.slope * cycle.download(X)? + self.drift * cycle.time().as_secs_f64();
        if cycle.round() + 1 < self.least_rounds {
            cycle.ask_for_another_round();
        }
        cycle.upload(Y, self.bound.map_or(y, |bound| y.clamp(-bound, bound)))
    }
}

/// A backward Euler step of `y' = gain * x - decay * y`.
#[derive(Deserialize)]
struct Store {
    gain: f64,
    decay: f64,
    level: f64,
    /// Where `level` is kept between steps.
    kept: String,
    #[serde(skip)]
    before: f64,
}

impl Module for Store {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(phase("tick")).reads(X).updates(Y);
        if self.kept != "in its block" {
            me.private_state();
        }
        if self.kept == "by itself" {
            me.handles_rounds();
        } else if self.kept == "saved" {
            me.join_phase(Phase::named(Phase::SAVE));
            me.join_phase(Phase::named(Phase::LOAD));
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        match (cycle.phase(), &*self.kept) {
            (Phase::SAVE, _) => return cycle.save_state(self.level.to_le_bytes().into()),
            (Phase::LOAD, _) => {
                self.level = f64::from_le_bytes(cycle.saved_state().unwrap().try_into()?);
                return Ok(());
            }
            (_, "in its block") if cycle.step() > 0 => self.level = *cycle.download(Y)?,
            (_, "saved") => {}
            _ if cycle.round() > 0 => self.level = self.before,
            _ => self.before = self.level,
        }
        let h = STEP.as_secs_f64();
        self.level = (self.level + h * self.gain * cycle.download(X)?) / (1.0 + h * self.decay);
        cycle.upload(Y, self.level)
    }
}

/// Keeps every `x` that it is shown.
#[derive(Deserialize)]
struct Witness;

impl Module for Witness {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::event("witness")).wakes_on_change(X).updates(SEEN);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        cycle.upload(SEEN, [&cycle.download(SEEN)?[..], &[*cycle.download(X)?]].concat())
    }
}

impl Edge for Witness {
    fn declare(&self, _: &mut Declaration) {}

    async fn run(self, link: &mut Link) -> Result {
        link.next_phase().await.map_or(Ok(()), |_| Err("it has joined no phase".into()))
    }
}

#[derive(Clone, PartialEq, prost::Message)]
struct Number {
    #[prost(double, tag = "1")]
    value: f64,
}

libfuss::protobuf_data!(&[], "fuss.data.v1": Number);

/// Its zeros are left out of their encoding.
const FLOWS: Table<Number> = Table::new("flows");
const HEADS: Value<Vec<f64>> = Value::new("heads");

/// Three equations whose first has the solution zero, with flows a billion times the heads.
#[derive(Deserialize)]
struct Network {
    gives_heads: bool,
}

impl Module for Network {
    fn declare(&self, me: &mut Declaration) {
        let tick = me.join_phase(phase("tick"));
        _ = if self.gives_heads {
            tick.reads(FLOWS).writes(HEADS)
        } else {
            tick.reads(HEADS).writes(FLOWS)
        };
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if self.gives_heads {
            let flows = cycle.download(FLOWS)?;
            let [a, b, c] =
                [0, 1, 2].map(|key| flows.get(key).map_or(0.0, |flow| flow.value) / 1e9);
            return cycle.upload(HEADS, vec![-3.0 * a, 8.0 - 2.0 * b - c, 10.0 - b - 4.0 * c]);
        }
        let heads = cycle.download(HEADS)?;
        (0..)
            .zip(heads)
            .try_for_each(|(key, head)| cycle.upload(FLOWS, (key, Number { value: head * 1e9 })))
    }
}

fn start(scenario: &str) -> Result<Trial> {
    let program =
        Program::new().module::<Line>("line").module::<Store>("store").module::<Network>("network");
    Trial::start(&program.module::<Witness>("witness").edge::<Witness>("edge"), scenario)
}

/// `a` makes `x` of `y`, and `b` makes `y` of `x`.
fn pair(kind: &str, a: &str, b: &str, more: &str) -> String {
    format!(
        "modules.a = {{ kind = '{kind}', parameters = {{ {a} }}, blocks = {{ x = 'y', y = 'x' }} }}
         modules.b = {{ kind = '{kind}', parameters = {{ {b} }} }}
         modules.witness = {{}}
         [loops.both]
         modules = ['a', 'b']
         {more}"
    )
}

/// `x = 3 - 2y` and `y = 0.8x + t`.
fn swinging(phases: [&str; 2], more: &str) -> String {
    let a = format!("phase = '{}', offset = 3, slope = -2", phases[0]);
    pair("line", &a, &format!("phase = '{}', slope = 0.8, drift = 1", phases[1]), more)
}

/// What the witness has seen after its call at time zero, if that came before the loop.
fn seen(scenario: &str) -> Result<Vec<f64>> {
    let trial = start(scenario)?;
    trial.step(60)?;
    Ok(trial.download(SEEN)?.into_iter().skip_while(|&x| x == 0.0).collect())
}

#[track_caller]
fn assert_near(found: &[f64], expected: impl Iterator<Item = f64>) {
    assert!(found.len() > 10, "{found:?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() < 1e-8, "{found} is not {expected}");
    }
}

#[track_caller]
fn assert_fails(scenario: &str, words: &str) {
    let error = seen(scenario).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn a_loop_that_swings_outward_settles_in_a_few_rounds_and_only_that_is_seen() -> Result {
    let in_turn = [["tick", "after"], ["tick", "tock"], ["tock", "tick"], ["tick", "event"]];
    for (phases, limit) in in_turn.map(|it| (it, 3)).into_iter().chain([(["tick", "tick"], 4)]) {
        let found = seen(&swinging(phases, &format!("limit = {limit}")))?;
        assert_near(&found, (0..).map(|step| (3.0 - 0.2 * f64::from(step)) / 2.6));
        assert_fails(&swinging(phases, "accelerate = false"), "has not settled");
    }
    Ok(())
}

#[test]
fn an_implicit_step_of_two_stateful_modules_equals_the_monolithic_one() -> Result {
    let monolithic = std::iter::successors(Some((1.0, 0.5)), |&(x, y): &(f64, f64)| {
        // x' = 30y - x and y' = -20x - 2y, by Cramer's rule.
        let determinant = 1.1 * 1.2 + 3.0 * 2.0;
        Some(((1.2 * x + 3.0 * y) / determinant, (1.1 * y - 2.0 * x) / determinant))
    });
    for kept in ["saved", "in its block", "by itself"] {
        let a = format!("gain = 30, decay = 1, level = 1, kept = '{kept}'");
        let b = format!("gain = -20, decay = 2, level = 0.5, kept = '{kept}'");
        assert_near(
            &seen(&pair("store", &a, &b, "tolerance = 1e-12"))?,
            monolithic.clone().skip(1).map(|it| it.0),
        );
    }
    Ok(())
}

#[test]
fn a_steep_curve_that_saturates_settles() -> Result {
    let control = "phase = 'tick', offset = 20, slope = -50, bound = 1";
    let found = seen(&pair("line", control, "phase = 'after', slope = 1, drift = 0.1", ""))?;
    assert_near(&found, (0..).map(|step| (20.0 - 0.5 * f64::from(step)) / 51.0));
    Ok(())
}

#[test]
fn rows_and_arrays_of_any_scale_are_accelerated_and_zeros_do_no_harm() -> Result {
    let trial = start(
        "modules.a = { kind = 'network', parameters.gives_heads = true }
         modules.b = { kind = 'network', parameters.gives_heads = false }
         loops.all = { modules = ['a', 'b'], tolerance = 1e-4, limit = 12 }",
    )?;
    trial.step(3)?;
    let heads = trial.download(HEADS)?;
    let errors =
        heads.iter().zip([0.0, 15.0 / 7.0, 11.0 / 7.0]).map(|(found, exact)| (found - exact).abs());
    assert!(heads.len() == 3 && errors.fold(0.0, f64::max) < 1e-12, "{heads:?}");
    assert_eq!(
        seen(&pair(
            "line",
            "phase = 'tick', slope = -2",
            "phase = 'tick', slope = 3",
            "limit = 1"
        ))?,
        [0.0; 0]
    );
    Ok(())
}

#[test]
fn a_module_can_ask_for_another_round() {
    let asking = |limit| pair("line", "phase = 'tick', least_rounds = 5", "phase = 'tick'", limit);
    assert!(seen(&asking("limit = 5")).is_ok());
    assert_fails(&asking("limit = 4"), "In round 4, its last, module `a` asked for another");
    assert_fails(
        "modules.line.parameters = { phase = 'tick', least_rounds = 2 }",
        "where no loop repeats it",
    );
}

#[test]
fn a_loop_with_no_solution_names_the_instant_the_blocks_and_their_changes() {
    let lines = |a, more| pair("line", a, "phase = 'after', slope = 1", more);
    assert_fails(
        &lines("phase = 'tick', slope = 1, drift = 5", "limit = 20\naccelerate = false"),
        "loop `both` has not settled at time 100ms. In round 20, its last, block `y` changed by 5.00e-1, \
         block `x` changed by 5.00e-1. The tolerance is 1e-9.",
    );
    assert_fails(
        &lines("phase = 'tick', offset = 1, slope = 1e200", "accelerate = false"),
        "in round 3, a number that is not finite was written to block `y` and block `x`",
    );
}

#[test]
fn acceleration_makes_no_solution_out_of_rounding() {
    for phase in ["tick", "after"] {
        for (offset, slope) in [(0.1, 1.0), (0.3, 1.1), (1e-3, 3.0), (7e5, 0.7), (-0.7, -1.3)] {
            let a = format!("phase = 'tick', offset = {offset:?}, slope = {slope:?}");
            let b = format!("phase = '{phase}', offset = 0.2, slope = {:?}", 1.0 / slope);
            assert_fails(&pair("line", &a, &b, "limit = 1000"), "has not settled at time 0s");
        }
    }
}

#[test]
fn what_cannot_be_repeated_is_refused_before_the_run() {
    let store = |kept| format!("gain = 1, decay = 1, level = 1, kept = '{kept}'");
    assert_fails(
        &pair("store", &store("saved"), &store("hidden"), ""),
        ":5: module `b` has private state that cannot be put back",
    );
    let good = swinging(["tick", "tick"], "");
    for (scenario, words) in [
        (
            format!("modules.edge = {{}}\n{good}").replace("'b']", "'edge']"),
            "module `edge` is an edge",
        ),
        (good.replace("'b']", "'witnes']"), "no module `witnes`. Did you mean `witness`?"),
        (good.replace("'b']", "'a']"), "module `a` is in loop `both` already"),
        (good.replace("['a', 'b']", "[]"), "a loop needs modules"),
        (good.replace("b = { kind", "b = { optional = true, kind"), "module `b` is optional"),
        (format!("{good}tolerance = -1"), "a tolerance must be zero or more"),
        (format!("{good}[phases.tick]\ndeadline = '1s'"), "since module `a` is in a loop"),
    ] {
        assert_fails(&scenario, words);
    }
}
