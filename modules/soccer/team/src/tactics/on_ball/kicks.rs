//! The shots, passes and clearances that are worth a thought.

use std::f64::consts::TAU;

use fuss_soccer_model::pitch::{self, HALF_LENGTH};
use fuss_soccer_model::{PlayMode, Side, Vec2};

use super::choice::{Choice, Deed};
use super::forecast::Roll;
use super::scene::{SHOOTING_RANGE, Scene};
use crate::mind::Mind;
use crate::race::Runner;
use crate::skills::Foot;
use crate::tactics::THEIR_GOAL;

const DIRECTIONS: u32 = 64;
const SPEEDS: [f64; 5] = [1.2, 1.6, 2.0, 2.4, 2.75];
/// What two kicks can be relied on to give.
const TWO_STEP_SPEED: f64 = 2.9;

/// `calm` is the chance of keeping the ball for a cycle, which a kick of two steps needs.
pub fn shots(mind: &Mind, scene: &Scene, calm: f64) -> Vec<Choice> {
    let is_direct = !matches!(mind.mode, PlayMode::IndirectFreeKick(_));
    if scene.ball.distance(THEIR_GOAL) > SHOOTING_RANGE || !is_direct {
        return Vec::new();
    }
    let (foot, mut shots) = (Foot::now(mind), Vec::new());
    let (quick, slow) = (Scene { receivers: Vec::new(), ..scene.clone() }, forewarned(scene));
    let slow = Scene { receivers: Vec::new(), ..slow };
    for step in -10..=10 {
        let target = Vec2::new(HALF_LENGTH, scene.physics.post * f64::from(step) / 10.6);
        let direction = (target - scene.ball).with_length(1.0);
        shots.push(judge(mind, &quick, direction * foot.top_speed(direction), 1.0));
        if calm > 0.0 && foot.top_speed(direction) < TWO_STEP_SPEED - 0.2 {
            shots.push(judge(mind, &slow, direction * TWO_STEP_SPEED, calm));
        }
    }
    shots
}

/// A clearance is one that nobody of ours will get.
pub fn passes(mind: &Mind, scene: &Scene, calm: f64) -> Vec<Choice> {
    let (foot, slow, mut passes) = (Foot::now(mind), forewarned(scene), Vec::new());
    for step in 0..DIRECTIONS {
        let direction = Vec2::polar(1.0, TAU * f64::from(step) / f64::from(DIRECTIONS));
        let top = foot.top_speed(direction);
        let is_near = |it: &Runner| {
            let offset = it.pos - scene.ball;
            let lead = if direction.x > 0.3 { 0.8 } else { 0.3 };
            direction.cross(offset).abs() < 2.0 + lead * direction.dot(offset)
        };
        let is_aimed = scene.receivers.iter().any(is_near);
        if top > 1.0 && (step % 2 == 0 || is_aimed) {
            passes.push(judge(mind, scene, direction * top, 1.0));
        }
        if !is_aimed {
            continue;
        }
        for speed in SPEEDS.map(|speed| speed + 0.15 * f64::from(step % 2)) {
            if speed <= top {
                passes.push(judge(mind, scene, direction * speed, 1.0));
            } else if calm > 0.0 {
                passes.push(judge(mind, &slow, direction * speed, calm));
            }
        }
    }
    // A goal kick must leave the penalty area.
    let area = pitch::penalty_area(Side::Left).grown(1.5);
    let is_goal_kick = matches!(mind.mode, PlayMode::GoalKick(_));
    passes.retain(|it| !(is_goal_kick && it.forecast.kept > 0.1 && area.contains(it.forecast.end)));
    passes
}

/// While we take a first touch, the opponents come a little closer.
fn forewarned(scene: &Scene) -> Scene {
    let opponents = scene.opponents.iter().map(|it| it.later(-0.4)).collect();
    Scene { opponents, ..scene.clone() }
}

fn judge(mind: &Mind, scene: &Scene, vel: Vec2, calm: f64) -> Choice {
    let mut forecast = scene.forecast(Roll { from: scene.ball, vel, until: None });
    // Where we have not looked, there may be someone whom we do not know of.
    let unseen = f64::from(mind.cycles_unseen(vel.angle()).saturating_sub(3).min(15));
    forecast.fail_with(1.0 - calm * (1.0 - 0.012 * unseen), scene.ball);
    let receiver = forecast.receiver.and_then(|index| scene.receivers[index].number);
    Choice { deed: Deed::Kick { vel, receiver, takes_two: calm < 1.0 }, forecast }
}
