//! `fuss soccer league`

use std::fs;

use crate::soccer::log;
use crate::support::Sandbox;

const LEAGUE: &str =
    "soccer league --json --seed 5 server::half_time=30 server::game_log_compression=0";

#[test]
fn each_team_meets_each_other_under_its_own_name_and_the_table_adds_up() {
    let sandbox = Sandbox::new("");
    fs::write(sandbox.path().join("own.toml"), "format = 1").unwrap();
    let teams = "--team Reds=builtin --team Blues=own.toml --team Greens=builtin";
    sandbox.fuss(&format!("{LEAGUE} {teams} --matches 1")).succeeds();
    let summary = sandbox.fuss("soccer league --run-dir league-1 --matches 2 --json").json();
    let rows = csv::Reader::from_path(sandbox.path().join("league-1/matches.csv")).unwrap();
    let rows: Vec<_> = rows.into_records().map(Result::unwrap).collect();
    let column = |index| Vec::from_iter(rows.iter().map(|row| &row[index]));
    assert_eq!(column(0)[..4], ["Reds-Blues-1", "Reds-Greens-1", "Blues-Greens-1", "Reds-Blues-2"]);
    assert_eq!(column(3), ["5", "6", "7", "8", "9", "10"]);
    let (name, _) = log(&sandbox.path().join("league-1/Reds-Blues-2"), "rcg");
    assert!(name.contains("-Blues_") && name.contains("-vs-Reds_"), "{name}");

    let table = summary["table"].as_array().unwrap();
    for place in table {
        let own = rows.iter().filter_map(|row| {
            let goals = [5, 6].map(|index| row[index].parse::<u64>().unwrap());
            [1, 2]
                .iter()
                .position(|&index| place["team"] == row[index])
                .map(|it| [goals[it], goals[1 - it]])
        });
        let points = own
            .clone()
            .map(|[ours, theirs]| if ours > theirs { 3 } else { u64::from(ours == theirs) });
        assert_eq!(place["points"], points.sum::<u64>());
        assert_eq!(place["goals_against"], own.map(|[_, theirs]| theirs).sum::<u64>());
    }
    assert!(table.is_sorted_by_key(|place| -place["points"].as_i64().unwrap()));
    assert!(
        table[0]["points"] != table[2]["points"]
            && table[0]["rating"].as_i64() > table[2]["rating"].as_i64(),
        "{table:?}"
    );
    assert!(sandbox.text("league-1/table.csv").starts_with("team,matches,wins,draws,losses,"));
    sandbox.fuss("soccer batch --run-dir league-1").fails_with("Use `fuss soccer league`");
}

#[test]
fn a_league_that_cannot_be_played_is_refused() {
    let sandbox = Sandbox::new("");
    for (teams, words) in [
        ("--team a=builtin", "needs two teams or more"),
        ("--team a=builtin --team A=builtin", "would have the same name"),
        ("--team builtin --team b=builtin", "give a name and a team"),
        ("--team ../a=builtin --team b=builtin", "a team's name has"),
    ] {
        let finished = sandbox.fuss(&format!("{LEAGUE} {teams}")).finish();
        assert!(!finished.status.success() && finished.stderr.contains(words), "{finished:?}");
    }
}
