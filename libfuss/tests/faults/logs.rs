//! A log is whole whatever happens, and goes on when its run is restored.

use serde_json::Value;

use crate::faults::checkpoints::SMALL_DISK;
use crate::faults::stage::{AUDITED, kill};
use crate::support::{Sandbox, WALKERS, eventually};

/// The journal gains columns in every step.
const LOGS: &str = "--log journal --log positions --log moves";

fn logs(sandbox: &Sandbox) -> [String; 3] {
    ["journal.csv", "positions.csv", "moves.csv"].map(|file| sandbox.text(file))
}

/// Returns its rows, less the empty cells at their ends.
#[track_caller]
pub fn whole_rows(log: &str) -> Vec<&str> {
    let width = |line: &str| line.split(',').count();
    assert!(log.is_empty() || log.starts_with("time,step") && log.ends_with('\n'), "{log}");
    assert!(log.lines().all(|line| Some(width(line)) == log.lines().next().map(width)), "{log}");
    log.lines().skip(1).map(|row| row.trim_end_matches(',')).collect()
}

#[test]
fn a_restored_run_ends_with_the_logs_of_one_that_was_never_stopped() {
    let sandbox = Sandbox::new(WALKERS);
    sandbox.run(&format!("--steps 30 {LOGS}"));
    let whole = logs(&sandbox);
    sandbox.run(&format!(
        "--steps 20 {LOGS} --record run.mcap --checkpoint at-{{step}} --checkpoint-every 7"
    ));
    for file in ["at-20", "at-7 --record again.mcap", "run.mcap", "again.mcap"] {
        sandbox.restore(&format!("{file} --steps 30 {LOGS}"));
        assert_eq!(logs(&sandbox), whole, "from {file}");
    }
    assert!(!sandbox.has("journal.csv.part1"));
}

#[test]
fn a_log_of_another_run_is_not_continued_but_kept() {
    let sandbox = Sandbox::new(WALKERS);
    sandbox.run("--steps 5 --log moves --checkpoint saved");
    sandbox.rig("run scenario.toml --seed 8 --steps 9 --log moves").succeeds();
    let other = sandbox.text("moves.csv");
    let restored = sandbox.rig("run --restore saved --steps 7 --log moves");
    restored.says("moves.csv.part1");
    restored.succeeds();
    assert_eq!(sandbox.text("moves.csv.part1"), other);
    assert_eq!(whole_rows(&sandbox.text("moves.csv")).len(), 4);
}

#[test]
fn rows_that_a_restored_run_does_not_make_again_are_kept_and_can_be_gone_on_from() {
    for departure in ["at-7 --seed 8 --steps 30", "at-7 --steps 9", "short.mcap --steps 9"] {
        let sandbox = Sandbox::new(WALKERS);
        sandbox.run("--steps 5 --record short.mcap");
        sandbox.run("--steps 20 --log moves --checkpoint at-{step} --checkpoint-every 7");
        let parent = sandbox.text("moves.csv");
        let restored = sandbox.rig(&format!("run --restore {departure} --log moves"));
        restored.says("has not made again");
        restored.succeeds();
        assert_eq!(sandbox.text("moves.csv.part1"), parent);
        sandbox.restore("at-14 --steps 20 --log moves");
        assert_eq!(sandbox.text("moves.csv"), parent);
    }
}

#[test]
fn a_restore_that_fails_leaves_the_log_as_it_was() {
    let sandbox = Sandbox::new(AUDITED);
    sandbox.run("--steps 20 --log count --record run.mcap");
    let before = sandbox.text("count.csv");
    let restore = "RIG_SKIPS=1 exec rig run --restore run.mcap --log count";
    sandbox.shell(restore).fails_with("does not repeat its recording");
    assert_eq!((sandbox.text("count.csv"), sandbox.hidden_files(".")), (before, Vec::new()));
}

#[test]
fn a_killed_run_s_log_names_all_its_columns() {
    let sandbox = Sandbox::new(WALKERS);
    let run = sandbox.launch("--pace 1 --single-process --log journal=log");
    eventually(|| (whole_rows(&sandbox.text("log")).len() > 50).then_some(()));
    kill(run.pid());
    run.finish();
    assert!(whole_rows(&sandbox.text("log")).len() > 50);
}

#[test]
fn on_a_full_disk_a_log_has_whole_rows_and_the_run_says_so() {
    let sandbox = Sandbox::new(AUDITED);
    let options = "scenario.toml --seed 7 --steps 9000 --single-process --json --log positions=log";
    let full = sandbox.shell(&format!("{SMALL_DISK} run {options}")).finish();
    let report: Value = serde_json::from_str(&full.stdout).unwrap();
    let words = "the log log could not be written to its end: File too large";
    assert!(
        full.status.code() == Some(1) && report["unsaved"].to_string().contains(words),
        "{full:?}"
    );
    assert!(whole_rows(&sandbox.text("log")).len() > 1000);
}

#[test]
fn a_log_into_a_pipe_or_beside_the_result_names_late_columns_again() {
    let sandbox = Sandbox::new(WALKERS);
    let run =
        "rig run scenario.toml --steps 60 --pace 1 --single-process --log journal=/dev/stdout";
    for redirection in ["| cat", ""] {
        let printed = sandbox.shell(&format!("{run} {redirection}")).succeeds();
        let (log, result) = printed.split_once("reached the step limit").unwrap();
        let parts = log.split("time,step").skip(1).map(|part| format!("time,step{part}"));
        let counts: Vec<_> = parts.map(|part| whole_rows(&part).len()).collect();
        assert!(counts.len() > 1 && counts.iter().sum::<usize>() == 60, "{counts:?}");
        assert!(result.contains("60 steps"), "{result}");
    }
}

#[test]
fn text_stays_text_and_a_number_that_is_none_does_not_become_text() {
    for (words, number) in [("NaN", "NaN"), ("TRUE", "0.0"), ("-Infinity", "-Infinity")] {
        let sandbox = Sandbox::new(&format!("modules.herald.parameters.words = '{words}'"));
        sandbox.run("--steps 1 --single-process --log words --log number");
        assert_eq!(whole_rows(&sandbox.text("words.csv")), [format!("0,1,'{words}")]);
        assert_eq!(whole_rows(&sandbox.text("number.csv")), [format!("0,1,{number}")]);
    }
}
