//! Matches and batches that start from a moment of another, and the goals that lead one to it.

use std::fs;

use fuss_soccer_model::{PlayMode, PlayerId, World};
use serde_json::Value;

use crate::soccer::log;
use crate::support::Sandbox;

/// It leaves `game.rcg` and `game.mcap`. Returns the goals.
fn play(sandbox: &Sandbox) -> Vec<Value> {
    let weakened = "--disable r1@1 --disable r2@1 --disable r3@1 --disable r4@1";
    let options = format!("--seed 7 --single-process --run-dir run --record game.mcap {weakened}");
    sandbox.fuss(&format!("soccer match {options} server::half_time=40")).succeeds();
    fs::write(sandbox.path().join("game.rcg"), log(&sandbox.path().join("run"), "rcg").1).unwrap();
    let found = sandbox.fuss("soccer analyze --json game.rcg").json();
    found["logs"][0]["goals"].as_array().unwrap().clone()
}

fn frames(sandbox: &Sandbox, file: &str) -> Vec<World> {
    let mut log = fuss_soccer_game_log::open(&sandbox.path().join(file)).unwrap();
    std::iter::from_fn(|| log.next_frame().then(|| log.world.clone())).collect()
}

#[test]
fn a_match_starts_as_the_moment_of_a_log_or_a_recording_was() {
    let sandbox = Sandbox::new("");
    let cycle = play(&sandbox)[0]["time"].as_u64().unwrap() as u32 - 25;
    let then = frames(&sandbox, "game.rcg").into_iter().rfind(|it| it.clock.time == cycle).unwrap();
    for (folder, from, turn) in
        [("a", "game.rcg", 1.0), ("b", "game.mcap", 1.0), ("c", "game.rcg", -1.0)]
    {
        let mirror = if turn < 0.0 { "--mirror" } else { "" };
        let options = format!("--from {from}@{cycle} {mirror} --cycles 9 --run-dir {folder}");
        sandbox.fuss(&format!("soccer match --seed 1 {options}")).succeeds();
        let drill =
            frames(&sandbox, &format!("{folder}/{}", log(&sandbox.path().join(folder), "rcg").0));
        let (first, last) =
            (drill.iter().rfind(|it| it.clock.time == 0).unwrap(), &drill[drill.len() - 1]);
        assert_eq!((first.mode, last.mode, last.clock.time), (then.mode, PlayMode::TimeOver, 9));
        assert!(
            first.ball.vel.distance(then.ball.vel * turn) < 0.001 && first.on_pitch().count() == 18
        );
        for player in then.on_pitch() {
            let side = if turn < 0.0 { player.side().other() } else { player.side() };
            let now = &first[PlayerId::new(side, player.id.number()).unwrap()];
            assert!(now.pos.distance(player.pos * turn) < 0.001, "{from}: {}", player.id);
            assert!((now.stamina.energy - player.stamina.energy).abs() < 0.1);
        }
    }
    sandbox
        .fuss("soccer match --from game.rcg@9000")
        .fails_with("has no cycle 9000: it ends at 800");
    sandbox.fuss("soccer match --from game.mcap@800").fails_with("play is stopped, by time_over");
    let over_itself =
        sandbox.fuss(&format!("soccer match --from game.mcap@{cycle} --record game.mcap")).finish();
    assert!(
        !over_itself.status.success() && over_itself.stderr.contains("game.mcap"),
        "{over_itself:?}"
    );
    sandbox.fuss("soccer match --from game.rcg").fails_with("a file and a cycle");
}

#[test]
fn a_batch_plays_a_moment_with_new_seeds_and_its_recordings_go_on_and_replay() {
    let sandbox = Sandbox::new("");
    let cycle = play(&sandbox)[0]["time"].as_u64().unwrap() - 8;
    let options = format!("--from game.rcg@{cycle} --cycles 100 --record --seed 1 --matches 2");
    sandbox.fuss(&format!("soccer batch {options}")).succeeds();
    fs::remove_file(sandbox.path().join("game.rcg")).unwrap();
    let summary = sandbox.fuss("soccer batch --run-dir batch-1 --matches 6 --json").json();
    assert!(
        summary["goals_for"] == summary["wins"] && summary["wins"].as_u64() >= Some(3),
        "{summary}"
    );
    let digest = |round| {
        let outcome = sandbox.text(&format!("batch-1/A-X-{round}/outcome.json"));
        serde_json::from_str::<Value>(&outcome).unwrap()["digest"].clone()
    };
    assert_ne!(digest(1), digest(2));
    let replayed = sandbox.fuss("replay batch-1/A-X-6/match.mcap --verify --json").json();
    assert_eq!(replayed["digest"], digest(6));

    let drill = format!("soccer match --json --seed 3 --from game.mcap@{cycle} --cycles 20");
    let whole =
        sandbox.fuss(&format!("{drill} --checkpoint {{step}}.mcap --checkpoint-every 15")).json();
    for step in [15, 30] {
        assert_eq!(
            sandbox.fuss(&format!("soccer match --json --restore {step}.mcap")).json()["digest"],
            whole["digest"]
        );
    }
}
