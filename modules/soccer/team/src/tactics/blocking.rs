//! Getting in the way of the opponent who has the ball, and taking it off that one.

use std::f64::consts::PI;

use fuss_soccer_model::pitch::HALF_LENGTH;
use fuss_soccer_model::{Vec2, bound};

use super::on_ball::{Roll, Scene, danger, promise};
use crate::action::Action;
use crate::agreement::{Post, Trait};
use crate::mind::Layer::*;
use crate::mind::Mind;
use crate::race::{Meeting, Runner};
use crate::skills::{self, FULL_POWER};

/// An opponent's, in metres a cycle.
const DRIBBLING_SPEED: f64 = 0.68;
/// The metres of a dribble that are looked at.
const FARTHEST: u32 = 40;
/// To block is to stand in the way, and not just to reach it.
const MARGIN: f64 = 0.4;

/// Who stops a dribble towards our goal soonest, and where.
pub struct Block {
    pub number: Option<u32>,
    pub at: Meeting,
}

pub fn soonest(mind: &Mind) -> Option<Block> {
    let start = mind.race().opponent;
    let goal = Vec2::new(4.0 - HALF_LENGTH, bound(0.4 * start.point.y, -5.0, 5.0));
    let mates = mind.mates().filter(|it| it.age < 15).map(|it| Runner::of_mate(it, mind));
    let blockers = Vec::from_iter(mates.chain([Runner::me(mind)]).filter(|it| !it.is_goalie));
    let stop = |runner: &Runner, metres: f64| {
        let cycles = start.cycles.max(0.0) + 0.5 + metres / DRIBBLING_SPEED;
        let point = start.point + (goal - start.point).at_most(metres);
        (runner.shortfall(point, cycles) + MARGIN, Meeting { cycles, point })
    };
    let mut best: Option<(f64, Block)> = None;
    for runner in &blockers {
        // A back who leaves the line opens a way through it.
        let is_back = mind.duty.post_of(runner.number).is_some_and(Post::is_back);
        let reluctance = if is_back && start.point.x > -30.0 { 3.0 } else { 0.0 };
        let to_beat = best.as_ref().map_or(f64::INFINITY, |it| it.0) - reluctance;
        let stops = (1..=FARTHEST).map(|metres| (metres, stop(runner, metres.into())));
        let mut hopeful = stops.take_while(|(_, (_, at))| at.cycles - 1.0 < to_beat);
        let found =
            hopeful.find(|&(metres, (shortfall, _))| shortfall <= 0.0 || metres == FARTHEST);
        let found = found.map(|(_, (shortfall, at))| (at.cycles + shortfall.max(-1.0), at));
        if let Some((time, at)) = found.filter(|it| it.0 < to_beat) {
            best = Some((time + reluctance, Block { number: runner.number, at }));
        }
    }
    best.map(|it| it.1)
}

pub fn block(mind: &Mind, at: Vec2) -> Action {
    mind.because(Aim, format_args!("Block the way at {}", mind.spot(at)));
    mind.because(Choice, "of us all, I can stop a dribble soonest");
    let ball = mind.race().opponent.point;
    if mind.me.pos.distance(at) > 1.4 {
        skills::run_to(mind, at, 0.7, FULL_POWER)
    } else if mind.me.bearing(ball).abs() > 0.4 {
        skills::turn_to(mind, ball)
    } else {
        skills::step_to(mind, ball, 1)
    }
}

/// A tackler is out of play for ten cycles, so the chance must be good or the danger great.
pub fn tackle(mind: &Mind) -> Option<Action> {
    let (chance, race) = (skills::tackle_chance(mind), mind.race());
    let is_going_in = super::is_shot(mind) && race.ours().cycles > 3.0;
    let is_theirs = race.opponent.cycles <= 0.0 || race.opponent.cycles + 1.0 < race.ours().cycles;
    let least = if is_going_in { 0.1 } else { mind.duty.style[Trait::Tackling].max(0.1) };
    if mind.ball.age > 0 || chance < least || !(is_theirs || is_going_in) {
        return None;
    }
    let (scene, rules) = (Scene::now(mind), &mind.rules);
    let rate = rules.max_tackle_power
        * rules.tackle_power_rate
        * (1.0 - 0.5 * mind.me.bearing(mind.ball.pos).abs() / PI);
    let worth = |angle: f64| {
        let push = Vec2::polar(rate * (1.0 - angle.abs() / PI), mind.me.body + angle);
        let vel = (mind.ball.vel + push).at_most(rules.ball_speed_max);
        let it = scene.forecast(Roll { from: scene.ball, vel, until: None });
        it.scored + it.kept * promise(it.end) - it.risk
    };
    let angles = (-10..=10).map(|step| 0.22 * f64::from(step));
    let (worth, angle) = angles.map(|it| (worth(it), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (is_going_in || worth > -1.3 * danger(mind.ball.pos)).then(|| {
        mind.because(Aim, "Tackle");
        mind.because(
            Choice,
            format_args!("the ball is theirs, and my chance is {:.0}%", 100.0 * chance),
        );
        Action::Tackle { angle }
    })
}
