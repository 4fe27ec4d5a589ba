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
use crate::mind::{Layer::*, Mind};
use crate::perception::HALF_VIEW;
use crate::skills::{self, FULL_POWER};

const THEIR_GOAL: Vec2 = Vec2::new(HALF_LENGTH, 0.0);
const OUR_GOAL: Vec2 = Vec2::new(-HALF_LENGTH, 0.0);

pub fn decide(mind: &Mind) -> Action {
    let kick_off_spot = || {
        mind.because(Aim, "Line up for the kick-off");
        formation::kick_off_spot(mind)
    };
    match mind.mode {
        // Turns are noisy, so they would make the match depend on the length of the wait.
        PlayMode::BeforeKickOff => Action::Move(kick_off_spot()),
        PlayMode::Goal(_) if mind.mode_age < 5 => Action::Move(kick_off_spot()),
        PlayMode::Goal(_) => skills::turn_to(mind, Vec2::ZERO),
        mode if mode.is_shoot_out() => shoot_out::decide(mind),
        _ if let Some(search) = find_ball(mind) => search,
        _ if mind.is_goalie() => goalie::decide(mind),
        mode => match mode.taker().or(mode.offender().map(Side::other)) {
            Some(taker) if taker == mind.id.side() => our_set_play(mind),
            Some(_) => their_set_play(mind),
            None => open_play(mind),
        },
    }
}

/// Turns the body, if the neck alone has not kept track of the ball.
fn find_ball(mind: &Mind) -> Option<Action> {
    if mind.ball.age > 6 {
        mind.because(Aim, "Find the ball");
        mind.because(Choice, format_args!("I have not seen it for {} cycles", mind.ball.age));
    }
    if mind.ball.is_lost() {
        Some(Action::Turn { moment: (2.0 * HALF_VIEW * mind.inertia()).min(PI) })
    } else {
        (mind.ball.age > 6).then(|| skills::turn_to(mind, mind.ball.pos))
    }
}

fn open_play(mind: &Mind) -> Action {
    if mind.touch_ban > 0 {
        take_place(mind, formation::place(mind))
    } else if mind.can_kick() {
        on_ball::play(mind)
    } else if let Some(tackle) = tackle(mind) {
        mind.because(Aim, "Tackle");
        mind.because(
            Choice,
            format_args!(
                "an opponent has the ball, and my chance is {:.0}%",
                100.0 * skills::tackle_chance(mind)
            ),
        );
        tackle
    } else if is_first_to_ball(mind) {
        mind.because(Aim, "Go for the ball");
        skills::intercept(mind, mind.kick_range())
    } else {
        take_place(mind, formation::place(mind))
    }
}

/// A tackler is out of play for ten cycles, so it must be a sure one that sends the ball upfield.
fn tackle(mind: &Mind) -> Option<Action> {
    let is_theirs = mind.opponents().any(|o| o.pos.distance(mind.ball.pos) < mind.kick_range());
    let angle = mind.me.bearing(THEIR_GOAL);
    let is_sure = mind.ball.age == 0 && skills::tackle_chance(mind) > 0.85;
    (is_theirs && is_sure && angle.abs() < 1.7).then_some(Action::Tackle { angle })
}

/// In doubt we go: two after the ball do less harm than none.
fn is_first_to_ball(mind: &Mind) -> bool {
    let cycles = |pos| Runner::new(pos, mind.kick_range(), 1.0).cycles_to_ball(mind);
    let mine = cycles(mind.me.pos);
    let rivals = mind.mates().filter(|mate| !mate.is_goalie && mate.age < 10);
    let theirs = rivals.map(|mate| cycles(mate.pos)).fold(f64::INFINITY, f64::min);
    let verdict =
        if theirs >= mine { "I am first to the ball" } else { "a teammate is first to the ball" };
    mind.because(Choice, verdict);
    mind.because(
        Detail,
        format_args!("I need {mine:.1} cycles, and the quickest other {theirs:.1}"),
    );
    theirs >= mine
}

fn our_set_play(mind: &Mind) -> Action {
    if matches!(mind.mode, PlayMode::KickOff(_)) && mind.ball_distance() > 4.0 {
        skills::turn_to(mind, mind.ball.pos)
    } else if mind.catcher.is_some() || mind.touch_ban > 0 || !is_first_to_ball(mind) {
        take_place(mind, formation::place(mind))
    } else if mind.ball_distance() > 2.0 {
        mind.because(Aim, "Go to take the set play");
        skills::run_to(mind, mind.ball.pos, 0.5, FULL_POWER)
    } else if mind.ball_distance() > 0.7 * mind.kick_range() {
        skills::step_to(mind, mind.me.pos.onto_circle(mind.ball.pos, 0.55), 2)
    } else {
        take_set_play(mind)
    }
}

fn take_set_play(mind: &Mind) -> Action {
    mind.because(Aim, "Take the set play, once the others are in place");
    let is_due = mind.mode_age > mind.duty.set_play_pause && !mind.mode.stops_clock();
    let has_looked = mind.cycles_unseen((-mind.ball.pos).angle()) < 10;
    let is_overdue = mind.mode_age > 2 * mind.duty.set_play_pause;
    match (is_due && mind.can_kick()).then(|| on_ball::pass(mind)) {
        Some(Some(pass)) if has_looked || is_overdue => pass,
        Some(None) if is_overdue => on_ball::clear(mind),
        _ => skills::turn_to(mind, Vec2::new(mind.ball.pos.x + 5.0, 0.0)),
    }
}

fn their_set_play(mind: &Mind) -> Action {
    let (place, ball) = (formation::place(mind), mind.ball.pos);
    let distance = CENTRE_CIRCLE + 1.0;
    if matches!(mind.mode, PlayMode::KickOff(_)) {
        skills::turn_to(mind, ball)
    } else if place.distance(ball) < distance {
        take_place(mind, place.onto_circle(ball, distance))
    } else {
        take_place(mind, place)
    }
}

/// Goes there with less care and haste the farther off the ball is, to save stamina.
fn take_place(mind: &Mind, place: Vec2) -> Action {
    mind.because(Aim, format_args!("Take my place at {}", mind.spot(place)));
    let me = &mind.me;
    let tolerance = 1.0 + 0.06 * mind.ball_distance();
    let is_under_way = me.vel.length() > 0.1 && me.bearing(place).abs() < 0.5;
    if me.pos.distance(place) < if is_under_way { 0.8 } else { tolerance } {
        return skills::turn_to(mind, mind.ball.pos);
    }
    let is_urgent = mind.ball_distance() < 25.0 || mind.ball.pos.x < me.pos.x;
    let is_fresh = me.stamina > 0.55 * mind.rules.stamina_max && me.capacity > 0.3;
    let power = match (is_urgent, is_fresh) {
        (true, true) => FULL_POWER,
        (false, false) => 35.0,
        _ => 60.0,
    };
    mind.because(Detail, format_args!("with stamina {:.0}, I run at power {power}", me.stamina));
    skills::run_to(mind, place, tolerance, power)
}
