//! Joining, leaving, and taking over a name.

use fskernel_core::Settings;
use fuss_proto::kernel::{Achieved, from_module};

use crate::declare::{CHANNEL, TABLE, VALUE, module, ticker};
use crate::driver::Driver;

#[test]
fn the_run_starts_when_all_have_joined() {
    let modules = [ticker("a"), ticker("b")];
    let mut run = Driver::gathering(&modules, Settings::default(), "");
    run.join(&modules[1]);
    assert_eq!(run.waiting_for(), ["a has not joined"]);
    assert!(run.called().is_empty());
    run.join(&modules[0]);
    assert_eq!(run.called(), ["a", "b"]);
}

#[test]
fn a_lost_module_repeats_its_phase_from_the_same_memory() {
    let reader = module("b").after("next", "tick").reads(VALUE).reads(TABLE).reads(CHANNEL);
    let writer = ticker("a").writes(VALUE).writes(TABLE).writes(CHANNEL);
    let mut run = Driver::start(&[writer, reader.clone()]);
    run.cycle("a", &[(VALUE, 0, 1), (TABLE, 0, 2), (CHANNEL, 0, 3)]);
    run.cycle("b", &[]);
    run.cycle("a", &[(CHANNEL, 0, 4)]);
    assert_eq!(run.take("b").numbers(), [4]);
    run.leave("b");
    assert_eq!(run.waiting_for(), ["b is lost in phase `next`, and has not joined again"]);
    run.join(&reader);
    assert_eq!(run.take("b").numbers(), [1, 2, 4]);
}

#[test]
fn a_replaced_instance_is_stopped_and_not_listened_to() {
    let mut run = Driver::gathering(&[ticker("a")], Settings::default(), "");
    let old = run.join(&ticker("a"));
    run.join(&ticker("a"));
    assert_eq!(run.notices, [(old, "a new instance took over the name `a`".into())]);
    run.send_as(old, from_module::Kind::Achieved(Achieved::default()));
    assert_eq!(run.kernel.status().step, 0);
    run.cycle("a", &[]);
    assert_eq!(run.kernel.status().step, 1);
}

#[test]
fn a_takeover_between_an_answer_and_its_commit_loses_and_repeats_nothing() {
    let a = ticker("a").reads(VALUE).writes(VALUE).reads(CHANNEL);
    let more = "[blocks]\nchannel = [5]";
    let mut run = Driver::start_with(&[a.clone(), ticker("b")], Settings::default(), more);
    assert_eq!(run.cycle("a", &[(VALUE, 0, 7)]).numbers(), [5]);
    run.join(&a);
    run.cycle("b", &[]);
    assert_eq!(run.take("a").numbers(), [7]);
}

#[test]
fn a_new_instance_must_declare_the_same() {
    let mut run = Driver::start(&[ticker("a")]);
    run.join(&ticker("a").reads(VALUE));
    run.assert_failed("module `a`: it declares other phases or blocks");
}

#[test]
fn a_guest_joins_between_steps_and_is_dropped_when_lost() {
    let mut run = Driver::start(&[ticker("a").writes(VALUE)]);
    run.join(&module("guest").after("next", "tick").reads(VALUE));
    run.cycle("a", &[(VALUE, 0, 7)]);
    assert_eq!(run.called(), ["a"]);
    run.cycle("a", &[]);
    assert_eq!(run.take("guest").numbers(), [7]);
    run.leave("guest");
    assert_eq!(run.take("a").time_ms, 200);
    assert!(!run.kernel.plan().contains("guest"));
}

#[test]
fn a_late_timer_starts_at_its_next_turn() {
    let mut run = Driver::start(&[ticker("a")]);
    (0..3).for_each(|_| _ = run.cycle("a", &[]));
    run.join(&module("guest").timer("slow", 175, 0, 0));
    run.cycle("a", &[]);
    assert_eq!(run.take("guest").time_ms, 350);
}

#[test]
fn a_guest_that_spoils_the_plan_is_turned_away() {
    let mut run = Driver::start(&[ticker("a").writes(VALUE)]);
    let guest = run.join(&ticker("guest").writes(VALUE));
    run.cycle("a", &[]);
    assert!(matches!(&run.notices[..], [(to, why)] if *to == guest && why.contains("both write")));
    assert_eq!(run.called(), ["a"]);
}
