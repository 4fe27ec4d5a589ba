//! A file that is cut short or corrupt is used as far as it is whole, and named.

use std::collections::BTreeSet;
use std::sync::Arc;

use fskernel::{Archive, Flaw};
use fuss_proto::recording::entry;

use crate::faults::fixtures::with_fixtures;
use crate::faults::stage::{AUDITED, result};
use crate::support::Sandbox;

/// The entries that can be read from these bytes, and why there are no more.
fn read(sandbox: &Sandbox, bytes: &[u8]) -> Result<(Vec<entry::Kind>, Option<Flaw>), String> {
    sandbox.write("damaged", bytes);
    let archive = Archive::open(&sandbox.path().join("damaged"))?;
    let flaw = Arc::clone(&archive.flaw);
    Ok((archive.into_entries().collect(), flaw.get().cloned()))
}

/// Places with the bit to flip there: all of the headers and the footer, and a share of the rest.
fn flips(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let is_chosen = |&at: &usize| at < 256 || at + 256 > bytes.len() || at % 7 == 0;
    (0..bytes.len()).filter(is_chosen).map(|at| (at, 1 << (at % 8)))
}

fn flipped(bytes: &[u8], at: usize, bits: u8) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at] ^= bits;
    bytes
}

#[test]
fn no_flipped_byte_of_a_recording_changes_an_entry() {
    let sandbox = with_fixtures();
    let bytes = sandbox.read("run.mcap");
    let (whole, _) = read(&sandbox, &bytes).unwrap();
    for (at, bits) in flips(&bytes) {
        match read(&sandbox, &flipped(&bytes, at, bits)) {
            Err(error) => assert!(error.contains("damaged"), "at {at}: {error}"),
            Ok((entries, Some(Flaw::Damaged(_)))) => assert!(whole.starts_with(&entries), "{at}"),
            Ok((_, flaw)) => panic!("a flip of {bits:#x} at {at} was taken for {flaw:?}"),
        }
    }
}

#[test]
fn a_checkpoint_with_any_byte_flipped_or_cut_off_is_refused() {
    let sandbox = with_fixtures();
    let (bytes, path) = (sandbox.read("checkpoint.mcap"), sandbox.path().join("damaged"));
    for (at, bits) in flips(&bytes) {
        for damaged in [&flipped(&bytes, at, bits), &bytes[..at]] {
            sandbox.write("damaged", damaged);
            let error = Archive::open(&path).and_then(Archive::into_restore).err();
            assert!(error.is_some_and(|e| e.contains(path.to_str().unwrap())), "at {at}");
        }
    }
}

#[test]
fn the_commands_name_a_damaged_file() {
    let sandbox = with_fixtures();
    let (checkpoint, recording) = (sandbox.read("checkpoint.mcap"), sandbox.read("run.mcap"));
    sandbox.write("bad", flipped(&checkpoint, checkpoint.len() / 4, 0x10));
    sandbox.rig("run --restore bad").fails_with("the checkpoint bad is corrupt");
    sandbox.write("bad", &checkpoint[..checkpoint.len() - 1]);
    sandbox.rig("run --restore bad").fails_with("the checkpoint bad is truncated");
    for at in (100..recording.len()).step_by(recording.len() / 20) {
        sandbox.write("bad", flipped(&recording, at, 0x10));
        sandbox.rig("replay bad --verify --single-process").fails_with("bad is corrupt");
    }
}

#[test]
fn a_truncated_recording_replays_and_restores_as_far_as_it_is_whole() {
    let sandbox = Sandbox::new(AUDITED);
    let report = sandbox.run("--steps 140 --pace 1 --record run.mcap");
    let (bytes, mut reached) = (sandbox.read("run.mcap"), BTreeSet::new());
    for length in (0..bytes.len()).step_by(bytes.len() / 60) {
        sandbox.write("cut", &bytes[..length]);
        let replay = sandbox.rig("replay cut --verify --json --single-process").finish();
        assert!(replay.stderr.contains("cut is truncated"), "{length}: {replay:?}");
        let restored = sandbox.rig("run --restore cut --json --single-process --steps 140");
        if replay.status.success() {
            let replay: serde_json::Value = serde_json::from_str(&replay.stdout).unwrap();
            assert_eq!(replay["truncated"], true);
            if reached.insert(replay["steps"].as_u64()) {
                let steps = format!("--steps {} --single-process", replay["steps"]);
                assert_eq!(result(&replay), result(&sandbox.run(&steps)));
            }
            assert_eq!(result(&restored.json()), result(&report), "{length}");
        } else {
            assert!(reached.is_empty(), "{length}: {replay:?}");
            restored.fails_with("cut is truncated");
        }
    }
    assert!(reached.len() > 2 && reached.contains(&Some(140)), "{reached:?}");
}

#[test]
fn a_recording_that_ends_before_the_setup_has_nothing_to_go_on_from() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.launch("--steps 1 --record run.mcap").succeeds();
    let bytes = sandbox.read("run.mcap");
    let mut beginnings = (0..bytes.len()).step_by(16).map(|length| &bytes[..length]);
    sandbox.write("run.mcap", beginnings.find(|part| read(&sandbox, part).is_ok()).unwrap());
    let restored = sandbox.rig("run --restore run.mcap --single-process --steps 5");
    restored.fails_with("run.mcap is truncated before its run was set up");
}

#[test]
fn a_newer_format_is_refused() {
    let sandbox = with_fixtures();
    let mut bytes = sandbox.read("run.mcap");
    let field = b"format\x01\0\0\x001";
    let at = bytes.windows(field.len()).position(|window| window == field).unwrap();
    bytes[at + field.len() - 1] = b'9';
    sandbox.write("newer", bytes);
    for command in ["replay newer", "run --restore newer"] {
        sandbox.rig(command).fails_with("newer has format 9, and this release reads up to 2");
    }
}
