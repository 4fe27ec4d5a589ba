//! `fuss soccer server`, with clients that misbehave and machines that get in the way.

use std::net::UdpSocket;

use fuss_soccer_wire::compression::{Inflater, compress};

use crate::soccer::client::Client;
use crate::soccer::{Server, free_ports, log};
use crate::support::{Sandbox, eventually};

const ILLEGAL_FORM: &str = "(error illegal_command_form)";

fn kicked_off(options: &str) -> (Server, Client, Client) {
    let server = Server::start(options);
    let (player, mut trainer) = (Client::player(server.port, "Left"), Client::trainer(server.port));
    trainer.ask("(change_mode play_on)", "(ok change_mode)");
    (server, player, trainer)
}

#[test]
fn a_port_in_use_is_named_with_its_option() {
    let port = free_ports();
    let _taken = UdpSocket::bind(("127.0.0.1", port + 2)).unwrap();
    let sandbox = Sandbox::new("");
    let finished = sandbox.fuss(&Server::arguments(port, "")).finish();
    assert_eq!(finished.status.code(), Some(1));
    assert!(finished.stderr.contains(&format!("port {}", port + 2)), "{finished:?}");
    assert!(finished.stderr.contains("server::olcoach_port"), "{finished:?}");
    assert!(!sandbox.path().join("incomplete.rcg").exists());
}

#[test]
fn an_unwritable_folder_is_named_with_its_option() {
    let arguments = Server::arguments(free_ports(), "server::game_log_dir=scenario.toml/logs");
    let finished = Sandbox::new("").fuss(&arguments).finish();
    assert_eq!(finished.status.code(), Some(1));
    assert!(finished.stderr.contains("scenario.toml/logs"), "{finished:?}");
    assert!(finished.stderr.contains("server::game_log_dir"), "{finished:?}");
}

#[test]
fn a_wrong_parameter_in_a_scenario_is_reported_at_its_line() {
    let sandbox =
        Sandbox::new("[modules.field.parameters.server]\nhalf_time = 30\nball_decey = 0.9\n");
    let finished = sandbox.fuss("check scenario.toml").finish();
    assert!(finished.stderr.contains("scenario.toml:3:"), "{finished:?}");
    assert!(finished.stderr.contains("Did you mean `server::ball_decay`?"), "{finished:?}");
}

#[test]
fn bad_datagrams_get_an_error_and_spoil_neither_match_nor_log() {
    let (server, mut player, _trainer) = kicked_off("--synch-wait forever");
    let nested = "(".repeat(8000) + "\0";
    let too_long = "(turn 1)".repeat(2000) + "\0";
    for datagram in
        [b"\xff\xfe(\0", b"(say \"a\nb\")\0".as_slice(), nested.as_bytes(), too_long.as_bytes()]
    {
        player.send_bytes(datagram);
        assert_eq!(player.until("(error"), ILLEGAL_FORM);
    }
    let body = player.step("(dash 100)");
    assert!(body.starts_with("(sense_body 1 ") && body.contains("(dash 1) (turn 0)"), "{body}");

    server.process.ctrl_c();
    server.process.succeeds();
    let (_, commands) = log(server.sandbox.path(), "rcl");
    assert!(commands.contains("Recv Left_1: (say \"a b\")\n"), "{commands}");
    assert!(commands.lines().all(|line| line.starts_with("0,")), "{commands}");
}

#[test]
fn an_old_protocol_is_refused_and_the_reason_logged() {
    let server = Server::start("");
    assert_eq!(
        Client::knock(server.port, "(init Old (version 6))").1,
        "(error illegal_client_version)"
    );
    assert!(server.process.stderr().contains("protocols 7 to 19"), "{}", server.process.stderr());
}

#[test]
fn status_names_the_awaited_client_and_the_others_are_kept_alive() {
    let (server, mut player, _trainer) = kicked_off("--synch-wait forever");
    let (stuck, _) = Client::knock(server.port, "(init Right (version 19))");
    player.step("");
    player.send("(done)");
    let reason = || server.status()["modules"][3]["awaited_because"].as_str().map(String::from);
    eventually(|| reason().filter(|reason| reason.ends_with("no (done) yet from Right_1")));
    assert_eq!(player.receive(), "(score 1 0 0)");
    stuck.send("(done)");
    assert!(player.until("(sense_body").starts_with("(sense_body 2 "));
}

#[test]
fn a_paused_match_still_serves_the_trainer() {
    let (server, mut player, mut trainer) = kicked_off("--synch-wait forever");
    server.ask("pause").succeeds();
    player.send("(dash 100)(done)");
    trainer.ask("(move (ball) 10 5)", "(ok move)");
    assert!(
        trainer
            .ask("(look)", "(ok look")
            .starts_with("(ok look 0 ((g r) 52.5 0) ((g l) -52.5 0) ((b) 10 5 0 0)")
    );
    server.ask("resume").succeeds();
    assert!(player.until("(sense_body 1 ").contains("(dash 1)"));
}

#[test]
fn speech_reaches_the_trainer_within_its_cycle_and_only_once() {
    let (_server, mut player, mut trainer) = kicked_off("--synch-wait forever");
    trainer.ask("(ear on)", "(ok ear");
    player.send("(say \"first\")");
    assert!(trainer.until("(hear 0 ").ends_with("\"first\")"));
    player.step("");
    player.step("");
    player.send("(say \"second\")");
    assert!(trainer.until("(hear ").ends_with("\"second\")"));
}

#[test]
fn a_coach_that_listens_in_a_stoppage_is_cued_even_if_a_player_never_finishes() {
    let (server, mut player, mut trainer) = kicked_off("--synch-wait forever");
    let (mut coach, _) = Client::knock(server.port + 2, "(init Left (version 19))");
    coach.ask("(eye on)", "(ok eye");
    trainer.ask("(change_mode kick_in_l)", "(ok change_mode)");
    player.step("(say \"tired\")");
    assert_eq!(coach.until("(hear 0 (p"), "(hear 0 (p \"Left\" 1) \"tired\")");
    coach.until("(think)");
}

#[test]
fn the_server_gives_up_after_its_miss_limit() {
    let (server, _silent, _trainer) = kicked_off("--synch-wait 20ms --miss-limit 2");
    let finished = server.process.finish();
    assert_eq!(finished.stderr.matches("without (done) from Left_1").count(), 3, "{finished:?}");
    assert!(finished.stdout.contains("waited too long"), "{finished:?}");
    for line in ["Someone missed a cycle at 1", "Waiting too long for clients! Exiting"] {
        assert!(finished.stderr.lines().any(|printed| printed == line), "{finished:?}");
    }
}

#[test]
fn a_client_that_vanishes_is_taken_off() {
    let (server, mut player, mut trainer) = kicked_off("--synch-wait forever");
    drop(Client::knock(server.port, "(init Right (version 19))"));
    (0..3).for_each(|_| drop(player.step("")));
    assert!(!trainer.ask("(look)", "(ok look").contains("Right"));
    assert!(server.process.stdout().contains("A player disconnected : (Right 1)"));
}

#[test]
fn a_client_that_floods_holds_nobody_up() {
    let (server, mut player, _trainer) = kicked_off("--synch-wait forever");
    let (flooder, _) = Client::knock(server.port, "(init Right (version 19))");
    for time in 1..=20 {
        assert!(player.step("").starts_with(&format!("(sense_body {time} ")));
        (0..10).for_each(|_| flooder.send(&"(turn 1)".repeat(500)));
    }
    assert_eq!(server.process.stderr().matches("Right_1 sent 128 commands").count(), 1);
}

#[test]
fn compression_works_in_both_directions() {
    let (_server, mut player, _trainer) = kicked_off("--synch-wait forever");
    player.ask("(compression 6)", "(ok compression 6)");
    player.send_bytes(&compress(6, b"(score)\0"));
    assert_eq!(Inflater::default().inflate(&player.receive_bytes()).unwrap(), b"(score 0 0 0)\0");
}

#[test]
fn real_time_mode_steps_by_itself_and_sends_no_think() {
    let server = Server::start(
        "server::synch_mode=off server::simulator_step=20 server::sense_body_step=20",
    );
    let (mut player, _) = Client::knock(server.port, "(init Left (version 19))");
    player.send("(turn 30)");
    let messages: Vec<_> = std::iter::repeat_with(|| player.receive()).take(60).collect();
    assert!(!messages.contains(&"(think)".into()));
    assert!(messages.iter().any(|message| message.starts_with("(see 0 ")));
    assert!(player.until("(sense_body").contains("(turn 1)"));
}
