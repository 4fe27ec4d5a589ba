//! Matches in which something is killed.

use std::env;

use libfuss::Random;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::soccer::client::Client;
use crate::soccer::{FUSS, Server};
use crate::support::{Process, Sandbox, eventually, is_alive};

/// Set this to a number for that many whole matches, in place of a few short ones.
const TRIALS: &str = "FUSS_KILL_TRIALS";

fn pid_of(module: &str, status: &Value) -> u64 {
    let modules = status["modules"].as_array().unwrap();
    modules.iter().find(|found| found["name"] == module).unwrap()["pid"].as_u64().unwrap()
}

fn kill(pid: u64) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), Signal::KILL).unwrap();
}

fn on_pitch(world: &Value) -> usize {
    world["players"].as_array().unwrap().iter().filter(|player| player["on_pitch"] == true).count()
}

/// Kills the module soon after step `at`, and returns the match when it has paused at step `until`.
fn disturbed(sandbox: &Sandbox, options: &str, module: &str, at: u64, until: u64) -> Process {
    let game = sandbox.fuss(&format!("soccer match --json --paused --run-dir run {options}"));
    let status = sandbox.status_when("--run-dir run", |status| status["state"] == "paused");
    let _stepping = sandbox.fuss(&format!("step {until} --run-dir run"));
    sandbox.status_when("--run-dir run", |status| status["step"].as_u64() >= Some(at));
    kill(pid_of(module, &status));
    eventually(|| game.stderr().contains("Restart 1 of").then_some(()));
    sandbox.status_when("--run-dir run", |status| status["step"] == until);
    game
}

#[test]
fn killing_any_module_of_a_match_of_built_in_teams_changes_nothing() {
    let whole_matches = env::var(TRIALS).ok().map(|count| count.parse().unwrap());
    let (trials, half_time) = whole_matches.map_or((5, 15), |count| (count, 300));
    for seed in 0..trials {
        let sandbox = Sandbox::new("");
        let options = format!("--seed {seed} server::half_time={half_time}");
        let expected =
            sandbox.fuss(&format!("soccer match --json --single-process {options}")).json();
        let last = expected["steps"].as_u64().unwrap() - 1;
        let module =
            ["player-proxy", "field", "referee", "coach", "monitor-proxy"][seed as usize % 5];
        let at = Random::new(seed, "moment", 0, 0).below(last as usize) as u64;
        let game = disturbed(&sandbox, &options, module, at, last);
        sandbox.fuss("resume --run-dir run").succeeds();
        assert_eq!(game.json(), expected, "{module} was killed after step {at}");
    }
}

#[test]
fn built_in_teams_outlive_their_proxy_again_and_again_from_their_first_moment() {
    let (sandbox, options) =
        (Sandbox::new(""), "soccer match --json --seed 4 server::half_time=40");
    let expected = sandbox.fuss(&format!("{options} --single-process")).json();
    let game = sandbox.fuss(&format!("{options} --paused --run-dir run"));
    let mut killed = 0;
    // The last is past the proxy's first save.
    for steps in [0, 0, 0, 1, 3, 0, 30, 600] {
        let is_new = |module: &Value| module["pid"].as_u64().is_some_and(|pid| pid != killed);
        let status = sandbox.status_when("--run-dir run", |status| is_new(&status["modules"][3]));
        if steps > 0 {
            sandbox.fuss(&format!("step {steps} --run-dir run")).succeeds();
        }
        killed = pid_of("player-proxy", &status);
        kill(killed);
    }
    sandbox.fuss("resume --run-dir run").succeeds();
    assert_eq!(game.json(), expected);
}

#[test]
fn a_game_log_or_a_result_that_cannot_be_written_gives_status_1() {
    let sandbox = Sandbox::new("");
    let game = format!("exec '{FUSS}' soccer match --single-process server::half_time=3");
    for (line, words) in [
        (format!("ulimit -f 40; {game} --run-dir run"), "incomplete.rcg: File too large"),
        (format!("{game} CSVSaver::save=on CSVSaver::filename=/dev/full"), "No space left"),
    ] {
        let finished = sandbox.shell(&line).finish();
        assert!(
            finished.status.code() == Some(1) && finished.stdout.contains(words),
            "{finished:?}"
        );
    }
}

#[test]
fn time_in_which_the_server_was_suspended_counts_against_no_client() {
    let server = Server::start("--synch-wait 2s --single-process");
    let (mut player, mut trainer) =
        (Client::player(server.port, "Team"), Client::trainer(server.port));
    trainer.ask("(change_mode play_on)", "(ok ");
    (0..3).for_each(|_| _ = player.step("(turn 10)"));
    let (pid, step) =
        (Pid::from_raw(server.process.pid() as i32).unwrap(), server.status()["step"].take());
    kill_process(pid, Signal::STOP).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(2500));
    kill_process(pid, Signal::CONT).unwrap();
    assert_eq!([(); 2].map(|()| server.status()["step"].take()), [step.clone(), step]);
}

#[test]
fn a_match_outlives_either_proxy_with_every_player_and_its_recording_verifies() {
    for proxy in ["player-proxy", "monitor-proxy"] {
        let sandbox = Sandbox::new("");
        let options = "--seed 1 --record match.mcap server::half_time=15";
        let game = disturbed(&sandbox, options, proxy, 50, 200);
        let world = || sandbox.fuss("get soccer.world --run-dir run").json();
        let before = world();
        sandbox.fuss("step 90 --run-dir run").succeeds();
        let after = world();
        assert_eq!(on_pitch(&after), 22);
        for index in 0..22 {
            assert_ne!(before["players"][index]["counts"], after["players"][index]["counts"]);
        }
        sandbox.fuss("resume --run-dir run").succeeds();
        let digest = game.json()["digest"].take();
        assert_eq!(sandbox.fuss("replay match.mcap --verify --json").json()["digest"], digest);
    }
}

#[test]
fn a_restarted_proxy_serves_its_clients_from_the_ports_that_they_know() {
    let server = Server::start("--synch-wait forever");
    let mut player = Client::player(server.port, "Team");
    let mut trainer = Client::trainer(server.port);
    player.step("(turn 10)");
    player.step("(turn 10)");
    let ports = (player.server(), trainer.server());

    kill(pid_of("player-proxy", &server.status()));
    player.until("(think)");
    assert!(player.step("(turn 10)").contains("(turn 3)"));
    assert!(trainer.ask("(team_names)", "(ok ").contains("Team"));
    assert_eq!((player.server(), trainer.server()), ports);
    assert!(Client::knock(server.port, "(init Team (version 19))").1.starts_with("(init l 2 "));
    server.process.ctrl_c();
    let printed = server.process.finish().stdout;
    assert!(printed.contains("but module `player-proxy` was lost at step"), "{printed}");
}

#[test]
fn a_match_of_built_in_and_outside_players_says_that_it_lost_its_proxy_and_goes_on() {
    let port = crate::soccer::free_ports();
    let sandbox = Sandbox::new(&format!(
        "[modules]
         referee = {{}}
         field.parameters.server.synch_mode = true
         player-proxy.parameters = {{ port = {port}, synch_wait = 'forever', builtin.left = 'A' }}"
    ));
    let game = sandbox.fuss("run scenario.toml --json --run-dir run");
    let status = sandbox.status_when("--run-dir run", |status| status["step"].as_u64() > Some(1));
    let mut player = Client::player(port, "Team");
    (0..2).for_each(|_| _ = player.step("(turn 10)"));
    kill(pid_of("player-proxy", &status));
    player.until("(think)");
    assert!(player.step("(turn 10)").contains("(turn 3)"));
    game.ctrl_c();
    assert!(game.finish().stdout.contains(r#""lost_input":{"player-proxy":"#));
}

#[test]
fn a_match_whose_kernel_is_killed_goes_on_from_its_recording() {
    let sandbox = Sandbox::new("");
    let options = "--json --seed 2 server::half_time=15";
    let expected = sandbox.fuss(&format!("soccer match {options}")).json();
    let game =
        sandbox.fuss(&format!("soccer match {options} --pace 2 --record r.mcap --run-dir run"));
    let status = sandbox.status_when("--run-dir run", |status| status["step"].as_u64() > Some(30));
    kill(game.pid().into());
    for module in ["field", "referee", "coach", "player-proxy", "monitor-proxy"] {
        eventually(|| (!is_alive(pid_of(module, &status))).then_some(()));
    }

    let restored = sandbox.fuss("soccer match --json --restore r.mcap --paused --run-dir next");
    let found = sandbox.status_when("--run-dir next", |status| status["state"] == "paused");
    let steps_in_a_second = 20;
    assert!(
        found["step"].as_u64().unwrap() + steps_in_a_second >= status["step"].as_u64().unwrap()
    );
    sandbox.fuss("resume --run-dir next").succeeds();
    assert_eq!(restored.json(), expected);
}
