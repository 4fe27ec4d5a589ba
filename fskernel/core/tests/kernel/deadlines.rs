//! Phases that go on without a member that is late.

use fskernel_core::Settings;

use crate::declare::{CHANNEL, Module, VALUE, module, ticker};
use crate::driver::{Driver, ms};
use crate::scripts::{VERIFY, recorded};

const DEADLINE: &str = "[phases.tick]\ndeadline = '50ms'\n[blocks]\nvalue = 1\nchannel = [5]";

fn modules() -> [Module; 2] {
    [ticker("slow").reads(VALUE).writes(VALUE).reads(CHANNEL), module("b").after("next", "tick")]
}

#[test]
fn a_late_answer_is_dropped_and_what_it_read_comes_again() {
    let mut run = Driver::start_with(&modules(), Settings::default(), DEADLINE);
    let call = run.take("slow");
    assert_eq!(run.kernel.next_wake(), Some(ms(50)));
    run.set_clock(ms(50));
    run.cycle("b", &[]);
    assert!(run.called().is_empty(), "it gets no call while it owes an answer");
    run.answer(&call, &[(VALUE, 0, 2)]);
    assert_eq!(run.json(VALUE), "1");
    assert_eq!(run.take("slow").numbers(), [1, 5]);
}

#[test]
fn a_lost_module_is_not_waited_for_past_the_deadline() {
    let mut run = Driver::start_with(&modules(), Settings::default(), DEADLINE);
    run.leave("slow");
    for step in 1..=3 {
        run.set_clock(ms(50 * step));
        run.cycle("b", &[]);
    }
    run.join(&modules()[0]);
    let call = run.take("slow");
    assert_eq!((call.time_ms, call.numbers()), (300, vec![1, 5]));
    assert_eq!(run.kernel.status().modules[1].phases[0].missed_deadlines, 3);
}

#[test]
fn a_replay_misses_what_the_recording_missed_and_nothing_else() {
    let mut run = Driver::start_with(&modules(), recorded(3), DEADLINE);
    let call = run.take("slow");
    for step in 1..=2 {
        run.set_clock(ms(50 * step));
        run.cycle("b", &[]);
    }
    run.answer(&call, &[(VALUE, 0, 2)]);
    run.cycle("slow", &[(VALUE, 0, 3)]);
    run.drain();

    let mut replay = Driver::playing(&modules(), DEADLINE, run.recording(), VERIFY);
    assert_eq!(replay.cycle("slow", &[(VALUE, 0, 2)]).time_ms, 0);
    (0..2).for_each(|_| _ = replay.cycle("b", &[]));
    replay.set_clock(ms(1000));
    assert_eq!(replay.cycle("slow", &[(VALUE, 0, 3)]).numbers(), [1, 5]);
    replay.drain();
    assert_eq!((replay.kernel.difference(), replay.json(VALUE)), (None, "3".into()));
}

#[test]
fn an_edge_whose_answer_ahead_missed_its_phase_may_answer_ahead_again() {
    let edge = module("edge").before("input", "tick").writes(CHANNEL).after("publish", "tick");
    let more = "[phases.input]\ndeadline = '50ms'";
    let mut run =
        Driver::start_with(&[edge, ticker("model").reads(CHANNEL)], Settings::default(), more);
    let call = run.take("edge");
    run.set_clock(ms(50));
    run.release("edge", Some(("input", &[(CHANNEL, 0, 1)])));
    run.answer(&call, &[]);
    run.cycle("model", &[]);
    run.hold("edge", None);
    run.release("edge", Some(("input", &[(CHANNEL, 0, 2)])));
    assert_eq!(run.take("model").numbers(), [1, 2]);
}

#[test]
fn a_deadline_must_name_a_phase_that_can_have_one() {
    for (phase, words) in [("tock", "Did you mean `tick`"), ("setup", "can have no deadline")] {
        let more = format!("[phases.{phase}]\ndeadline = '1s'");
        Driver::start_with(&[ticker("a")], Settings::default(), &more).assert_failed(words);
    }
}
