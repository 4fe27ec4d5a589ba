//! Going on from a checkpoint, or from a recording's last mark.

use fskernel_core::{Pace, Period, PlaybackError, Purpose, Settings};
use fuss_proto::LOAD;
use fuss_proto::kernel::{BlockKind, Failure, Uploads, from_module};

use crate::declare::{Block, CHANNEL, Module, VALUE, module, ticker};
use crate::driver::{Driver, ms};
use crate::scripts::{RESTORE, Script, recorded, take_checkpoints, up_to_last_mark};

/// The recording of a run in which every call got an empty answer.
fn idle_recording(modules: &[Module], steps: u64) -> Script {
    let mut run = Driver::start_with(modules, recorded(steps), "");
    run.drain();
    up_to_last_mark(&run.recording())
}

fn saving_edge() -> Module {
    ticker("edge").edge().uploads(CHANNEL).saves()
}

#[test]
fn a_checkpoint_brings_memory_places_time_and_state_and_may_fork() {
    let reader = module("reader").timer("rare", 1000, 50, 0).reads(CHANNEL).reads(VALUE);
    let modules = [ticker("model").writes(VALUE).writes(CHANNEL).saves(), reader];
    let mut run = Driver::start(&modules);
    run.kernel.ask_for_checkpoint().unwrap();
    run.cycle("model", &[(VALUE, 0, 1), (CHANNEL, 0, 2)]);
    run.save("model", 77);

    let fork = Purpose::Restore { fork: Some(9), inherited: None };
    let mut restored = Driver::playing(&modules, "", run.checkpoint(), fork);
    assert_eq!(restored.waiting_for(), ["model is loading its state"]);
    assert_eq!(restored.cycle("model", &[]).state, Some(77));
    let call = restored.take("reader");
    assert_eq!((call.time_ms, call.seed, call.numbers()), (50, 9, vec![2, 1]));
}

#[test]
fn periodic_checkpoints_come_at_multiples_and_at_the_limit() {
    let checkpoints = Some("4".parse::<Period>().unwrap());
    let mut run = Driver::start_with(&[ticker("a")], Settings { checkpoints, ..recorded(10) }, "");
    run.drain();
    assert_eq!(
        take_checkpoints(&mut run.kernel).map(|taken| taken.step).collect::<Vec<_>>(),
        [4, 8, 10]
    );
}

#[test]
fn a_run_that_came_to_its_own_end_gives_no_checkpoint_to_go_on_from() {
    let mut run = Driver::start(&[ticker("a")]);
    run.kernel.ask_for_checkpoint().unwrap();
    let call = run.take("a");
    run.answer_with(&call, &[], |answer| answer.outcome = Some("won".into()));
    assert_eq!(take_checkpoints(&mut run.kernel).count(), 0);
}

#[test]
fn a_paced_run_goes_on_at_once() {
    let modules = [ticker("a")];
    let paced = Settings { pace: Pace::Times(1.0), ..Settings::default() };
    let run = Driver::gathering(&modules, paced, "");
    let mut restored = run.play(&modules, idle_recording(&modules, 50), RESTORE);
    assert_eq!(restored.drain().len(), 51);
    assert_eq!(restored.kernel.next_wake(), Some(ms(100)));
}

#[test]
fn modules_that_do_not_repeat_the_recording_fail_the_restore() {
    let modules = [ticker("a").writes(VALUE)];
    let mut restored = Driver::playing(&modules, "", idle_recording(&modules, 2), RESTORE);
    restored.cycle("a", &[(VALUE, 0, 1)]);
    restored.assert_failed("does not repeat its recording: at step 0, in phase `tick`");
}

#[test]
fn a_recording_with_no_mark_is_refused() {
    let mut run = Driver::gathering(&[ticker("a")], Settings::default(), "");
    let refusal = run.kernel.play(Box::new(std::iter::empty()), RESTORE).unwrap_err();
    assert_eq!(refusal, PlaybackError::NeverSetUp.into());
}

#[test]
fn an_edge_that_is_lost_before_it_has_loaded_still_gets_its_state() {
    let modules = [saving_edge(), ticker("model")];
    let mut run = Driver::start_with(&modules, recorded(1), "");
    run.save("edge", 1);
    ["edge", "model"].iter().for_each(|name| _ = run.cycle(name, &[]));
    run.save("edge", 2);

    let mut restored = Driver::playing(&modules, "", up_to_last_mark(&run.recording()), RESTORE);
    restored.leave("edge");
    assert!(restored.kernel.note_exit("edge"));
    restored.cycle("model", &[]);
    for _ in 0..2 {
        restored.join(&modules[0]);
        assert_eq!(restored.take("edge").state, Some(2));
    }
}

#[test]
fn an_edge_that_is_late_for_the_restore_loads_when_it_has_answered() {
    let modules = [ticker("edge").edge().after("greet", fuss_proto::RESTORE).joins(LOAD, None)];
    let more = "[phases.greet]\ndeadline = '50ms'";
    let mut restored = Driver::playing(&modules, more, idle_recording(&modules, 1), RESTORE);
    restored.set_clock(ms(50));
    assert_eq!([(); 3].map(|()| restored.cycle("edge", &[]).phase), ["greet", LOAD, "tick"]);
}

#[test]
fn a_checkpoint_has_the_uploads_that_a_saved_state_knows_of_and_no_later_ones() {
    let modules = [saving_edge(), ticker("model").reads(CHANNEL).saves()];
    let upload = |run: &mut Driver, number| {
        let changes = run.changes("edge", &[(CHANNEL, 0, number)]);
        run.send("edge", from_module::Kind::Uploads(Uploads { changes }));
    };
    let mut run = Driver::start(&modules);
    run.kernel.ask_for_checkpoint().unwrap();
    ["edge", "model"].iter().for_each(|name| _ = run.cycle(name, &[]));
    upload(&mut run, 1);
    run.save("edge", 1);
    upload(&mut run, 2);
    run.save("model", 0);

    let mut restored = Driver::playing(&modules, "", run.checkpoint(), RESTORE);
    ["edge", "model"].iter().for_each(|name| _ = restored.cycle(name, &[]));
    assert_eq!(restored.take("model").numbers(), [1]);
}

#[test]
fn messages_that_an_edge_slept_through_are_still_there() {
    const ALARM: Block = Block("alarm", BlockKind::Channel);
    let edge = module("edge").edge().after("publish", "tick").reads(CHANNEL).wakes_on(ALARM);
    let modules = [edge, ticker("model").writes(CHANNEL).writes(ALARM)];
    let mut run = Driver::start_with(&modules, recorded(1), "");
    run.cycle("model", &[(CHANNEL, 0, 1)]);

    let mut restored = Driver::playing(&modules, "", up_to_last_mark(&run.recording()), RESTORE);
    restored.cycle("model", &[(CHANNEL, 0, 1)]);
    restored.cycle("model", &[(ALARM, 0, 2)]);
    assert_eq!(restored.take("edge").numbers(), [1, 2]);
}

#[test]
fn the_past_of_an_optional_module_outlasts_the_instance_that_waits_to_go_on() {
    let modules = [ticker("model"), ticker("spare").writes(VALUE)];
    let mut run = Driver::start_with(&modules, recorded(2), "optional = true");
    for step in 0..2 {
        run.cycle("spare", &[(VALUE, 0, step)]);
        run.cycle("model", &[]);
    }

    let script = up_to_last_mark(&run.recording());
    let mut restored = Driver::playing(&modules, "optional = true", script, RESTORE);
    restored.send("spare", from_module::Kind::Failure(Failure::default()));
    (0..2).for_each(|_| _ = restored.cycle("model", &[]));
    assert_eq!((restored.json(VALUE), restored.kernel.has_joined("spare")), ("1".into(), false));
}
