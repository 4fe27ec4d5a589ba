//! What a trainer or a coach meets, where rcssserver's way is not the obvious one.

use std::collections::BTreeSet;

use crate::soccer::Server;
use crate::soccer::client::Client;

const PATIENT: &str = "--synch-wait forever --seed 1";
const EXACT: &str = "server::player_rand=0 server::ball_rand=0 server::kick_rand=0";

fn trained(options: &str) -> (Server, Client, Client) {
    let server = Server::start(&format!("{PATIENT} {options}"));
    let (player, trainer) = (Client::player(server.port, "A"), Client::trainer(server.port));
    (server, player, trainer)
}

/// The answer to `score` shows that they have arrived.
fn give(player: &mut Client, commands: &str) {
    player.ask(&format!("{commands}(score)"), "(score ");
}

fn order(trainer: &mut Client, commands: &[&str]) {
    commands.iter().for_each(|command| drop(trainer.ask(command, "(ok ")));
}

/// What a `look` or a `see` says of one object.
fn part<'a>(message: &'a str, name: &str) -> &'a str {
    message.split_once(&format!("(({name}) ")).unwrap().1.split_once(')').unwrap().0
}

fn look(trainer: &mut Client, name: &str) -> String {
    part(&trainer.ask("(look)", "(ok look"), name).into()
}

#[test]
fn a_command_is_judged_by_the_mode_in_which_it_came() {
    let (_server, mut player, mut trainer) = trained(EXACT);
    give(&mut player, "(move -10 5)");
    order(&mut trainer, &["(start)"]);
    assert!(player.step("(turn 9)").contains("(turn 0) (say 0) (turn_neck 0) (catch 0) (move 1)"));
    assert!(look(&mut trainer, r#"p "A" 1"#).starts_with("-10 5 "));

    order(&mut trainer, &["(change_mode before_kick_off)", "(move (ball) -9.4 5)"]);
    give(&mut player, "(kick 100 0)");
    order(&mut trainer, &["(change_mode play_on)"]);
    player.step("");
    assert_eq!(look(&mut trainer, "b"), "-9.4 5 0 0");
}

#[test]
fn a_later_move_cancels_what_it_overrides_and_no_more() {
    let (server, mut player, mut trainer) = trained(&format!("{EXACT} --record run.mcap"));
    let (to_player, to_ball) = ("(move (player A 1) -10 0 0 0 0)", "(move (ball) -9.4 0)");
    let mut after = |command: &str, reset: &str| {
        order(&mut trainer, &["(change_mode play_on)", to_player, to_ball]);
        give(&mut player, command);
        order(&mut trainer, &[reset]);
        player.step("");
        let has_moved = |now: String, then: &str| !now.starts_with(then);
        let ball = has_moved(look(&mut trainer, "b"), "-9.4 0 0 0");
        (ball, has_moved(look(&mut trainer, r#"p "A" 1"#), "-10 0 0 0 0"))
    };
    assert_eq!(after("(kick 100 0)", to_ball), (false, false));
    assert_eq!(after("(turn 90)", to_player), (false, false));
    assert_eq!(after("(kick 100 0)", "(move (player A 1) -30 0)"), (true, true));
    assert_eq!(after("(dash 100 180)", to_player), (false, true));
    assert_eq!(after("(turn 90)", to_ball), (false, true));
    server.process.ctrl_c();
    server.process.succeeds();
    server.sandbox.fuss("replay run.mcap --verify --single-process").succeeds();
}

#[test]
fn chance_is_fresh_before_kick_off_and_the_wait_changes_nothing_after_it() {
    let after_a_wait_of = |cycles: usize| {
        let (_server, mut player, mut trainer) = trained("");
        player.step("(move -20 0)(gaussian_see)(change_view narrow)");
        let see = |player: &mut Client, commands: &str| {
            let seen = player.ask(&format!("{commands}(done)"), "(see ");
            player.until("(think)");
            seen
        };
        let sights = BTreeSet::from_iter((0..cycles).map(|_| see(&mut player, "")));
        let mut turn = || {
            order(&mut trainer, &["(move (player A 1) -20 0 0)"]);
            player.step("(turn 150)");
            look(&mut trainer, r#"p "A" 1"#)
        };
        let turns = BTreeSet::from_iter((0..5).map(|_| turn()));
        assert!(sights.len() == cycles && turns.len() > 2, "{sights:?} {turns:?}");
        order(&mut trainer, &["(start)"]);
        [(); 3].map(|()| see(&mut player, "(dash 100)"))
    };
    assert_eq!(after_a_wait_of(3), after_a_wait_of(8));
}

#[test]
fn types_are_announced_before_the_kick_off() {
    let (server, mut player, mut trainer) = trained("");
    let _second = Client::knock(server.port, "(init A (version 19))");
    order(&mut trainer, &["(start)"]);
    player.until("(change_player_type 2 ");
    assert_eq!(player.until("(hear "), "(hear 0 referee kick_off_l)");
}

#[test]
fn a_goalie_may_be_named_as_look_names_it() {
    let server = Server::start(PATIENT);
    let _goalie = Client::knock(server.port, "(init A (version 19) (goalie))");
    let mut trainer = Client::trainer(server.port);
    order(&mut trainer, &["(move (player A 1 goalie) -50 0)"]);
    assert!(look(&mut trainer, r#"p "A" 1 goalie"#).starts_with("-50 0 "));
    let diverged = trainer.ask("(move (ball) 0 0 0 nan nan)", "(error");
    assert_eq!(diverged, "(error illegal_object_form)");
}

#[test]
fn a_coach_s_done_counts_though_it_comes_before_its_think() {
    let (server, mut player, _trainer) = trained("");
    let (mut coach, _) = Client::knock(server.port + 2, "(init A (version 19))");
    coach.ask("(eye on)", "(ok eye");
    for _ in 0..3 {
        player.send("(say \"x\")(done)");
        coach.until("(see_global");
        coach.send("(done)");
        player.until("(think)");
    }
}

#[test]
fn a_player_who_reconnects_keeps_its_gaussian_see() {
    let (server, mut player, mut trainer) = trained("");
    player.step("(gaussian_see)(change_view narrow)");
    player.send("(bye)");
    crate::soccer::eventually(|| server.process.stdout().contains("disconnected").then_some(()));
    let (mut player, _) = Client::knock(server.port, "(reconnect A 1)");
    player.until("(think)");
    order(&mut trainer, &["(move (player A 1) -20 0 0)"]);
    let seen = player.ask("(done)", "(see ");
    assert!(part(&seen, "b").split(' ').next().unwrap().len() > "20.1".len(), "{seen}");
}

#[test]
fn one_socket_can_be_trainer_and_monitor() {
    let server = Server::start("");
    let mut trainer = Client::trainer(server.port);
    trainer.until("(player_type (id 17)");
    trainer.turn_to(server.port);
    trainer.ask("(dispinit version 4)", "(show ");
}
