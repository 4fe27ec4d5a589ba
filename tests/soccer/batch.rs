//! `fuss soccer batch`

use std::collections::BTreeMap;
use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::soccer::FUSS;
use crate::support::{Sandbox, eventually};

const BATCH: &str = "soccer batch --json --seed 5 server::half_time=20";
/// Every release must open this folder, so it is never changed. A later format gets its own.
const FORMAT_1: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/compatibility/batches/soccer-format-1");

/// With a copy of the stored batch in the folder `old`.
fn with_stored_batch() -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox.shell(&format!("cp -R {} old", shlex::try_quote(FORMAT_1).unwrap())).succeeds();
    sandbox
}

fn rows(sandbox: &Sandbox, file: &str) -> Vec<BTreeMap<String, String>> {
    let reader = csv::Reader::from_path(sandbox.path().join(file)).unwrap();
    reader.into_deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_batch_that_is_killed_or_split_ends_as_one_that_is_not() {
    let sandbox = Sandbox::new("");
    let whole = sandbox.fuss(&format!("{BATCH} --matches 6")).json();
    let count = |name: &str| whole[name].as_u64().unwrap();
    assert_eq!((count("wins") + count("draws") + count("losses"), count("invalid")), (6, 0));
    let matches = rows(&sandbox, "batch-1/matches.csv");
    assert_eq!(
        matches.iter().map(|row| row["goals_for"].parse::<u64>().unwrap()).sum::<u64>(),
        count("goals_for")
    );
    assert_eq!(
        rows(&sandbox, "batch-1/summary.csv")[0]["goals_against"],
        whole["goals_against"].to_string()
    );
    assert!(
        fs::read_to_string(sandbox.path().join("batch-1/summary.svg")).unwrap().contains("A v X")
    );

    // A played the second match on the right.
    let alone = sandbox
        .fuss("soccer match --json --seed 6 --left-name X --right-name A server::half_time=20")
        .json();
    assert_eq!(
        [&matches[1]["goals_for"], &matches[1]["goals_against"]],
        [&alone["right"]["score"].to_string(), &alone["left"]["score"].to_string()]
    );

    let killed = sandbox.fuss(&format!("{BATCH} --matches 6 --run-dir killed --jobs 1"));
    eventually(|| sandbox.path().join("killed/A-X-2/match.log").exists().then_some(()));
    kill_process(Pid::from_raw(killed.pid() as i32).unwrap(), Signal::KILL).unwrap();
    killed.finish();
    assert_eq!(sandbox.fuss("soccer batch --json --run-dir killed").json(), whole);
    assert!(!sandbox.path().join("killed/A-X-1.try1").exists());
    assert_eq!(sandbox.fuss("soccer batch --json --run-dir killed --rerun a-x-1").json(), whole);
    assert!(sandbox.path().join("killed/A-X-1.try1/outcome.json").exists());
    sandbox.fuss("soccer batch --run-dir killed --seed 6").fails_with("differs in --seed");
    sandbox.fuss("soccer batch --run-dir killed --matches 2").fails_with("can only grow");
    sandbox.fuss("soccer batch --run-dir typo --rerun A-X-1").fails_with("is no batch");

    for (shard, unplayed) in [(1, 2), (2, 4)] {
        let part = sandbox
            .fuss(&format!("{BATCH} --matches 6 --shard {shard}/2 --run-dir s{shard}"))
            .json();
        assert_eq!(part["unplayed"], unplayed);
    }
    assert_eq!(sandbox.fuss("soccer batch --json --merge s1 s2").json(), whole);
}

#[test]
fn versions_get_the_same_seeds_and_sides() {
    let sandbox = Sandbox::new("");
    let teams = "--left builtin --left builtin --right builtin --right builtin --matches 2";
    let summary = sandbox.fuss(&format!("{BATCH} {teams}")).json();
    let comparison = &summary["comparisons"][0];
    assert_eq!(
        [&comparison["pairs"], &comparison["significant"]],
        [&Value::from(4), &false.into()]
    );
    // No interval, since every pair has that same gain.
    let gain = &comparison["balance_gain_per_game"];
    assert!(gain["value"] == 0.0 && gain["high"].as_f64() > Some(0.0), "{gain}");
    let fixtures = rows(&sandbox, "batch-1/matches.csv");
    let fixtures = Vec::from_iter(
        fixtures.iter().map(|row| ["match", "seed", "side"].map(|it| &*row[it]).join(" ")),
    );
    assert_eq!(
        fixtures[..5],
        ["A-X1-1 5 left", "B-X1-1 5 left", "A-X2-1 6 left", "B-X2-1 6 left", "A-X1-2 7 right"]
    );
}

#[test]
fn a_team_that_fails_to_start_or_drops_out_makes_its_match_invalid() {
    let sandbox = Sandbox::new("");
    let team = format!("{FUSS} soccer team --port {{port}} --name {{name}}");
    let after_kick_off = format!(
        "until {FUSS} get soccer.world --run-dir batch-*/B-X-1 | grep -q play_on; do sleep 0.1; done"
    );
    let quitter = format!("{team} & {after_kick_off}; echo giving up; kill $!");
    let batch = format!(
        "exec {FUSS} {BATCH} server::half_time=10000 --matches 1 --left 'echo no formation >&2; false' --left '{quitter}'"
    );
    let finished = sandbox.shell(&batch).finish();
    let summary: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!(
        (finished.status.code(), &summary["invalid"], &summary["draws"]),
        (Some(1), &2.into(), &0.into())
    );
    let matches = rows(&sandbox, "batch-1/matches.csv");
    assert!(
        matches[0]["error"].ends_with("\n  no formation") && matches[0]["goals_for"].is_empty()
    );
    let error = &matches[1]["error"];
    assert!(error.starts_with("error: at cycle") && error.ends_with("\n  giving up"), "{error}");
}

#[test]
fn a_team_that_never_comes_is_not_waited_for_in_every_match() {
    let options = "server::connect_wait=4 --matches 5 --jobs 1 --left true --left builtin";
    let finished =
        Sandbox::new("").fuss(&format!("{BATCH} server::half_time=1 {options}")).finish();
    let summary: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!([&summary["invalid"], &summary["unplayed"]], [2, 3]);
    assert!(finished.stderr.contains("error: the left team did not join in time"), "{finished:?}");
}

#[test]
fn a_stored_batch_of_format_1_opens_with_no_match_played() {
    let sandbox = with_stored_batch();
    // Its last match is invalid and would be played again, but belongs to the other shard.
    for options in ["--run-dir old --shard 1/2", "--run-dir merged --merge old"] {
        let finished = sandbox.fuss(&format!("soccer batch --json {options}")).finish();
        assert!(finished.status.code() == Some(1) && finished.stderr.is_empty(), "{finished:?}");
        let summary: Value = serde_json::from_str(&finished.stdout).unwrap();
        // A's second loss is in a shoot-out.
        let expected = json!({
            "/wins": 1, "/draws": 0, "/losses": 2, "/goals_for": 4, "/goals_against": 4,
            "/invalid": 1, "/unplayed": 0, "/teams/B": "patient.toml",
            "/pairings/1/matches": 2, "/pairings/1/goals_for": 3, "/comparisons/0/pairs": 2,
        });
        for (place, value) in expected.as_object().unwrap() {
            assert_eq!(summary.pointer(place), Some(value), "{place} with {options}");
        }
    }
    let matches = rows(&sandbox, "old/matches.csv");
    for row in &matches {
        assert!(!sandbox.path().join("old").join(&row["match"]).join("match.log").exists());
    }
    let second = ["match", "seed", "side", "goals_for"].map(|column| &matches[2][column]);
    assert_eq!(second, ["A-X-2", "4", "right", "1"]);
    assert!(matches[5]["error"].ends_with("has 10 of 11 players."));
}

#[test]
fn a_stored_batch_of_a_later_format_is_refused() {
    for file in ["old/batch.json", "old/A-X-2/outcome.json"] {
        let (sandbox, later) = (with_stored_batch(), r#"{ "format": 99 }"#);
        fs::write(sandbox.path().join(file), later).unwrap();
        sandbox
            .fuss("soccer batch --run-dir old")
            .fails_with(&format!("{file} has format 99, and this release reads up to"));
        assert_eq!(fs::read_to_string(sandbox.path().join(file)).unwrap(), later);
    }
}

#[test]
fn a_damaged_outcome_costs_only_its_own_match() {
    let sandbox = Sandbox::new("");
    let batch = "soccerbots batch --json --matches 2 --minutes 1 --left base --right base --seed 1";
    let whole = sandbox.fuss(batch).json();
    fs::write(sandbox.path().join("batch-1/A-X-2/outcome.json"), "{\"form").unwrap();
    let again = sandbox.fuss(&format!("{batch} --run-dir batch-1")).finish();
    assert!(
        again.stderr.contains("--rerun A-X-2") && again.stderr.contains("1 to play"),
        "{again:?}"
    );
    assert_eq!(serde_json::from_str::<Value>(&again.stdout).unwrap(), whole);
}

#[test]
fn parameters_that_would_spoil_every_match_are_named_at_the_start() {
    let sandbox = Sandbox::new("");
    sandbox.fuss("soccer batch server::team_l_start=true").fails_with("by --left and --right");
    assert!(!sandbox.path().join("batch-1").exists());
    for (name, value) in [("coach", "on"), ("auto_mode", "off"), ("half_time", "0")] {
        let batch = sandbox.fuss(&format!("soccer batch --matches 1 server::{name}={value}"));
        let said = eventually(|| Some(batch.stderr()).filter(|said| said.contains("1 to play")));
        assert!(said.contains(name) && said.contains("until a trainer ends it"), "{said}");
        batch.ctrl_c();
        batch.finish();
    }
}
