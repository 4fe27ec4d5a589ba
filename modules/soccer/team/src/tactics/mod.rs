//! What to do in this cycle: open play and set plays here, and the special roles in their modules.

mod formation;
mod goalie;
mod on_ball;
mod race;
mod shoot_out;

use std::f64::consts::PI;

use fuss_soccer_model::pitch::{CENTRE_CIRCLE, HALF_LENGTH};
use fuss_soccer_model::{PlayMode, Side, Vec2};

use self::race::Runner;
use crate::action::Action;
use crate::perception::{HALF_VIEW, World};
use crate::skills::{self, FULL_POWER};

const THEIR_GOAL: Vec2 = Vec2::new(HALF_LENGTH, 0.0);
const OUR_GOAL: Vec2 = Vec2::new(-HALF_LENGTH, 0.0);
/// Cycles in which the others take their places for a set play, and the taker looks for them.
const SET_PLAY_PAUSE: u32 = 25;

pub fn decide(world: &World) -> Action {
    let kick_off_spot = || formation::kick_off_spot(world);
    match world.mode {
        // Turns are noisy, so they would make the match depend on the length of the wait.
        PlayMode::BeforeKickOff => Action::Move(kick_off_spot()),
        PlayMode::Goal(_) if world.mode_age < 5 => Action::Move(kick_off_spot()),
        PlayMode::Goal(_) => skills::turn_to(world, Vec2::ZERO),
        mode if mode.is_shoot_out() => shoot_out::decide(world),
        _ if let Some(search) = find_ball(world) => search,
        _ if world.is_goalie() => goalie::decide(world),
        mode => match mode.taker().or(mode.offender().map(Side::other)) {
            Some(taker) if taker == world.id.side() => our_set_play(world),
            Some(_) => their_set_play(world),
            None => open_play(world),
        },
    }
}

/// Turns the body, if the neck alone has not kept track of the ball.
fn find_ball(world: &World) -> Option<Action> {
    if world.ball.is_lost() {
        Some(Action::Turn { moment: (2.0 * HALF_VIEW * world.inertia()).min(PI) })
    } else {
        (world.ball.age > 6).then(|| skills::turn_to(world, world.ball.pos))
    }
}

fn open_play(world: &World) -> Action {
    if world.touch_ban > 0 {
        take_place(world, formation::place(world))
    } else if world.can_kick() {
        on_ball::play(world)
    } else if let Some(tackle) = tackle(world) {
        tackle
    } else if is_first_to_ball(world) {
        skills::intercept(world, world.kick_range())
    } else {
        take_place(world, formation::place(world))
    }
}

/// A tackler is out of play for ten cycles, so it must be a sure one that sends the ball upfield.
fn tackle(world: &World) -> Option<Action> {
    let is_theirs = world.opponents().any(|o| o.pos.distance(world.ball.pos) < world.kick_range());
    let angle = world.me.bearing(THEIR_GOAL);
    let is_sure = world.ball.age == 0 && skills::tackle_chance(world) > 0.85;
    (is_theirs && is_sure && angle.abs() < 1.7).then_some(Action::Tackle { angle })
}

/// In doubt we go: two after the ball do less harm than none.
fn is_first_to_ball(world: &World) -> bool {
    let cycles = |pos| Runner::new(pos, world.kick_range(), 1.0).cycles_to_ball(world);
    let mine = cycles(world.me.pos);
    let mut rivals = world.mates().filter(|mate| !mate.is_goalie && mate.age < 10);
    rivals.all(|mate| cycles(mate.pos) >= mine)
}

fn our_set_play(world: &World) -> Action {
    if matches!(world.mode, PlayMode::KickOff(_)) && world.ball_distance() > 4.0 {
        skills::turn_to(world, world.ball.pos)
    } else if world.catcher.is_some() || world.touch_ban > 0 || !is_first_to_ball(world) {
        take_place(world, formation::place(world))
    } else if world.ball_distance() > 2.0 {
        skills::run_to(world, world.ball.pos, 0.5, FULL_POWER)
    } else if world.ball_distance() > 0.7 * world.kick_range() {
        skills::step_to(world, world.me.pos.onto_circle(world.ball.pos, 0.55), 2)
    } else {
        take_set_play(world)
    }
}

fn take_set_play(world: &World) -> Action {
    let is_due = world.mode_age > SET_PLAY_PAUSE && !world.mode.stops_clock();
    let has_looked = world.cycles_unseen((-world.ball.pos).angle()) < 10;
    let is_overdue = world.mode_age > 2 * SET_PLAY_PAUSE;
    match (is_due && world.can_kick()).then(|| on_ball::pass(world)) {
        Some(Some(pass)) if has_looked || is_overdue => pass,
        Some(None) if is_overdue => on_ball::clear(world),
        _ => skills::turn_to(world, Vec2::new(world.ball.pos.x + 5.0, 0.0)),
    }
}

fn their_set_play(world: &World) -> Action {
    let (place, ball) = (formation::place(world), world.ball.pos);
    let distance = CENTRE_CIRCLE + 1.0;
    if matches!(world.mode, PlayMode::KickOff(_)) {
        skills::turn_to(world, ball)
    } else if place.distance(ball) < distance {
        take_place(world, place.onto_circle(ball, distance))
    } else {
        take_place(world, place)
    }
}

/// Goes there with less care and haste the farther off the ball is, to save stamina.
fn take_place(world: &World, place: Vec2) -> Action {
    let me = &world.me;
    let tolerance = 1.0 + 0.06 * world.ball_distance();
    let is_under_way = me.vel.length() > 0.1 && me.bearing(place).abs() < 0.5;
    if me.pos.distance(place) < if is_under_way { 0.8 } else { tolerance } {
        return skills::turn_to(world, world.ball.pos);
    }
    let is_urgent = world.ball_distance() < 25.0 || world.ball.pos.x < me.pos.x;
    let is_fresh = me.stamina > 0.55 * world.rules.stamina_max && me.capacity > 0.3;
    let power = match (is_urgent, is_fresh) {
        (true, true) => FULL_POWER,
        (false, false) => 35.0,
        _ => 60.0,
    };
    skills::run_to(world, place, tolerance, power)
}
