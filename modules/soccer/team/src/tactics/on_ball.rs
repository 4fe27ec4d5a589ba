//! What to do with the ball. Passes, dribbles and shots are all kicks that are tried in the mind
//! and judged by who would get to the ball, and where.

use std::f64::consts::TAU;

use fuss_soccer_model::pitch::{self, HALF_LENGTH, PITCH};
use fuss_soccer_model::{PlayMode, Side, Vec2, wrap};

use super::race::{Runner, soonest};
use super::{OUR_GOAL, THEIR_GOAL, formation};
use crate::action::Action;
use crate::mind::{Layer::*, Mind};
use crate::perception::Ball;
use crate::skills;

const DIRECTIONS: u32 = 48;
const PASS_SPEEDS: [f64; 5] = [1.1, 1.4, 1.7, 2.1, 2.5];
const DRIBBLE_SPEEDS: [f64; 3] = [0.6, 0.85, 1.1];
/// In metres of progress.
const TURN_COST: f64 = 3.0;
const SHOOTING_RANGE: f64 = 24.0;

struct Kick {
    vel: Vec2,
    worth: f64,
    name: &'static str,
    /// Where it would next be played.
    end: Vec2,
}

pub fn play(mind: &Mind) -> Action {
    if let Some(shot) = shot(mind) {
        return shot;
    }
    let pressure = mind.opponents().map(|other| other.pos.distance(mind.me.pos));
    let room = pressure.fold(f64::INFINITY, f64::min);
    let upfield = (THEIR_GOAL - mind.me.pos).angle();
    let is_facing_back = mind.me.bearing(THEIR_GOAL).abs() > 1.2;
    if room > 4.5 && (is_facing_back || mind.cycles_unseen(upfield) > 6) {
        mind.because(Choice, "I have room, and have not seen what lies ahead");
        return look_up(mind);
    }
    match make_best(mind, passes(mind).into_iter().chain(dribbles(mind)).collect()) {
        Some(kick) => kick,
        None if room < 3.0 => clear(mind),
        None => look_up(mind),
    }
}

pub fn pass(mind: &Mind) -> Option<Action> {
    make_best(mind, passes(mind))
}

/// A hard kick upfield, where opponents are least in the way.
pub fn clear(mind: &Mind) -> Action {
    let opponents = opponents(mind);
    let upfield = (THEIR_GOAL - mind.ball.pos).angle();
    let clearances = (-6..=6).map(|step| {
        let vel = hardest(mind, upfield + 0.2 * f64::from(step));
        let free = path(mind, vel).take(25).take_while(|&(cycles, ball)| {
            PITCH.contains(ball) && soonest(&opponents, ball) > f64::from(cycles)
        });
        let end = free.last().map_or(mind.ball.pos, |(_, ball)| ball);
        Kick { vel, worth: value(end) + end.distance(mind.ball.pos), name: "Clear", end }
    });
    make_best(mind, clearances.collect()).unwrap_or(Action::Wait)
}

/// Stops the ball, and then turns to their goal.
fn look_up(mind: &Mind) -> Action {
    mind.because(Aim, "Keep the ball and look up");
    let stays_near = (mind.ball.pos + mind.ball.vel).distance(mind.me.pos + mind.me.vel);
    if stays_near < 0.8 * mind.kick_range() {
        skills::turn_to(mind, THEIR_GOAL)
    } else {
        skills::trap(mind, THEIR_GOAL)
    }
}

fn shot(mind: &Mind) -> Option<Action> {
    let distance = mind.ball.pos.distance(THEIR_GOAL);
    if distance > SHOOTING_RANGE {
        return None;
    }
    let opponents = opponents(mind);
    let inside_post = mind.rules.goal_width / 2.0 - 0.5 - 0.04 * distance;
    let shots = (-4..=4).filter_map(|step| {
        let target = Vec2::new(HALF_LENGTH, inside_post * f64::from(step) / 4.0);
        let vel = hardest(mind, (target - mind.ball.pos).angle());
        let mut lead = f64::INFINITY;
        for (cycles, ball) in path(mind, vel).take(20) {
            if ball.x > HALF_LENGTH {
                return Some(Kick { vel, worth: lead, name: "Shoot", end: target });
            }
            lead = lead.min(soonest(&opponents, ball) - f64::from(cycles));
        }
        None
    });
    // The forecast flatters a goalie who has to turn, so a shot that is a little late may score.
    make_best(mind, shots.filter(|shot| shot.worth > -2.0).collect())
}

fn passes(mind: &Mind) -> Vec<Kick> {
    if mind.mode.is_shoot_out() {
        return Vec::new();
    }
    let offside = formation::offside_line(mind);
    let receivers: Vec<_> = mind
        .mates()
        .filter(|mate| !mate.is_goalie && mate.age < 12 && mate.pos.x <= offside)
        .filter(|mate| mate.pos.distance(mind.me.pos) > 4.0)
        .map(|mate| Runner::new(mate.pos, 0.5, 3.5 + 0.3 * f64::from(mate.age)))
        .collect();
    kicks_to(mind, &receivers, &PASS_SPEEDS, 3, "Pass")
}

fn dribbles(mind: &Mind) -> Vec<Kick> {
    let me = &mind.me;
    // With no range of our own, the ball is pushed far enough to run after.
    let mut ahead = kicks_to(mind, &[Runner::new(me.pos, 0.0, 0.5)], &DRIBBLE_SPEEDS, 4, "Dribble");
    ahead.retain(|choice| wrap(choice.vel.angle() - me.body).abs() < 0.15);
    let mut aside = kicks_to(mind, &[Runner::new(me.pos, 0.0, 2.5)], &DRIBBLE_SPEEDS, 4, "Dribble");
    for choice in &mut aside {
        choice.worth -= TURN_COST;
    }
    ahead.into_iter().chain(aside).collect()
}

/// The kicks that a receiver gets to before any opponent, after `least_cycles` or more.
fn kicks_to(
    mind: &Mind,
    receivers: &[Runner],
    speeds: &[f64],
    least_cycles: u32,
    name: &'static str,
) -> Vec<Kick> {
    let opponents = opponents(mind);
    // Near their goal a lost ball costs little, and safe ways through are rare.
    let least_lead = if mind.ball.pos.x > 15.0 { -1.0 } else { 0.0 };
    let judge = |vel: Vec2| {
        let mut lead = f64::INFINITY;
        for (cycles, ball) in path(mind, vel).take(25) {
            // Noise and doubt grow with the length of the kick.
            lead = lead.min(soonest(&opponents, ball) - 1.05 * f64::from(cycles));
            if lead < least_lead || !PITCH.grown(0.5).contains(ball) {
                return None;
            }
            if cycles >= least_cycles && soonest(receivers, ball) <= f64::from(cycles) {
                let blindness = f64::from(mind.cycles_unseen(vel.angle()).min(20));
                let safety = if lead < 0.0 { 8.0 * lead } else { 1.5 * lead.min(3.0) };
                let worth = value(ball) + safety - 0.7 * blindness;
                return may_receive_at(mind, ball).then_some(Kick { vel, worth, name, end: ball });
            }
        }
        None
    };
    let directions = (0..DIRECTIONS).map(|step| TAU * f64::from(step) / f64::from(DIRECTIONS));
    let kicks = directions.flat_map(|direction| {
        let top = skills::top_kick_speed(mind, direction);
        speeds.iter().filter(move |&&speed| speed <= top).map(move |&s| Vec2::polar(s, direction))
    });
    kicks.filter_map(judge).collect()
}

/// A ball that is missed near a line goes out, and a goal kick must leave the penalty area.
fn may_receive_at(mind: &Mind, point: Vec2) -> bool {
    let is_goal_kick = matches!(mind.mode, PlayMode::GoalKick(_));
    PITCH.grown(-3.0).contains(point)
        && !(is_goal_kick && pitch::penalty_area(Side::Left).grown(2.0).contains(point))
}

/// What it is worth to have the ball there, in metres of progress.
fn value(point: Vec2) -> f64 {
    let within = |radius: f64, goal| (radius - point.distance(goal)).max(0.0);
    let near_touch = (point.y.abs() - 22.0).max(0.0);
    point.x - 0.6 * near_touch + 1.2 * within(35.0, THEIR_GOAL) - within(22.0, OUR_GOAL)
}

fn make_best(mind: &Mind, mut kicks: Vec<Kick>) -> Option<Action> {
    kicks.sort_by(|a, b| a.worth.total_cmp(&b.worth));
    let best = kicks.last()?;
    mind.because(Aim, format_args!("{} to {}", best.name, mind.spot(best.end)));
    mind.because(
        Choice,
        format_args!("of {} kicks that I tried in my mind and kept, it is worth most", kicks.len()),
    );
    for Kick { vel, worth, name, end } in kicks.iter().rev().take(3) {
        mind.because(
            Detail,
            format_args!(
                "{name} to {} at speed {:.1}: worth {worth:.1}",
                mind.spot(*end),
                vel.length()
            ),
        );
    }
    Some(skills::kick(mind, best.vel))
}

fn hardest(mind: &Mind, direction: f64) -> Vec2 {
    Vec2::polar(skills::top_kick_speed(mind, direction), direction)
}

fn path(mind: &Mind, vel: Vec2) -> impl Iterator<Item = (u32, Vec2)> {
    Ball { vel, ..mind.ball }.path(mind.rules.ball_decay).skip(1)
}

fn opponents(mind: &Mind) -> Vec<Runner> {
    let may_play = |is_goalie| is_goalie || !mind.mode.is_shoot_out();
    let playing = mind.opponents().filter(|other| may_play(other.is_goalie));
    playing.map(|other| Runner::opponent(mind, other)).collect()
}
