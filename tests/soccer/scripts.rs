//! What a tournament script relies on: options, console lines, and the teams that the server starts.

use std::time::{Duration, Instant};

use crate::soccer::client::Client;
use crate::soccer::{FUSS, Server, free_ports, log};
use crate::support::{Sandbox, eventually};

const BRIEF: &str = "server::auto_mode=on server::connect_wait=9 server::game_over_wait=1 \
    server::half_time=1 server::nr_extra_halfs=0";

/// A whole match with nobody in it, for which the script starts the left team.
fn with_team(script: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new("");
    sandbox.write("start.sh", script);
    let options =
        format!("{BRIEF} server::penalty_shoot_outs=off server::team_l_start='sh start.sh'");
    let line = format!("exec {FUSS} {}", Server::arguments(free_ports(), &options));
    let finished = sandbox.shell(&line).finish();
    assert!(finished.status.success(), "{finished:?}");
    (sandbox, finished.stderr)
}

#[test]
fn a_team_in_the_background_gets_sigterm_and_time_to_save() {
    let (sandbox, _) =
        with_team("(trap 'sleep 2; echo saved > weights; exit' TERM; sleep 60 & wait) &");
    assert_eq!(sandbox.text("weights"), "saved\n");
}

#[test]
fn a_start_command_that_fails_draws_a_warning() {
    let (_, complaints) = with_team("./no-such-player");
    assert!(complaints.contains("team_l_start has failed: \"sh start.sh\" ended with status 127"));
}

#[test]
fn what_rcssserver_starts_with_draws_at_most_a_warning() {
    let sandbox = Sandbox::new("");
    sandbox.write("old.conf", "server::version=14.0.3\nplayer::version=19.0.0");
    let fine = "server::half_time=99999999 server::stamina_capacity=1e10";
    let ports = "server::port=0 server::coach_port=0 server::olcoach_port=0";
    let odd = "include=old.conf MySQLSaver::save=false server::visible_angle=400";
    let finished = sandbox.fuss(&format!("soccer server --steps 1 {fine} {ports} {odd}")).finish();
    let warnings = Vec::from_iter(finished.stderr.lines().filter(|it| it.starts_with("warning")));
    let expected =
        ["old.conf:1: this is for rcssserver \"14.0.3\"", "\"MySQLSaver\"", "taken as 360"];
    assert!(finished.status.success() && warnings.len() == expected.len(), "{finished:?}");
    assert!(warnings.iter().zip(expected).all(|(line, it)| line.contains(it)), "{warnings:?}");
    assert!(finished.stderr.contains("server::port is 0, so the system has chosen port"));
    sandbox.fuss("soccer match sever::half_time=1").fails_with("`server::half_time`?");
}

#[test]
fn what_people_type_by_hand_gets_an_answer_that_helps() {
    let server = Server::start("");
    for (offset, text, example) in [
        (0, "(init A)", "(init TEAM (version 19))"),
        (0, "(dispinit)", "(dispinit version 4)"),
        (1, "(init)", "(init (version 19))"),
    ] {
        let (mut client, answer) = Client::knock(server.port + offset, text);
        assert_eq!(
            (&*answer, client.server().port()),
            ("(error illegal_client_version)", server.port + offset)
        );
        assert!(client.receive().contains(example));
    }
    Client::knock(server.port, "(init A (version 20))");
    let is_explained = |line: &str| line.contains("(version 20)") && line.contains("7 to 19");
    eventually(|| server.process.stderr().lines().any(is_explained).then_some(()));
}

#[test]
fn keepaway_start_leaves_its_seconds_in_synch_mode_too() {
    let began = Instant::now();
    let server = Server::start("server::keepaway=on server::keepaway_start=2");
    let mut trainer = Client::trainer(server.port);
    trainer.ask("(ear on)", "(hear referee 0 play_on)");
    assert!(began.elapsed() >= Duration::from_secs(2));
}

#[test]
fn a_team_that_never_came_has_no_penalties_in_the_result() {
    let penalties =
        "server::pen_nr_kicks=1 server::pen_max_extra_kicks=0 server::game_log_dated=off";
    let server = Server::start(&format!(
        "{BRIEF} server::connect_wait=40 {penalties} --synch-wait 1ms --miss-limit never"
    ));
    let _goalie = Client::knock(server.port, "(init A (version 19) (goalie))");
    server.process.succeeds();
    let (name, text) = log(server.sandbox.path(), "rcg");
    assert!(name == "A_0-vs-null.rcg" && text.contains("penalty_miss"), "{name}");
}
