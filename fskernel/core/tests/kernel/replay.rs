//! Running a recording again, and naming where it parts from it.

use fskernel_core::{Ending, Purpose};
use fuss_proto::kernel::BlockKind;

use crate::declare::{Block, CHANNEL, Module, TABLE, VALUE, module, ticker};
use crate::driver::{Driver, Write};
use crate::scripts::{Script, VERIFY, recorded};

const ADDRESS: Block = Block("address", BlockKind::Value);
const AS_RECORDED: &[Write] = &[(VALUE, 0, 1), (ADDRESS, 0, 1)];

fn modules() -> [Module; 2] {
    let model = ticker("model").reads(CHANNEL).writes(VALUE).writes(TABLE).writes(ADDRESS);
    let edge = module("edge").edge().before("input", "tick").writes(CHANNEL);
    [edge, model.with(ADDRESS, |block| block.transient = true)]
}

fn three_steps() -> Script {
    let mut run = Driver::start_with(&modules(), recorded(3), "");
    for step in 0..3 {
        run.cycle("edge", &[(CHANNEL, 0, step)]);
        run.upload(CHANNEL, &[10 + step]).unwrap();
        run.cycle("model", AS_RECORDED);
    }
    run.recording()
}

#[test]
fn inputs_and_uploads_come_from_the_recording() {
    let mut replay = Driver::playing(&modules(), "", three_steps(), VERIFY);
    assert!(!replay.kernel.expects("edge"));
    assert!(replay.upload(CHANNEL, &[1]).unwrap_err().contains("takes no other input"));
    let read = [(); 3].map(|()| replay.cycle("model", AS_RECORDED).numbers());
    assert_eq!(read, [vec![0], vec![10, 1], vec![11, 2]]);
    assert_eq!(replay.kernel.ending(), Some(&Ending::Completed("reached the step limit".into())));
    assert_eq!(replay.kernel.difference(), None);
}

#[test]
fn a_difference_is_named_by_step_phase_module_and_block() {
    let check = |writes: &[Write], expected: Option<&str>| {
        let mut replay = Driver::playing(&modules(), "", three_steps(), VERIFY);
        replay.cycle("model", AS_RECORDED);
        replay.cycle("model", writes);
        let expected = expected.map(|e| format!("at step 1, in phase `tick`, module `model` {e}"));
        assert_eq!(replay.kernel.ending().is_some(), expected.is_some());
        assert_eq!(replay.kernel.difference().map(ToString::to_string), expected);
    };
    check(&[(VALUE, 0, 2)], Some("wrote block `value` differently"));
    check(&[], Some("did not write block `value`, which it wrote before"));
    check(
        &[(VALUE, 0, 1), (TABLE, 0, 1)],
        Some("wrote block `table`, which it did not write before"),
    );
    check(&[(VALUE, 0, 1), (ADDRESS, 0, 2)], None);
}

#[test]
fn without_verify_a_changed_module_runs_to_the_end() {
    let purpose = Purpose::Replay { verify: false };
    let mut replay = Driver::playing(&modules(), "", three_steps(), purpose);
    assert_eq!(replay.drain().len(), 3);
    assert_eq!(replay.kernel.difference().map(|first| first.step), Some(0));
}

#[test]
fn a_cut_recording_replays_as_far_as_it_is_whole() {
    let mut script = three_steps();
    script.truncate(4);
    let mut replay = Driver::playing(&modules(), "", script, VERIFY);
    replay.cycle("model", AS_RECORDED);
    assert_eq!(
        replay.kernel.report(Vec::new()).unwrap().outcome,
        "replayed as far as the recording is whole"
    );
}
