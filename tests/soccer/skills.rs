//! How often the built-in players' skills work. `--nocapture` shows the rates.

use std::f64::consts::PI;

use fuss_soccer_model::{PlayMode, Side, Vec2, World};
use fuss_soccer_team::tactics::OUR_GOAL;
use libfuss::Random;

use crate::soccer::drill::{Stage, at, has_ball, mean, player};

const TRIES: u64 = 50;

/// `least` is somewhat below the measured rate.
#[track_caller]
fn check(skill: &str, least: f64, mut succeeds: impl FnMut(u64, &mut Random) -> bool) {
    let rate = mean(TRIES, |seed, random| succeeds(seed, random).into());
    println!("{skill}: {:.0}%", 100.0 * rate);
    assert!(rate >= least, "{skill}: {rate}");
}

fn is_goal_for(side: Side) -> impl Fn(&World) -> bool {
    move |world| world.mode == PlayMode::Goal(side)
}

fn beside(pos: Vec2, random: &mut Random) -> Vec2 {
    pos + Vec2::polar(0.7, random.uniform(-PI, PI))
}

#[test]
fn a_passing_ball_is_intercepted() {
    check("interception", 0.85, |seed, random| {
        let ball = Vec2::polar(18.0, random.uniform(-PI, PI));
        let ball_vel =
            -ball.with_length(random.uniform(1.8, 2.5)).rotated(random.uniform(-0.3, 0.3));
        let stage = Stage { ball, ball_vel, players: vec![("l7", Vec2::ZERO)], ..Stage::default() };
        stage.begin(seed).sees(14, |world| has_ball(world, "l7"))
    });
}

#[test]
fn the_ball_is_dribbled_upfield() {
    check("dribbling", 0.6, |seed, random| {
        let start = at(-20.0, random.uniform(-20.0, 20.0));
        let stage =
            Stage { ball: beside(start, random), players: vec![("l7", start)], ..Stage::default() };
        stage.begin(seed).sees(50, |world| world.ball.pos.x.min(player(world, "l7").pos.x) > 10.0)
    });
}

#[test]
fn a_pressed_player_finds_a_teammate() {
    check("passing", 0.85, |seed, random| {
        let mate = Vec2::polar(random.uniform(12.0, 20.0), random.uniform(0.7, 1.1));
        let players =
            vec![("l7", Vec2::ZERO), ("l11", mate), ("r6", at(4.0, -2.0)), ("r7", at(1.0, -5.0))];
        let drill = Stage { ball: at(0.6, 0.2), players, ..Stage::default() }.begin(seed);
        let has_ended =
            drill.sees(35, |world| ["l11", "r6", "r7"].iter().any(|it| has_ball(world, it)));
        has_ended && has_ball(&drill.world(), "l11")
    });
}

fn alone_before_the_goalie(random: &mut Random) -> Stage {
    let shooter = at(random.uniform(38.0, 42.0), random.uniform(-6.0, 6.0));
    let players = vec![("l11", shooter), ("r1", at(49.5, 0.0))];
    Stage { ball: beside(shooter, random), players, ..Stage::default() }
}

#[test]
fn a_lone_forward_beats_the_goalie() {
    check("shooting", 0.85, |seed, random| {
        alone_before_the_goalie(random).begin(seed).sees(40, is_goal_for(Side::Left))
    });
}

#[test]
fn two_kicks_make_a_shot_harder_than_one_could() {
    check("kicks of several steps", 0.3, |seed, random| {
        let mut stage = alone_before_the_goalie(random);
        let shooter = stage.players[0].1;
        // At the edge of its reach, one kick gives the ball 2.1 at most. There is no time to dribble.
        stage.ball = shooter + Vec2::polar(0.95, random.uniform(-PI, PI));
        stage.players.extend([("r2", shooter + at(2.0, 4.5)), ("r3", shooter + at(2.0, -4.5))]);
        stage.begin(seed).sees(4, |world| world.ball.vel.length() > 2.4)
    });
}

#[test]
fn the_goalie_saves_hard_shots() {
    check("goaltending", 0.75, |seed, random| {
        let ball = OUR_GOAL + Vec2::polar(18.0, random.uniform(-0.6, 0.6));
        let ball_vel = (OUR_GOAL + at(0.0, random.uniform(-6.5, 6.5)) - ball).with_length(2.7);
        let players = vec![("l1", ball.onto_circle(OUR_GOAL, 3.0))];
        let drill = Stage { ball, ball_vel, players, ..Stage::default() }.begin(seed);
        !drill.sees(20, is_goal_for(Side::Right))
    });
}

#[test]
fn a_back_holds_up_a_dribbler() {
    check("defending", 0.4, |seed, random| {
        let attacker = at(-10.0, random.uniform(-15.0, 15.0));
        let players = vec![
            ("r11", attacker),
            ("l2", at(-25.0, random.uniform(-8.0, 8.0))),
            ("l1", at(-49.0, 0.0)),
        ];
        let drill =
            Stage { ball: attacker - at(0.6, 0.0), players, ..Stage::default() }.begin(seed);
        !drill.sees(40, |world| world.ball.pos.x < -36.0)
    });
}

#[test]
fn a_back_who_is_hemmed_in_clears_the_ball() {
    check("clearing", 0.85, |seed, random| {
        let back = at(-45.0, random.uniform(-6.0, 6.0));
        let mut players = vec![("l2", back)];
        players.extend([("r9", 1.6), ("r10", -1.6), ("r11", 3.0)].map(|(name, angle)| {
            (name, back + Vec2::polar(2.5, angle + random.uniform(-0.3, 0.3)))
        }));
        let drill = Stage { ball: back + at(0.6, 0.0), players, ..Stage::default() }.begin(seed);
        let is_theirs = |world: &World| ["r9", "r10", "r11"].iter().any(|it| has_ball(world, it));
        let is_clear = |world: &World| world.ball.pos.distance(OUR_GOAL) > 20.0;
        drill.sees(40, |world| is_clear(world) || is_theirs(world)) && is_clear(&drill.world())
    });
}

#[test]
fn a_tired_player_does_not_spend_what_it_cannot_regain() {
    let stage =
        Stage { ball: at(40.0, 0.0), players: vec![("l7", at(-40.0, 0.0))], ..Stage::default() };
    let drill = stage.begin(1);
    drill.change(|world| world.players[6].stamina.energy = 3000.0);
    let world = drill.after(60);
    let runner = player(&world, "l7");
    assert!(runner.pos.x > -15.0 && runner.stamina.energy < 2600.0, "{runner:?}");
    assert_eq!(runner.stamina.recovery, 1.0);
}
