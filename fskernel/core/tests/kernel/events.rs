//! Event phases: who is called when, and what is refused.

use fskernel_core::Settings;
use fuss_proto::NEVER;
use fuss_proto::kernel::BlockKind::Value;

use crate::declare::{Block, CHANNEL, TABLE, VALUE, module, ticker};
use crate::driver::{Call, Driver, ms, steps};
use crate::scripts::{VERIFY, recorded};

const OTHER: Block = Block("other", Value);

impl Driver {
    /// Answers the module's next call by asking for this time.
    #[track_caller]
    fn wake_at(&mut self, name: &str, time_ms: u64) -> Call {
        let call = self.take(name);
        self.answer_with(&call, &[], |it| it.wake_at_ns = Some(time_ms.saturating_mul(1_000_000)));
        call
    }
}

fn turns(calls: Vec<Call>) -> Vec<String> {
    calls.iter().map(|call| format!("{} {} {}", call.time_ms, call.phase, call.module)).collect()
}

#[test]
fn all_members_run_at_time_zero_and_then_only_those_that_are_due() {
    let mut run = Driver::start(&["a", "b", "c"].map(|name| module(name).event("go", 0)));
    run.wake_at("a", 70);
    run.wake_at("b", 30);
    assert_eq!(run.kernel.status().modules[0].due_ns, None);
    run.wake_at("c", 70);
    assert_eq!(run.kernel.status().modules[0].due_ns, Some(70_000_000));
    assert_eq!(turns(run.drain()), ["30 go b", "70 go a", "70 go c"]);
    let report = run.report();
    assert_eq!((report.steps, report.time, &*report.outcome), (3, ms(70), "no event is left"));
}

#[test]
fn the_latest_request_counts_from_whichever_phase_and_can_withdraw_the_earlier() {
    for (time_ms, expected) in [(20, "20 go a"), (NEVER, "100 tick a")] {
        let mut run = Driver::start_with(&[ticker("a").event("go", 0)], steps(3), "");
        run.wake_at("a", 10);
        run.wake_at("a", time_ms);
        assert_eq!(turns(run.drain()), [expected]);
    }
}

#[test]
fn a_write_wakes_only_if_it_changes_something_that_is_read() {
    let listener = module("b").event("hear", 0).wakes_on(VALUE).wakes_on(TABLE);
    let listener = listener.with(TABLE, |table| table.keys = vec![1]);
    let mut run = Driver::start(&[ticker("a").writes(VALUE).writes(TABLE), listener]);
    run.cycle("b", &[]);
    let (five, row) = ((VALUE, 0, 5), (TABLE, 1, 0));
    for (write, wakes) in
        [(five, true), (five, false), ((TABLE, 2, 0), false), (row, true), (row, false)]
    {
        run.cycle("a", &[write]);
        assert_eq!(run.called(), [if wakes { "b" } else { "a" }], "{write:?}");
        wakes.then(|| run.cycle("b", &[]));
    }
}

#[test]
fn a_timer_s_member_is_skipped_while_its_value_stays_the_same() {
    let mut run = Driver::start(&[
        ticker("a").writes(VALUE),
        module("b").after("then", "tick").wakes_on(VALUE),
    ]);
    for (number, is_called) in [(1, true), (1, false), (2, true)] {
        run.cycle("a", &[(VALUE, 0, number)]);
        assert_eq!(run.called() == ["b"], is_called);
        is_called.then(|| run.cycle("b", &[]));
    }
}

#[test]
fn a_woken_phase_follows_the_round_unless_its_priority_is_lower() {
    for (priority, expected) in
        [(1, ["100 early c", "100 woken b"]), (0, ["100 woken b", "100 early c"])]
    {
        let modules = [
            module("a").timer("source", 100, 100, 1).writes(VALUE),
            module("b").event("woken", priority).wakes_on(VALUE),
            module("c").timer("early", 100, 100, -1),
        ];
        let mut run = Driver::start_with(&modules, steps(4), "");
        run.cycle("b", &[]);
        run.cycle("a", &[(VALUE, 0, 1)]);
        assert_eq!(turns(run.drain()), expected);
    }
}

#[test]
fn a_run_waits_for_an_edge_that_may_wake_a_member_and_uploads_make_no_endless_instant() {
    let modules =
        [module("a").event("hear", 0).wakes_on(CHANNEL), module("b").edge().uploads(CHANNEL)];
    let mut run = Driver::start(&modules);
    run.cycle("a", &[]);
    for number in 0..10_100 {
        run.upload(CHANNEL, &[number]).unwrap();
        assert_eq!(run.cycle("a", &[]).numbers(), [number]);
    }
    assert_eq!(run.kernel.ending(), None);
}

#[test]
fn a_guest_s_event_phase_runs_as_it_joins_and_its_alarm_leaves_with_it() {
    let (mut run, guest) = (Driver::start(&[ticker("a")]), module("g").event("go", 0));
    run.cycle("a", &[]);
    run.join(&guest);
    run.cycle("a", &[]);
    assert_eq!(run.wake_at("g", 250).time_ms, 100);
    run.join(&guest);
    run.cycle("a", &[]);
    assert_eq!(run.cycle("g", &[]).time_ms, 200);
    assert_eq!(run.cycle("a", &[]).time_ms, 300);
}

#[test]
fn a_replay_takes_an_edge_s_times_from_the_recording_and_names_a_module_that_asks_for_another() {
    let modules = [module("a").event("go", 0), module("b").edge().event("go", 0)];
    let mut run = Driver::start_with(&modules, recorded(9), "");
    run.wake_at("a", 50);
    run.wake_at("b", 20);
    run.drain();
    let recording = run.recording();
    for (time_ms, difference) in
        [(50, None), (60, Some("asked to wake at 60ms, and before at 50ms"))]
    {
        let mut replay = Driver::playing(&modules, "", recording.clone(), VERIFY);
        replay.wake_at("a", time_ms);
        replay.drain();
        assert_eq!(replay.kernel.difference().map(|it| &*it.what), difference);
        assert_eq!(replay.report().steps, if difference.is_some() { 1 } else { 3 });
    }
}

#[test]
fn an_endless_instant_names_its_circle() {
    let modules = [
        module("a").event("ping", 0).wakes_on(OTHER).writes(VALUE),
        module("b").event("pong", 0).wakes_on(VALUE).writes(OTHER),
        module("c").event("listen", 0).wakes_on(VALUE),
    ];
    let (mut run, mut number) = (Driver::start(&modules), 0);
    while let Some(name) = run.called().pop() {
        number += 1;
        let block = [("a", VALUE), ("b", OTHER)].into_iter().filter(|it| it.0 == name);
        run.cycle(&name, &Vec::from_iter(block.map(|(_, block)| (block, 0, number))));
    }
    run.assert_failed(
        "time stands still at 0s, after 10000 rounds of events: module `a` wakes `b` through block \
         `value`, module `b` wakes `a` through block `other`. ",
    );

    let mut run = Driver::start(&[module("a").event("again", 0)]);
    while run.kernel.ending().is_none() {
        run.wake_at("a", 5);
    }
    run.assert_failed(
        "at 5ms, after 10000 rounds of events: module `a` asks to wake at the time that it is",
    );
}

#[test]
fn a_time_that_cannot_be_kept_is_refused() {
    let mut run = Driver::start(&[module("a").event("go", 0)]);
    run.wake_at("a", 50);
    run.wake_at("a", 49);
    run.assert_failed("module `a`: it asked to wake at 49ms, but the time is 50ms already");

    let mut run = Driver::start(&[ticker("a")]);
    run.wake_at("a", 50);
    run.assert_failed("has joined no event phase");

    let mut run = Driver::start(&[ticker("a").event("up", 0).event("wait", 0)]);
    run.wake_at("a", 50);
    run.assert_failed("could be for event phase `up` or `wait`");

    let deadline = "[phases.go]\ndeadline = '1s'";
    Driver::start_with(&[module("a").event("go", 0)], Settings::default(), deadline)
        .assert_failed("test.toml:2: event phase `go` can have no deadline");
}
