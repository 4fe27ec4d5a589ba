//! Modules that the run can do without are dropped, where others would stall or fail it.

use fskernel_core::Settings;
use fuss_proto::Payload;

use crate::declare::{CHANNEL, Module, TABLE, VALUE, module, ticker};
use crate::driver::{Driver, ms};
use crate::scripts::{VERIFY, recorded};

/// The scenario's last section is that of `spare`.
const OPTIONAL: &str = "optional = true\ntimeout = '2s'";

fn with_spare(host: Module, spare: Module) -> Driver {
    Driver::start_with(&[host, spare], Settings::default(), OPTIONAL)
}

fn watch(run: &mut Driver, time_ms: u64) {
    run.kernel.watch(ms(time_ms));
    run.set_clock(ms(time_ms));
}

#[track_caller]
fn assert_dropped(run: &Driver, words: &str) {
    assert!(matches!(&run.notices[..], [(_, why)] if why.contains(words)), "{:?}", run.notices);
    assert_eq!((run.kernel.ending(), run.kernel.has_joined("spare")), (None, false));
}

#[test]
fn one_that_does_not_answer_is_dropped_after_its_timeout() {
    let mut run = with_spare(ticker("host"), ticker("spare"));
    run.cycle("host", &[]);
    watch(&mut run, 1999);
    assert_eq!(run.waiting_for(), ["spare is in phase `tick`"]);
    assert_eq!(run.kernel.status().waiting_for[0].waited_ns, 1_999_000_000);
    watch(&mut run, 2000);
    assert_dropped(&run, "has not answered phase `tick` in 2s");
    watch(&mut run, 1_000_000);
    assert_eq!(run.waiting_for(), ["host is in phase `tick`"]);
}

#[test]
fn the_run_starts_without_one_that_does_not_come() {
    let modules = [ticker("host"), ticker("spare")];
    let mut run = Driver::gathering(&modules, Settings::default(), OPTIONAL);
    run.join(&modules[0]);
    assert_eq!(run.waiting_for(), ["spare has not joined"]);
    watch(&mut run, 2000);
    assert_eq!(run.called(), ["host"]);
}

#[test]
fn an_observer_that_never_reads_is_dropped() {
    let mut run = with_spare(ticker("host"), ticker("spare").observes());
    while run.called().contains(&"host".into()) {
        run.cycle("host", &[]);
    }
    assert_eq!(run.waiting_for(), ["spare is far behind as an observer"]);
    watch(&mut run, 2000);
    assert_dropped(&run, "has not read what it observes");
}

#[test]
fn bytes_of_another_type_do_not_reach_a_reader() {
    let mut run = with_spare(ticker("host").reads(VALUE), ticker("spare").writes(VALUE));
    let call = run.take("spare");
    let garbage = Some(Payload::from_bytes(vec![0xff]));
    run.answer_with(&call, &[(VALUE, 0, 1)], |answer| answer.changes[0].payload = garbage);
    assert_dropped(&run, "for block `value`");
}

#[test]
fn a_clash_over_a_row_costs_the_spare_module_all_its_writes() {
    let mut run = with_spare(ticker("z-host").writes(TABLE), ticker("spare").writes(TABLE));
    run.cycle("spare", &[(TABLE, 1, 7), (TABLE, 2, 7)]);
    run.cycle("z-host", &[(TABLE, 1, 8)]);
    assert_dropped(&run, "both wrote row 1");
    assert_eq!(run.json(TABLE), r#"{"1":8}"#);
}

#[test]
fn the_slowest_reader_of_a_full_channel_is_dropped_in_the_replay_too() {
    let spare = module("spare").timer("rare", 1000, 900, 0).reads(CHANNEL).writes(VALUE);
    let modules = [ticker("host").writes(CHANNEL), spare];
    let flood = vec![(CHANNEL, 0, 1); (1 << 18) + 1];
    let mut run = Driver::start_with(&modules, recorded(20), OPTIONAL);
    run.cycle("host", &flood);
    assert_dropped(&run, "channel `channel` is full");
    run.drain();

    let mut replay = Driver::playing(&modules, OPTIONAL, run.recording(), VERIFY);
    replay.cycle("host", &flood);
    assert_eq!((replay.drain().len(), replay.kernel.difference()), (19, None));
}

#[test]
fn an_answer_ahead_to_the_save_phase_is_refused() {
    let mut run = with_spare(ticker("host"), ticker("spare").saves());
    run.release("spare", Some((fuss_proto::SAVE, &[])));
    assert_dropped(&run, "answered ahead to save or load");
}

#[test]
fn a_misfit_does_not_cost_the_run_a_module_that_gives_a_place_to_others() {
    let mut run = with_spare(module("host").joins("tick", None), ticker("spare").writes(VALUE));
    let misfit = run.join(&ticker("guest").writes(VALUE));
    ["host", "spare"].iter().for_each(|name| _ = run.cycle(name, &[]));
    assert!(matches!(&run.notices[..], [(to, _)] if *to == misfit), "{:?}", run.notices);
    assert_eq!(run.called(), ["host", "spare"]);
}
