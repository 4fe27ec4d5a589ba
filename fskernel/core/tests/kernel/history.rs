//! The hash of every step's state.

use fskernel_core::Settings;
use xxhash_rust::xxh3::xxh3_128;

use crate::declare::{CHANNEL, Module, TABLE, VALUE, ticker};
use crate::driver::{Driver, Write, payload, steps};
use crate::scripts::RESTORE;

fn writer() -> [Module; 1] {
    [ticker("a").writes(VALUE).writes(TABLE).writes(CHANNEL)]
}

fn with_history(count: u64) -> Settings {
    Settings { history: true, ..steps(count) }
}

fn digest_and_history(steps: &[&[Write]]) -> (String, String) {
    let mut run = Driver::start_with(&writer(), with_history(steps.len() as u64), "");
    steps.iter().for_each(|writes| _ = run.cycle("a", writes));
    (run.report().digest, run.report().history.unwrap())
}

#[test]
fn runs_that_differ_on_the_way_and_end_alike_have_one_digest_and_two_histories() {
    let one =
        digest_and_history(&[&[(TABLE, 1, 1), (TABLE, 2, 2)], &[(TABLE, 1, 0), (TABLE, 2, 0)]]);
    let other =
        digest_and_history(&[&[(TABLE, 1, 2), (TABLE, 2, 1)], &[(TABLE, 1, 0), (TABLE, 2, 0)]]);
    assert!(one.0 == other.0 && one.1 != other.1);
}

#[test]
fn it_is_of_the_state_and_not_of_how_that_was_written() {
    assert_eq!(
        digest_and_history(&[&[(VALUE, 0, 1), (VALUE, 0, 2), (CHANNEL, 0, 3)], &[(VALUE, 0, 2)]]),
        digest_and_history(&[&[(VALUE, 0, 2)], &[]])
    );
}

#[test]
fn it_is_as_the_manual_specifies() {
    let hash = |parts: &[&[u8]]| {
        let framed = parts.iter().map(|part| [&(part.len() as u64).to_le_bytes(), *part].concat());
        xxh3_128(&framed.flatten().collect::<Vec<_>>())
    };
    let row = |block: &str, key: u64, number| {
        hash(&[block.as_bytes(), &key.to_le_bytes(), payload(number).unwrap().bytes()])
    };
    let states = [row("value", 0, 5), row("value", 0, 6).wrapping_add(row("table", 3, 7))];
    let chain = |history: u128, state: u128| hash(&[&history.to_le_bytes(), &state.to_le_bytes()]);
    let (_, history) = digest_and_history(&[&[(VALUE, 0, 5)], &[(VALUE, 0, 6), (TABLE, 3, 7)]]);
    assert_eq!(history, format!("{:032x}", states.into_iter().fold(0, chain)));
}

#[test]
fn it_goes_on_from_a_checkpoint_that_has_one() {
    let restored_after = |settings| {
        let mut run = Driver::start_with(&writer(), settings, "");
        run.kernel.ask_for_checkpoint().unwrap();
        run.cycle("a", &[(TABLE, 1, 1)]);
        Driver::gathering(&writer(), with_history(2), "").play(&writer(), run.checkpoint(), RESTORE)
    };
    let mut restored = restored_after(with_history(2));
    restored.cycle("a", &[(TABLE, 1, 2)]);
    let whole = digest_and_history(&[&[(TABLE, 1, 1)], &[(TABLE, 1, 2)]]);
    assert_eq!(restored.report().history, Some(whole.1));
    restored_after(steps(2)).assert_failed("kept no history");
}
