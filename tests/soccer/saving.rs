//! Matches that are replayed, or restored from a checkpoint.

use std::collections::BTreeSet;
use std::env;

use serde_json::Value;

use crate::soccer::client::Client;
use crate::soccer::{FUSS, Server, free_ports};
use crate::support::{LAYOUTS, Sandbox};

/// Set this to other options, such as those of a whole match.
const OTHER_MATCH: &str = "FUSS_RESTORED_MATCH";
/// It has a foul, and ends in a shoot-out.
const SHORT_MATCH: &str = "--seed 7 server::half_time=10 server::penalty_shoot_outs=on \
    server::pen_nr_kicks=1 server::pen_max_extra_kicks=0 server::pen_setup_wait=10";

#[test]
fn a_checkpoint_in_any_play_mode_leads_to_the_same_end() {
    const EVERY: usize = 9;
    let (sandbox, options) =
        (Sandbox::new(""), env::var(OTHER_MATCH).unwrap_or(SHORT_MATCH.into()));
    let saving = format!("--checkpoint {{step}}.mcap --checkpoint-every {EVERY}");
    let expected = sandbox.fuss(&format!("soccer match --json {options} {saving}")).json();
    let mut modes = BTreeSet::new();
    for step in (EVERY..expected["steps"].as_u64().unwrap() as usize).step_by(EVERY) {
        let layout = LAYOUTS[modes.len() % 2];
        let restore =
            format!("soccer match --json --restore {step}.mcap --paused --run-dir {step} {layout}");
        let (game, target) = (sandbox.fuss(&restore), format!("--run-dir {step}"));
        sandbox
            .status_when(&target, |status| status["state"] == "paused" && status["step"] == step);
        let world = sandbox.fuss(&format!("get soccer.world {target}")).json();
        if modes.insert(world["mode"]["name"].as_str().unwrap().to_owned()) {
            sandbox.fuss(&format!("resume {target}")).succeeds();
            assert_eq!(game.json(), expected, "from step {step}, in {}", world["mode"]);
        }
    }
    println!("restored in {modes:?}");
    assert!(modes.len() >= 6 && modes.contains("play_on"), "{modes:?}");
}

#[test]
fn a_recording_that_is_cut_at_any_step_goes_on_from_there_to_the_same_end() {
    let (sandbox, game) = (Sandbox::new(""), "soccer match --json --single-process");
    let expected =
        sandbox.fuss(&format!("{game} --seed 7 server::half_time=10 --record whole")).json();
    for step in [0, 1, 77, 150] {
        sandbox
            .fuss(&format!("replay whole --single-process --steps {step} --record cut"))
            .succeeds();
        let restored = sandbox.fuss(&format!("{game} --restore cut")).finish();
        assert!(restored.stderr.contains(&format!("restored at step {step},")), "{restored:?}");
        assert_eq!(serde_json::from_str::<Value>(&restored.stdout).unwrap(), expected, "{step}");
    }
}

/// A sandbox with `half.mcap` from the middle of a match, and the result of that match.
fn half_played() -> (Sandbox, Value) {
    let (sandbox, game) = (Sandbox::new(""), "soccer match --json --seed 3 server::half_time=10");
    sandbox.fuss(&format!("{game} --steps 60 --checkpoint half.mcap")).succeeds();
    let result = sandbox.fuss(game).json();
    (sandbox, result)
}

#[test]
fn another_seed_forks_a_match_and_keeps_its_players_types() {
    let (sandbox, unforked) = half_played();
    let play = |seed| {
        let fork =
            format!("soccer match --json --restore half.mcap --seed {seed} --run-dir {seed}");
        let digest = sandbox.fuss(&fork).json()["digest"].take();
        let (_, game_log) = crate::soccer::log(&sandbox.path().join(format!("{seed}")), "rcg");
        let types = game_log.lines().filter(|line| line.starts_with("(player_type"));
        (digest, types.map(String::from).collect::<Vec<_>>())
    };
    let (same, fork) = (play(3), play(4));
    assert_eq!(same.0, unforked["digest"]);
    assert_ne!(fork.0, same.0);
    assert!(fork.1.len() == 18 && fork.1 == same.1);
}

#[test]
fn an_outside_team_takes_over_a_side_of_a_restored_match() {
    let (sandbox, _) = half_played();
    let script = format!("exec '{FUSS}' soccer team --port $1 --name $2");
    std::fs::write(sandbox.path().join("team.sh"), script).unwrap();
    // The arguments are split at spaces, and the shell expands this to one.
    let team = "sh${IFS}team.sh${IFS}{port}${IFS}{name}";
    let restore = format!("soccer match --json --restore half.mcap --right {team} --run-dir run");
    assert!(sandbox.fuss(&restore).json()["steps"].as_u64() > Some(200));
    let (_, commands) = crate::soccer::log(&sandbox.path().join("run"), "rcl");
    assert!(commands.contains("Recv Right_11: (init Right (version 19))"), "{commands}");
    assert!(
        commands.lines().any(|line| line.starts_with("199,0") && line.contains("Recv Right_11:"))
    );
}

#[test]
fn a_restored_server_waits_for_its_players_and_gives_each_its_place() {
    let ((sandbox, _), port) = (half_played(), free_ports());
    let _server = sandbox.fuss(&Server::arguments(port, "--restore half.mcap"));
    let reason = |status: &Value| status["modules"][3]["awaited_because"].to_string();
    let waiting =
        |words: &str| sandbox.status_when("--run-dir run", |status| reason(status).contains(words));
    assert_eq!(waiting("11 of team Left, 11 of team Right")["step"], 60);

    let answer = |init| Client::knock(port, init).1;
    let (mut newcomer, greeting) = Client::knock(port, "(init Right (version 19))");
    assert_eq!(greeting, "(init r 2 play_on)");
    assert!(newcomer.until("(hear ").ends_with(" referee play_on)"));
    assert_eq!(answer("(init Right (version 19) (goalie))"), "(init r 1 play_on)");
    assert_eq!(answer("(reconnect Left 7)"), "(reconnect l play_on)");
    assert_eq!(answer("(init Other (version 19))"), "(error no_more_team)");
    assert_eq!(waiting("10 of team Left, 9 of team Right")["step"], 60);
}

#[test]
fn a_replay_with_other_rules_names_the_referee_s_first_other_decision() {
    let scenario = |half_time| {
        format!(
            "seed = 5
             steps = 80
             [modules]
             referee = {{}}
             field.parameters.server = {{ synch_mode = true, auto_mode = true, half_time = {half_time}, kick_off_wait = 5 }}
             player-proxy.parameters = {{ port = {}, expect_players = 22, builtin = {{ left = 'A', right = 'B' }} }}",
            free_ports()
        )
    };
    let sandbox = Sandbox::new(&scenario(10));
    std::fs::write(sandbox.path().join("shorter.toml"), scenario(5)).unwrap();
    sandbox.fuss("run scenario.toml --record match.mcap").succeeds();
    let replayed = sandbox.fuss("replay match.mcap --scenario shorter.toml --json").json();
    let Value::Object(difference) = &replayed["difference"] else { panic!("{replayed}") };
    assert_eq!(
        (&difference["phase"], &difference["module"]),
        (&"referee".into(), &"referee".into())
    );
    assert!((50..60).contains(&difference["step"].as_u64().unwrap()), "{replayed}");
}
