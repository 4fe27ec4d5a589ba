//! What to do with the ball. Passes, dribbles and shots are all kicks that are tried in the mind
//! and judged by who would get to the ball, and where.

use std::f64::consts::TAU;

use fuss_soccer_model::pitch::{self, HALF_LENGTH, PITCH};
use fuss_soccer_model::{PlayMode, Side, Vec2, wrap};

use super::race::{Runner, soonest};
use super::{OUR_GOAL, THEIR_GOAL, formation};
use crate::action::Action;
use crate::perception::{Ball, World};
use crate::skills;

const DIRECTIONS: u32 = 48;
const PASS_SPEEDS: [f64; 5] = [1.1, 1.4, 1.7, 2.1, 2.5];
const DRIBBLE_SPEEDS: [f64; 3] = [0.6, 0.85, 1.1];
/// In metres of progress.
const TURN_COST: f64 = 3.0;
const SHOOTING_RANGE: f64 = 24.0;

struct Choice {
    vel: Vec2,
    worth: f64,
}

pub fn play(world: &World) -> Action {
    if let Some(shot) = shot(world) {
        return shot;
    }
    let pressure = world.opponents().map(|other| other.pos.distance(world.me.pos));
    let room = pressure.fold(f64::INFINITY, f64::min);
    let upfield = (THEIR_GOAL - world.me.pos).angle();
    let is_facing_back = world.me.bearing(THEIR_GOAL).abs() > 1.2;
    if room > 4.5 && (is_facing_back || world.cycles_unseen(upfield) > 6) {
        return look_up(world);
    }
    match best(passes(world).into_iter().chain(dribbles(world))) {
        Some(choice) => skills::kick(world, choice.vel),
        None if room < 3.0 => clear(world),
        None => look_up(world),
    }
}

pub fn pass(world: &World) -> Option<Action> {
    best(passes(world)).map(|choice| skills::kick(world, choice.vel))
}

/// A hard kick upfield, where opponents are least in the way.
pub fn clear(world: &World) -> Action {
    let opponents = opponents(world);
    let upfield = (THEIR_GOAL - world.ball.pos).angle();
    let clearances = (-6..=6).map(|step| {
        let vel = hardest(world, upfield + 0.2 * f64::from(step));
        let free = path(world, vel).take(25).take_while(|&(cycles, ball)| {
            PITCH.contains(ball) && soonest(&opponents, ball) > f64::from(cycles)
        });
        let end = free.last().map_or(world.ball.pos, |(_, ball)| ball);
        Choice { vel, worth: value(end) + end.distance(world.ball.pos) }
    });
    skills::kick(world, best(clearances).map_or(Vec2::ZERO, |choice| choice.vel))
}

/// Stops the ball, and then turns to their goal.
fn look_up(world: &World) -> Action {
    let stays_near = (world.ball.pos + world.ball.vel).distance(world.me.pos + world.me.vel);
    if stays_near < 0.8 * world.kick_range() {
        skills::turn_to(world, THEIR_GOAL)
    } else {
        skills::trap(world, THEIR_GOAL)
    }
}

fn shot(world: &World) -> Option<Action> {
    let distance = world.ball.pos.distance(THEIR_GOAL);
    if distance > SHOOTING_RANGE {
        return None;
    }
    let opponents = opponents(world);
    let inside_post = world.rules.goal_width / 2.0 - 0.5 - 0.04 * distance;
    let shots = (-4..=4).filter_map(|step| {
        let target = Vec2::new(HALF_LENGTH, inside_post * f64::from(step) / 4.0);
        let vel = hardest(world, (target - world.ball.pos).angle());
        let mut lead = f64::INFINITY;
        for (cycles, ball) in path(world, vel).take(20) {
            if ball.x > HALF_LENGTH {
                return Some(Choice { vel, worth: lead });
            }
            lead = lead.min(soonest(&opponents, ball) - f64::from(cycles));
        }
        None
    });
    // The forecast flatters a goalie who has to turn, so a shot that is a little late may score.
    best(shots).filter(|shot| shot.worth > -2.0).map(|shot| skills::kick(world, shot.vel))
}

fn passes(world: &World) -> Vec<Choice> {
    if world.mode.is_shoot_out() {
        return Vec::new();
    }
    let offside = formation::offside_line(world);
    let receivers: Vec<_> = world
        .mates()
        .filter(|mate| !mate.is_goalie && mate.age < 12 && mate.pos.x <= offside)
        .filter(|mate| mate.pos.distance(world.me.pos) > 4.0)
        .map(|mate| Runner::new(mate.pos, 0.5, 3.5 + 0.3 * f64::from(mate.age)))
        .collect();
    kicks_to(world, &receivers, &PASS_SPEEDS, 3)
}

fn dribbles(world: &World) -> Vec<Choice> {
    let me = &world.me;
    // With no range of our own, the ball is pushed far enough to run after.
    let mut ahead = kicks_to(world, &[Runner::new(me.pos, 0.0, 0.5)], &DRIBBLE_SPEEDS, 4);
    ahead.retain(|choice| wrap(choice.vel.angle() - me.body).abs() < 0.15);
    let mut aside = kicks_to(world, &[Runner::new(me.pos, 0.0, 2.5)], &DRIBBLE_SPEEDS, 4);
    for choice in &mut aside {
        choice.worth -= TURN_COST;
    }
    ahead.into_iter().chain(aside).collect()
}

/// The kicks that a receiver gets to before any opponent, after `least_cycles` or more.
fn kicks_to(world: &World, receivers: &[Runner], speeds: &[f64], least_cycles: u32) -> Vec<Choice> {
    let opponents = opponents(world);
    // Near their goal a lost ball costs little, and safe ways through are rare.
    let least_lead = if world.ball.pos.x > 15.0 { -1.0 } else { 0.0 };
    let judge = |vel: Vec2| {
        let mut lead = f64::INFINITY;
        for (cycles, ball) in path(world, vel).take(25) {
            // Noise and doubt grow with the length of the kick.
            lead = lead.min(soonest(&opponents, ball) - 1.05 * f64::from(cycles));
            if lead < least_lead || !PITCH.grown(0.5).contains(ball) {
                return None;
            }
            if cycles >= least_cycles && soonest(receivers, ball) <= f64::from(cycles) {
                let blindness = f64::from(world.cycles_unseen(vel.angle()).min(20));
                let safety = if lead < 0.0 { 8.0 * lead } else { 1.5 * lead.min(3.0) };
                let worth = value(ball) + safety - 0.7 * blindness;
                return may_receive_at(world, ball).then_some(Choice { vel, worth });
            }
        }
        None
    };
    let directions = (0..DIRECTIONS).map(|step| TAU * f64::from(step) / f64::from(DIRECTIONS));
    let kicks = directions.flat_map(|direction| {
        let top = skills::top_kick_speed(world, direction);
        speeds.iter().filter(move |&&speed| speed <= top).map(move |&s| Vec2::polar(s, direction))
    });
    kicks.filter_map(judge).collect()
}

/// A ball that is missed near a line goes out, and a goal kick must leave the penalty area.
fn may_receive_at(world: &World, point: Vec2) -> bool {
    let is_goal_kick = matches!(world.mode, PlayMode::GoalKick(_));
    PITCH.grown(-3.0).contains(point)
        && !(is_goal_kick && pitch::penalty_area(Side::Left).grown(2.0).contains(point))
}

/// What it is worth to have the ball there, in metres of progress.
fn value(point: Vec2) -> f64 {
    let within = |radius: f64, goal| (radius - point.distance(goal)).max(0.0);
    let near_touch = (point.y.abs() - 22.0).max(0.0);
    point.x - 0.6 * near_touch + 1.2 * within(35.0, THEIR_GOAL) - within(22.0, OUR_GOAL)
}

fn best(choices: impl IntoIterator<Item = Choice>) -> Option<Choice> {
    choices.into_iter().max_by(|a, b| a.worth.total_cmp(&b.worth))
}

fn hardest(world: &World, direction: f64) -> Vec2 {
    Vec2::polar(skills::top_kick_speed(world, direction), direction)
}

fn path(world: &World, vel: Vec2) -> impl Iterator<Item = (u32, Vec2)> {
    Ball { vel, ..world.ball }.path(world.rules.ball_decay).skip(1)
}

fn opponents(world: &World) -> Vec<Runner> {
    let may_play = |is_goalie| is_goalie || !world.mode.is_shoot_out();
    let playing = world.opponents().filter(|other| may_play(other.is_goalie));
    playing.map(|other| Runner::opponent(world, other)).collect()
}
