//! What a new instance is given, so that it goes on as the lost one would have.

use fskernel_core::RunError;
use fuss_proto::{LOAD, SETUP};

use crate::declare::{CHANNEL, VALUE, module, ticker};
use crate::driver::Driver;

/// The phase and virtual time of each call that waits, and whether it wants an answer.
fn backlog(run: &mut Driver, name: &str) -> Vec<(String, u64, bool)> {
    let calls = std::iter::from_fn(|| run.called().contains(&name.into()).then(|| run.take(name)));
    calls.map(|call| (call.phase, call.time_ms, !call.unanswered)).collect()
}

#[test]
fn a_new_instance_repeats_every_call_and_answers_only_the_open_one() {
    let model = ticker("model").saves();
    let mut run = Driver::start(std::slice::from_ref(&model));
    (0..2).for_each(|_| _ = run.cycle("model", &[]));
    run.join(&model);
    let tick = |time_ms, answered| ("tick".to_owned(), time_ms, answered);
    assert_eq!(backlog(&mut run, "model"), [tick(0, false), tick(100, false), tick(200, true)]);
}

#[test]
fn a_long_call_log_is_cut_and_starts_from_the_saved_state_and_all_that_was_read() {
    let model = ticker("model").reads(VALUE).writes(VALUE).saves();
    let mut run = Driver::start(std::slice::from_ref(&model));
    (0..1024).for_each(|_| _ = run.cycle("model", &[(VALUE, 0, 5)]));
    run.save("model", 77);
    run.join(&model);
    let load = run.take("model");
    assert_eq!((&*load.phase, load.time_ms, load.state), (LOAD, 102_300, Some(77)));
    assert_eq!(run.take("model").numbers(), [5]);
    assert!(run.called().is_empty());
}

#[test]
fn state_that_cannot_be_saved_refuses_checkpoints_and_its_loss_fails_the_run() {
    let mut run = Driver::start(&[ticker("model").private()]);
    assert_eq!(run.kernel.ask_for_checkpoint(), Err(RunError::Unsavable("model".into()).into()));
    run.leave("model");
    run.assert_failed("module `model` was lost at step 0, and its private state with it");
}

#[test]
fn an_edge_with_private_state_is_not_rolled_forward() {
    let mut run = Driver::start(&[ticker("edge").edge().saves()]);
    run.leave("edge");
    run.assert_failed("go on with --restore");
}

#[test]
fn an_instance_starts_with_setup_or_with_load_and_never_with_both() {
    let edge = ticker("edge").edge().joins(SETUP, None).joins(LOAD, None);
    let mut run = Driver::start(std::slice::from_ref(&edge));
    run.join(&edge);
    assert_eq!([(); 2].map(|()| run.cycle("edge", &[]).phase), [SETUP, "tick"]);
    run.join(&edge);
    assert_eq!([(); 2].map(|()| run.cycle("edge", &[]).phase), [LOAD, "tick"]);
}

#[test]
fn an_instance_that_comes_during_the_setup_never_loads_before_that_is_over() {
    let edge = ticker("edge").edge().after("open", SETUP).joins(LOAD, None);
    let others = module("model").joins(SETUP, None).after("last", "open");
    let mut run = Driver::start(&[edge.clone(), others]);
    run.join(&edge);
    assert_eq!(run.called(), ["model"]);
    run.cycle("model", &[]);
    assert_eq!(run.cycle("edge", &[]).phase, "open");
    run.join(&edge);
    assert_eq!(run.called(), ["model"]);
    run.cycle("model", &[]);
    assert_eq!([(); 2].map(|()| run.cycle("edge", &[]).phase), [LOAD, "tick"]);
}

#[test]
fn an_answer_ahead_outlasts_its_instance() {
    let edge = module("edge").edge().before("input", "tick").writes(CHANNEL);
    let mut run = Driver::start(&[edge.clone(), ticker("model").reads(CHANNEL)]);
    run.cycle("edge", &[]);
    run.release("edge", Some(("input", &[(CHANNEL, 0, 1)])));
    run.join(&edge);
    run.release("edge", Some(("input", &[(CHANNEL, 0, 2)])));
    run.leave("edge");
    run.cycle("model", &[]);
    assert_eq!(run.take("model").numbers(), [1, 2]);
}
