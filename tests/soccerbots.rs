//! `fuss soccerbots`, as real processes.

use crate::support::Sandbox;

const EXAMPLE: &str = include_str!("../examples/soccerbots/scenario.toml");

#[test]
fn the_example_is_one_game_in_any_layout_and_after_a_restore() {
    let sandbox = Sandbox::new(&EXAMPLE.replace("minutes = 10", "minutes = 1"));
    let digest =
        |command: &str| sandbox.fuss(&format!("{command} --json")).json()["digest"].clone();
    let whole = digest("run scenario.toml");
    assert_eq!(digest("soccerbots match --seed 7 --minutes 1 --single-process"), whole);
    assert_ne!(digest("run scenario.toml --steps 500 --record half.mcap"), whole);
    assert_eq!(digest("soccerbots match --restore half.mcap"), whole);
}

#[test]
fn a_batch_plays_every_team_and_plots_the_thresholds() {
    let sandbox = Sandbox::new("");
    let summary = sandbox.fuss("soccerbots batch --matches 1 --minutes 5 --seed 1 --json").json();
    let pairings = summary["pairings"].as_array().unwrap();
    assert_eq!((pairings.len(), &summary["invalid"]), (3 * 8, &0.into()));
    let totals = pairings.iter().filter(|it| it["opponent"] == "all");
    assert!(totals.flat_map(|it| [&it["goals_for"], &it["goals_against"]]).all(|it| it != 0));
    let has_plot =
        |name| sandbox.path().join(format!("batch-1/{name}/left-thresholds.svg")).exists();
    assert_eq!(["A-X1-1", "B-X1-1"].map(has_plot), [false, true]);

    sandbox
        .fuss("soccerbots batch --run-dir batch-1 --minutes 2")
        .fails_with("differs in --minutes");
    sandbox.fuss("soccer batch --run-dir batch-1").fails_with("Use `fuss soccerbots batch`");
    sandbox.fuss("soccerbots batch --left bsae").fails_with("there is no team `bsae`");
}

#[test]
fn mistakes_are_named() {
    for (old, new, command, words) in [
        ("bots-field", "# ", "check", "`bots-field`, which no module declares"),
        ("\"right\"", "\"left\"", "run", "`side = \"left\"`. Give one of them `side = \"right\"`"),
    ] {
        let sandbox = Sandbox::new(&EXAMPLE.replace(old, new));
        sandbox.fuss(&format!("{command} scenario.toml")).fails_with(words);
    }
}
