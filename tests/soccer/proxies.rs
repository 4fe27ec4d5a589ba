//! Several player proxies in one match.

use serde_json::Value;

use crate::soccer::client::Client;
use crate::soccer::free_ports;
use crate::support::{Process, Sandbox};

/// A short match with a proxy for each of these ports and parameters.
fn start(proxies: &[(u16, &str)]) -> (Sandbox, Process) {
    let mut scenario = String::from(
        "seed = 3
         [modules.referee]
         [modules.coach]
         [modules.field.parameters.server]
         synch_mode = true
         auto_mode = true
         half_time = 15
         nr_extra_halfs = 0
         penalty_shoot_outs = false
         kick_off_wait = 5
         game_over_wait = 2\n",
    );
    for (index, (port, parameters)) in proxies.iter().enumerate() {
        scenario += &format!("[modules.proxy-{index}]\nkind = 'player-proxy'\n");
        scenario +=
            &format!("parameters = {{ port = {port}, synch_wait = 'forever', {parameters} }}\n");
    }
    let sandbox = Sandbox::new(&scenario);
    let run = sandbox.fuss("run scenario.toml --json --run-dir run");
    sandbox.status_when("--run-dir run", |status| {
        status["state"] == "running" && status["phase"].is_null()
    });
    (sandbox, run)
}

fn play(proxies: &[(u16, &str)]) -> Value {
    let (sandbox, run) = start(proxies);
    let team = |name, (port, _): (u16, _)| {
        sandbox.fuss(&format!("soccer team --name {name} --port {port}"))
    };
    let _left = team("Left", proxies[0]);
    crate::soccer::eventually(|| run.stderr().contains("(Left 11)").then_some(()));
    let _right = team("Right", proxies[proxies.len() - 1]);
    run.json()
}

#[test]
fn a_proxy_for_each_team_gives_the_same_match() {
    let shared = play(&[(free_ports(), "expect_players = 22")]);
    let left = (free_ports(), "expect_players = 22, side = 'left'");
    let right = (free_ports(), "expect_players = 22, side = 'right'");
    assert!(shared["steps"].as_u64() > Some(300), "{shared}");
    assert_eq!(play(&[left, right]), shared);
}

#[test]
fn a_proxy_keeps_to_its_side() {
    let port = free_ports();
    let _run = start(&[(port, "side = 'right'")]);
    let (_first, answer) = Client::knock(port, "(init First (version 19))");
    assert_eq!(answer, "(init r 1 before_kick_off)");
    assert_eq!(Client::knock(port, "(init Second (version 19))").1, "(error no_more_team)");
}

#[test]
fn old_and_new_protocols_are_served_apart_and_hear_each_other() {
    let (old_port, new_port) = (free_ports(), free_ports());
    let _run = start(&[(old_port, "protocols = [7, 14]"), (new_port, "protocols = [15, 19]")]);
    for (port, version) in [(old_port, 19), (new_port, 9)] {
        let answer = Client::knock(port, &format!("(init Team (version {version}))")).1;
        assert_eq!(answer, "(error illegal_client_version)");
    }
    let mut new = Client::player(new_port, "Team");
    let (mut old, answer) = Client::knock(old_port, "(init Team (version 9))");
    assert_eq!(answer, "(init l 2 before_kick_off)");
    new.step("(say \"hello\")");
    assert_eq!(old.until("(hear "), "(hear 0 0 our 1 \"hello\")");
}
