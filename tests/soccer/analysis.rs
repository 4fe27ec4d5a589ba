//! `soccer analyze`, and what `--watch` adds to a match.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::soccer::log;
use crate::support::{Sandbox, has_python, shared};

const MATCH: &str = "soccer match --seed 7 --json --single-process server::half_time=40";
const WATCHED: &str = "--watch --pace unpaced";

#[test]
fn the_sample_match_has_the_figures_that_its_kit_measures() {
    let Some(kit) = shared("match-stats").filter(|_| has_python()) else { return };
    let sample = kit.join("sample/match.rcg.xz");
    let found =
        Sandbox::new("").fuss(&format!("soccer analyze --json {}", sample.display())).json();
    let measured =
        Command::new(kit.join("match-stats")).arg("measure").arg(sample).output().unwrap();
    let measured: BTreeMap<String, String> =
        csv::Reader::from_reader(&measured.stdout[..]).deserialize().next().unwrap().unwrap();
    let teams = &found["logs"][0]["teams"];
    for name in
        "goals kick_ins corner_kicks goal_kicks free_kicks offsides fouls kicks tackles".split(' ')
    {
        let ours = teams[0][name].as_u64().unwrap() + teams[1][name].as_u64().unwrap();
        assert_eq!(ours.to_string(), measured[name], "{name}");
    }
    assert_eq!((&teams[0]["goals"], &found["logs"][0]["flaw"]), (&json!(5), &Value::Null));
    let shots = found["logs"][0]["shots"].as_array().unwrap();
    assert!(
        shots.iter().any(|shot| shot["time"] == 2008 && shot["result"] == "scored"),
        "{shots:?}"
    );
    let (goals, passes) =
        (&found["logs"][0]["goals"], found["logs"][0]["passes"].as_array().unwrap());
    let scored = teams[0]["goals"].as_u64().unwrap() + teams[1]["goals"].as_u64().unwrap();
    assert_eq!(goals.as_array().unwrap().len() as u64, scored);
    assert!(passes.iter().all(|it| it["passes"] == it["times"].as_array().unwrap().len()));
}

#[test]
fn a_log_gives_the_totals_that_the_analyst_found_during_its_match() {
    let sandbox = Sandbox::new("");
    sandbox.fuss(&format!("{MATCH} {WATCHED} --run-dir run --log soccer.analysis")).succeeds();
    let mut live = csv::Reader::from_path(sandbox.path().join("run/soccer.analysis.csv")).unwrap();
    let live: BTreeMap<String, String> = live.deserialize().last().unwrap().unwrap();
    let (name, text) = log(&sandbox.path().join("run"), "rcg");
    let table = sandbox.fuss(&format!("soccer analyze run/{name}")).succeeds();
    let rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize().map(Result::unwrap);
    for (side, row) in
        ["left", "right"].into_iter().zip::<Vec<BTreeMap<String, String>>>(rows.collect())
    {
        assert_ne!(row["passes"], "0");
        for name in ["goals", "possession", "shots", "passes", "interceptions", "kicks"] {
            assert_eq!(row[name], live[&format!("soccer.analysis.{side}.{name}")], "{side} {name}");
        }
    }

    let cut = text.replace(" Left ", " =1+1 ");
    fs::write(sandbox.path().join("cut.rcg"), &cut[..cut.len() / 2]).unwrap();
    let mixed = sandbox.fuss("soccer analyze scenario.toml cut.rcg").finish();
    assert!(
        mixed.stdout.contains("\ncut.rcg,l,'=1+1,") && mixed.status.code() == Some(1),
        "{mixed:?}"
    );
    assert!(
        mixed.stderr.contains("scenario.toml is empty")
            && mixed.stderr.contains("is cut off after cycle")
    );
}

#[test]
fn watching_changes_neither_the_result_nor_what_is_saved() {
    let sandbox = Sandbox::new("");
    let unwatched = sandbox.fuss(MATCH).json();
    let saving = "--record all.mcap --checkpoint {step}.mcap --checkpoint-every 300";
    assert_eq!(sandbox.fuss(&format!("{MATCH} {WATCHED} {saving}")).json(), unwatched);
    for command in [
        "replay all.mcap --verify".into(),
        "replay all.mcap --verify --watch".into(),
        "soccer match --restore 300.mcap".into(),
        format!("soccer match --restore 300.mcap {WATCHED}"),
    ] {
        let again = sandbox.fuss(&format!("{command} --json --single-process")).json();
        assert_eq!(again["digest"], unwatched["digest"], "{command}");
    }
}
