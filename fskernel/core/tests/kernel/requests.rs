//! What comes from outside a phase: uploads, and the request phases that they set off.

use fskernel_core::{Ending, Settings};
use fuss_proto::Payload;
use fuss_proto::kernel::{BlockKind, Row, UploadRequest, Uploads, from_module};

use crate::declare::{Block, CHANNEL, INTEGER, VALUE, module, ticker};
use crate::driver::{Call, Driver};
use crate::scripts::{VERIFY, recorded};

fn summary(calls: Vec<Call>) -> Vec<String> {
    calls
        .iter()
        .map(|call| format!("{}@{} {:?}", call.phase, call.time_ms, call.numbers()))
        .collect()
}

#[test]
fn a_request_runs_once_for_each_message_during_a_hold() {
    let server = module("b").serves("serve", CHANNEL);
    let mut run = Driver::start(&[ticker("a").after("reply", "serve").reads(CHANNEL), server]);
    run.cycle("a", &[]);
    run.hold("a", None);
    run.upload(CHANNEL, &[1, 2]).unwrap();
    let served = summary(run.drain());
    assert_eq!(served, ["serve@100 [1]", "reply@100 [1]", "serve@100 [2]", "reply@100 [2]"]);
    assert_eq!(run.kernel.status().step, 2);
}

#[test]
fn a_request_runs_during_a_pause() {
    let paused = Settings { paused: true, ..Settings::default() };
    let mut run = Driver::start_with(&[ticker("a").serves("serve", CHANNEL)], paused, "");
    run.upload(CHANNEL, &[5]).unwrap();
    assert_eq!(summary(run.drain()), ["serve@0 [5]"]);
}

#[test]
fn the_requests_of_the_last_step_are_served_however_the_run_ends() {
    let modules = [ticker("a").writes(CHANNEL).serves("serve", CHANNEL).writes(VALUE)];
    for (limit, outcome, is_interrupted) in
        [(1, None, false), (9, Some("won"), false), (9, None, true)]
    {
        let play = |run: &mut Driver| {
            let (call, outcome) = (run.take("a"), outcome.map(String::from));
            run.answer_with(&call, &[(CHANNEL, 0, 1), (CHANNEL, 0, 2)], |it| it.outcome = outcome);
            (1..=2).for_each(|n| assert_eq!(run.cycle("a", &[(VALUE, 0, n)]).numbers(), [n]));
            assert_eq!((run.report().steps, run.json(VALUE)), (1, "2".into()));
        };
        let mut run = Driver::start_with(&modules, recorded(limit), "");
        if is_interrupted {
            run.kernel.end_after_step(Ending::Interrupted);
        }
        play(&mut run);
        let mut replay = Driver::playing(&modules, "", run.recording(), VERIFY);
        play(&mut replay);
        assert_eq!(replay.kernel.difference(), None);
    }
}

#[test]
fn a_stream_of_requests_does_not_stop_time() {
    let mut run = Driver::start(&[ticker("a").serves("serve", CHANNEL)]);
    for _ in 0..10 {
        run.upload(CHANNEL, &[1]).unwrap();
        run.cycle("a", &[]);
    }
    assert!(run.kernel.status().step >= 3);
}

#[test]
fn requests_that_set_themselves_off_are_refused() {
    const OTHER: Block = Block("other", BlockKind::Channel);
    let direct = module("a").serves("serve", CHANNEL).after("reply", "serve").writes(CHANNEL);
    Driver::start(&[direct]).assert_failed("writes channel `channel` in phase `reply`");
    let mutual = module("a").serves("x", CHANNEL).writes(OTHER).serves("y", OTHER).writes(CHANNEL);
    Driver::start(&[mutual]).assert_failed("which that channel sets off");
}

#[test]
fn uploads_are_numbered_and_commit_between_steps() {
    let mut run = Driver::start(&[ticker("a").reads(VALUE).after("next", "tick").reads(VALUE)]);
    assert_eq!((run.upload(VALUE, &[1]), run.upload(VALUE, &[2])), (Ok(1), Ok(2)));
    let calls = (0..3).map(|_| run.cycle("a", &[])).collect();
    assert_eq!(summary(calls), ["tick@0 []", "next@0 []", "tick@100 [2]"]);
}

#[test]
fn a_module_uploads_only_what_it_declared() {
    let edge = ticker("a").reads(VALUE).reads(CHANNEL).with(CHANNEL, |block| block.uploads = true);
    let mut run = Driver::start(&[edge]);
    for write in [(CHANNEL, 0, 1), (VALUE, 0, 2)] {
        let changes = run.changes("a", &[write]);
        run.send("a", from_module::Kind::Uploads(Uploads { changes }));
    }
    assert_eq!(run.notices[0].1, "block `value` is not declared for uploads");
    run.cycle("a", &[]);
    assert_eq!(run.take("a").numbers(), [1]);
}

#[test]
fn a_tool_uploads_only_what_fits_the_block() {
    let mut run = Driver::start(&[ticker("a").reads(VALUE)]);
    let mut check = |block: &str, type_name: &str, bytes: &'static [u8], words: &str| {
        let rows = vec![Row { key: 0, payload: Some(Payload::from_bytes(bytes)) }];
        let request = UploadRequest { block: block.into(), type_name: type_name.into(), rows };
        let refusal = run.kernel.upload(request).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    };
    check("valeu", INTEGER, b"", "Did you mean `value`?");
    check("value", "fuss.data.v1.Text", b"", "holds fuss.data.v1.Integer");
    check("value", INTEGER, b"\x08", "no valid fuss.data.v1.Integer");
}
