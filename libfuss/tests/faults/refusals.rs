//! A guest that breaks a rule is told which, and the run goes on.

use fuss_proto::kernel::JoinPhase;
use libfuss::Data;

use crate::faults::guest::{Guest, upload};
use crate::support::Sandbox;

const COUNTING: &str = "modules.counter = {}\n";
const IMPATIENT: &str = "modules.guest = { optional = true, elsewhere = true, timeout = '200ms' }";
const PATIENT: &str = "modules.guest = { optional = true, elsewhere = true, timeout = '60s' }";

fn in_tick(reads: &[u32], writes: &[u32]) -> JoinPhase {
    let (reads, writes) = (reads.into(), writes.into());
    JoinPhase { phase: "tick".into(), reads, writes, ..Default::default() }
}

/// The guest joins a paused run, which is then resumed, and `misbehaves`.
#[track_caller]
fn check<T: Data>(
    section: &str,
    (value, phase): (&str, JoinPhase),
    misbehaves: impl FnOnce(&mut Guest),
    words: &str,
) {
    let sandbox = Sandbox::new(&[COUNTING, section].concat());
    let run = sandbox.paused("--record run.mcap");
    let mut guest = Guest::join::<T>(&sandbox, value, phase);
    let stepping = sandbox.tool("step 1000");
    misbehaves(&mut guest);
    let refusal = guest.refusal();
    assert!(refusal.contains("module `guest`") && refusal.contains(words), "{refusal}");
    assert!(run.says(words).contains("The run goes on"));
    sandbox.when(|status| status["step"] == 1000);
    drop((stepping, guest));
    assert_eq!(sandbox.tool("get count").json(), 1000);
    run.ctrl_c();
    sandbox.verifies(&serde_json::from_str(&run.finish().stdout).unwrap());
}

#[test]
fn an_undeclared_write_is_refused() {
    let words = "it wrote block `count` in phase `tick` without declaring so";
    check::<i64>(PATIENT, ("count", in_tick(&[0], &[])), |guest| guest.answer(vec![]), words);
}

#[test]
fn a_block_that_is_declared_with_another_type_is_refused() {
    check::<String>(PATIENT, ("count", in_tick(&[0], &[])), |_| {}, "fuss.data.v1.Text");
}

#[test]
fn bytes_that_are_not_of_the_blocks_type_are_refused() {
    let garbles = |guest: &mut Guest| guest.answer(vec![0xff; 3]);
    check::<i64>(PATIENT, ("own", in_tick(&[], &[0])), garbles, "for block `own`");
}

#[test]
fn an_oversized_block_is_refused() {
    let overdoes = |guest: &mut Guest| guest.answer(vec![0_u8; (128 << 20) + 1].to_bytes());
    let words = "too large for block `own`: the limit is 128 MiB";
    check::<Vec<u8>>(PATIENT, ("own", in_tick(&[], &[0])), overdoes, words);
}

#[test]
fn a_guest_that_never_reads_its_stream_is_dropped() {
    for (observer, fault) in [(false, "answered phase `tick`"), (true, "read what it observes")] {
        let sandbox = Sandbox::new(&[COUNTING, IMPATIENT].concat());
        let run = sandbox.paused("");
        let phase = JoinPhase { observer, ..in_tick(&[0], &[]) };
        let mut guest = Guest::join::<i64>(&sandbox, "count", phase);
        sandbox.tool("step 1000").succeeds();
        let words = format!("module `guest`: it has not {fault} in 200ms");
        assert!(run.says(&words).contains("The run goes on"));
        assert!(guest.refusal().contains(&words));
        assert_eq!(sandbox.tool("get count").json(), 1000);
    }
}

#[test]
fn a_tools_upload_of_another_type_is_refused() {
    let sandbox = Sandbox::new(COUNTING);
    let run = sandbox.paused("--steps 3");
    let refusal = upload(&sandbox, "count", true).unwrap_err();
    assert!(refusal.contains("block `count` holds fuss.data.v1.Integer"), "{refusal}");
    assert_eq!(sandbox.resume(run)["steps"], 3);
}
