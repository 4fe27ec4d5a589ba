//! Holding the next step, and answering ahead with the release.

use fuss_proto::kernel::from_module;

use crate::declare::{CHANNEL, VALUE, module, ticker};
use crate::driver::{Driver, ms};

/// `edge` writes before the timer of `model`, and takes its holds after it.
fn with_an_edge() -> Driver {
    let edge = module("edge").before("input", "tick").writes(CHANNEL).writes(VALUE);
    let edge = edge.after("publish", "tick").reads(VALUE);
    let mut run = Driver::start(&[edge, ticker("model").reads(CHANNEL)]);
    run.cycle("edge", &[]);
    run.cycle("model", &[]);
    run
}

#[test]
fn a_hold_lets_its_step_finish_and_stops_the_next() {
    let mut run = Driver::start(&[ticker("a"), module("b").after("next", "tick")]);
    run.hold("a", None);
    assert_eq!(run.drain().len(), 1);
    assert_eq!(run.waiting_for(), ["a holds the step: it is busy"]);
    assert_eq!(run.kernel.next_wake(), None);
    run.send("a", from_module::Kind::HoldReason("nearly there".into()));
    assert_eq!(run.waiting_for(), ["a holds the step: nearly there"]);
    run.release("a", None);
    assert_eq!(run.take("a").time_ms, 100);
}

#[test]
fn a_release_may_come_before_the_phase_is_over() {
    let mut run = Driver::start(&[ticker("a"), ticker("b")]);
    run.hold("a", None);
    run.release("a", None);
    run.cycle("b", &[]);
    assert_eq!(run.called(), ["a", "b"]);
}

#[test]
fn the_step_waits_for_the_last_deadline() {
    let mut run = Driver::start(&[ticker("a"), ticker("b")]);
    run.set_clock(ms(1000));
    run.hold("a", Some(ms(30)));
    run.hold("b", Some(ms(50)));
    assert_eq!(run.kernel.next_wake(), Some(ms(1030)));
    run.set_clock(ms(1049));
    assert_eq!(run.waiting_for(), ["b holds the step: it is busy"]);
    run.set_clock(ms(1050));
    assert_eq!(run.called(), ["a", "b"]);
}

#[test]
fn a_hold_ends_with_its_instance() {
    let mut run = Driver::start(&[ticker("a"), ticker("b")]);
    run.hold("a", None);
    run.cycle("b", &[]);
    run.leave("a");
    assert_eq!(run.called(), ["b"]);
}

#[test]
fn an_answer_ahead_saves_the_call() {
    let mut run = with_an_edge();
    run.hold("edge", None);
    run.release("edge", Some(("input", &[(CHANNEL, 0, 7), (VALUE, 0, 8)])));
    assert_eq!(run.called(), ["model"]);
    assert_eq!(run.cycle("model", &[]).numbers(), [7]);
    assert_eq!(run.take("edge").numbers(), [8], "a value written ahead comes back");
}

#[test]
fn an_answer_ahead_that_crosses_the_call_still_counts_in_that_step() {
    let mut run = with_an_edge();
    for step in 1..=2 {
        run.hold("edge", Some(ms(10)));
        run.set_clock(ms(10 * step));
        run.release("edge", Some(("input", &[(CHANNEL, 0, 1)])));
        assert_eq!(run.cycle("edge", &[(CHANNEL, 0, 2)]).phase, "input");
        assert_eq!(run.cycle("model", &[]).numbers(), [1, 2]);
    }
}

#[test]
fn answering_ahead_twice_is_refused() {
    let mut run = with_an_edge();
    run.release("edge", Some(("input", &[])));
    run.release("edge", Some(("input", &[])));
    run.assert_failed("module `edge`: it answered ahead twice");
}
