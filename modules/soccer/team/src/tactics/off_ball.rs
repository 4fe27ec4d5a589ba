//! What an outfield player does while the ball is out of its reach.

use fuss_soccer_model::pitch::{self, CENTRE_CIRCLE};
use fuss_soccer_model::{PlayMode, Side, Vec2};

use super::{blocking, formation, marking, support};
use crate::action::Action;
use crate::agreement::Trait;
use crate::mind::Layer::*;
use crate::mind::Mind;
use crate::skills::{self, FULL_POWER};

/// The stamina that a cycle of play takes on average, and that which cannot be spent.
const USUAL_SPENDING: f64 = 41.0;
const RESERVE: f64 = 2500.0;

pub fn decide(mind: &Mind) -> Action {
    if mind.touch_ban > 0 {
        return support(mind);
    }
    if let Some(tackle) = blocking::tackle(mind) {
        return tackle;
    }
    if should_chase(mind) {
        mind.because(Aim, "Go for the ball");
        mind.watch_ball();
        return skills::intercept_within(mind, mind.kick_range(), mind.race().opponent.cycles);
    }
    if mind.has_ball() {
        return support(mind);
    }
    let lateness = mind.race().me.cycles - mind.race().opponent.cycles;
    match blocking::soonest(mind) {
        Some(block) if block.number == Some(mind.id.number()) => {
            mind.watch_ball();
            blocking::block(mind, block.at.point)
        }
        _ if mind.is_first_to_ball() && lateness < mind.duty.style[Trait::Pressing] => {
            mind.because(Aim, "Press the one who has the ball");
            mind.watch_ball();
            skills::intercept(mind)
        }
        block => defend(mind, block.and_then(|it| it.number)),
    }
}

fn should_chase(mind: &Mind) -> bool {
    let (mine, mate, theirs) =
        (mind.race().me.cycles, mind.race().mate.cycles, mind.race().opponent.cycles);
    mind.because(
        Detail,
        format_args!(
            "I need {mine:.1} cycles to the ball, a teammate {mate:.1} and an opponent {theirs:.1}"
        ),
    );
    let is_for_me = mind.ball.receiver == Some(mind.id.number());
    // In cycles. A pass is left to the one for whom it was called.
    let favour = match mind.ball.receiver {
        Some(_) if is_for_me => 3.8,
        Some(_) => -2.0,
        // In doubt we go: two after the ball do less harm than none.
        None => 0.1,
    };
    let hope = if is_for_me { 6.0 } else { 1.0 };
    let goes = mine <= mate + favour
        && mate > 0.0
        && mine <= theirs + hope
        && (theirs > 0.0 || mine <= 1.0);
    mind.because(
        Choice,
        if goes { "I am first to the ball" } else { "another is first to the ball" },
    );
    goes
}

pub fn support(mind: &Mind) -> Action {
    let place = formation::place(mind);
    let seeks_space = mind.duty.set_play_place.is_none() && mind.duty.post.role.seeks_space;
    let place = if seeks_space { support::find_space(mind, place) } else { place };
    // Stamina is spent freely to be in an attack near their goal, or to get onside.
    let is_urgent =
        mind.race().focus().x > 20.0 && place.x > 25.0 || mind.me.pos.x > mind.offside_line();
    take_place(mind, place, 1.2, is_urgent)
}

pub fn defend(mind: &Mind, blocker: Option<u32>) -> Action {
    let place = formation::place(mind);
    let mark = marking::spot(mind, blocker).filter(|_| mind.duty.set_play_place.is_none());
    let (spot, ball) = (permitted(mind, mark.unwrap_or(place)), mind.race().focus());
    let is_back = mind.duty.post.is_back();
    let is_set_play_near_goal = mind.mode.taker().is_some() && spot.x < -15.0;
    // And to keep the line behind the ball, to be near our goal with it, or to mark who may get it.
    let is_urgent = is_back && spot.x < mind.me.pos.x - 1.0
        || spot.x < -25.0 && ball.x < -20.0
        || mark.is_some() && (is_set_play_near_goal || spot.distance(ball) < 7.0);
    take_place(mind, spot, if mark.is_some() { 0.5 } else { 1.0 }, is_urgent)
}

/// Goes there with no more haste than stamina allows for the rest of the half. Far from the ball,
/// a place need not be kept exactly.
fn take_place(mind: &Mind, place: Vec2, tolerance: f64, is_urgent: bool) -> Action {
    mind.because(Aim, format_args!("Take my place at {}", mind.spot(place)));
    let (me, tolerance) = (&mind.me, tolerance + 0.075 * mind.ball_distance());
    let distance = skills::drift(mind, 3).distance(place);
    let is_under_way = me.vel.length() > 0.1 && me.bearing(place).abs() < 0.5;
    if distance < if is_under_way { 0.5 * tolerance } else { tolerance } {
        return skills::turn_to(mind, lookout(mind));
    }
    let power = if is_urgent { FULL_POWER } else { cruising_power(mind) };
    mind.because(Detail, format_args!("with stamina {:.0}, I run at power {power:.0}", me.stamina));
    if distance < 1.5 && me.bearing(place).abs() > 0.5 && is_urgent {
        return skills::step_to(mind, place, 2);
    }
    skills::run_to(mind, place, tolerance, power.min(40.0 + 40.0 * distance))
}

/// A point to face, from which the neck can reach the ball and the legs can start well.
fn lookout(mind: &Mind) -> Vec2 {
    let to_ball = (mind.ball.pos - mind.me.pos).with_length(1.0);
    let start = match mind.has_ball() {
        true => Vec2::new(1.0, 0.0),
        false if mind.duty.post.is_back() && mind.me.pos.x > -38.0 => Vec2::new(-1.0, 0.0),
        false => to_ball,
    };
    let aside = Vec2::new(-to_ball.y, to_ball.x) * to_ball.cross(start).signum();
    mind.me.pos + if start.dot(to_ball) > 0.0 { start } else { aside } * 10.0
}

fn cruising_power(mind: &Mind) -> f64 {
    let (me, rules, regain) = (&mind.me, &mind.rules, mind.player_type().stamina_inc_max);
    let half = rules.half_cycles().max(1);
    let cycles_left = (half - i64::from(mind.time) % half) as f64;
    let is_short =
        me.capacity >= 0.0 && me.capacity + me.stamina - RESERVE < USUAL_SPENDING * cycles_left;
    match me.stamina / rules.stamina_max - mind.duty.style[Trait::StaminaReserve] {
        spare if is_short || spare <= 0.0 => 0.7 * regain,
        ..0.1 => 1.5 * regain,
        _ => FULL_POWER,
    }
}

/// The nearest spot from which the referee would not push us away.
fn permitted(mind: &Mind, spot: Vec2) -> Vec2 {
    let (ball, distance) = (mind.ball.pos, CENTRE_CIRCLE + 0.7);
    let their_area = pitch::penalty_area(Side::Right).grown(1.0);
    match mind.mode {
        PlayMode::PlayOn => spot,
        PlayMode::GoalKick(_) => Vec2::new(spot.x.min(their_area.min.x), spot.y),
        _ if spot.distance(ball) < distance => spot.onto_circle(ball, distance),
        _ => spot,
    }
}
