//! The ways to keep the ball oneself: dribbling, and shielding it.

use std::f64::consts::TAU;

use fuss_soccer_model::{Vec2, wrap};

use super::choice::{Choice, Deed};
use super::forecast::{Forecast, Roll};
use super::odds::likelihood;
use super::scene::Scene;
use crate::mind::Mind;
use crate::perception::Other;
use crate::race::Runner;
use crate::skills::{self, Foot};

const DIRECTIONS: u32 = 16;
/// From the kick to the next one.
const DURATIONS: [u32; 6] = [2, 3, 4, 6, 10, 15];

/// Each pushes the ball to where we can just get, or lets it roll on.
pub fn dribbles(mind: &Mind, scene: &Scene) -> Vec<Choice> {
    let opponents = watchful(scene);
    let judge = |vel: Vec2, cycles: u32, deed: Deed| {
        let roll = Roll { from: scene.ball, vel, until: Some(cycles) };
        let mut forecast = roll.forecast(&[], &opponents, scene.physics);
        let unseen = f64::from(mind.cycles_unseen(vel.angle()).saturating_sub(3).min(10));
        forecast.fail_with(0.001 * unseen * f64::from(cycles), scene.ball);
        Choice { deed, forecast }
    };
    let (foot, range, mut dribbles) = (Foot::now(mind), mind.kick_range(), Vec::new());
    let is_tired = mind.me.stamina < (mind.rules.recover_dec_thr + 0.07) * mind.rules.stamina_max;
    for step in 0..DIRECTIONS {
        let angle = wrap(mind.me.body + TAU * f64::from(step) / f64::from(DIRECTIONS));
        let direction = Vec2::polar(1.0, angle);
        let longest = if is_tired {
            3
        } else if direction.x < -0.3 {
            4
        } else {
            15
        };
        for cycles in DURATIONS.into_iter().filter(|&cycles| cycles <= longest) {
            let (steering, stepping) = skills::reach(mind, cycles - 1, angle);
            let run = steering.max(if cycles <= 3 { stepping } else { 0.0 });
            let arrival = skills::drift(mind, cycles) + direction * (0.95 * run);
            let beside = Vec2::new(-direction.y, direction.x);
            let offsets = [
                direction * 0.55,
                beside * 0.62 + direction * 0.2,
                beside * -0.62 + direction * 0.2,
            ];
            for offset in &offsets[..if cycles <= 4 { 3 } else { 1 }] {
                let vel = (arrival + *offset - scene.ball)
                    / skills::decaying_sum(scene.physics.decay, cycles);
                let bumps =
                    (scene.ball + vel).distance(skills::drift(mind, 1)) < mind.body_range() + 0.12;
                if foot.can_give(vel) && !bumps {
                    dribbles.push(judge(vel, cycles, Deed::Dribble { vel }));
                }
            }
        }
    }
    for (cycles, ball) in mind.ball_path().skip(1).take(14).filter(|_| !is_tired) {
        let way = ball - skills::drift(mind, cycles);
        let (steering, stepping) = skills::reach(mind, cycles, way.angle());
        if way.length() > range - 0.25 && way.length() - range + 0.35 < steering.max(stepping) {
            dribbles.push(judge(mind.ball.vel, cycles, Deed::Follow));
        }
    }
    dribbles
}

/// Each keeps the ball within reach for the next cycle.
pub fn shields(mind: &Mind) -> Vec<Choice> {
    let (ball, me) = (mind.ball, skills::drift(mind, 1));
    let judge = |spot: Vec2, deed: Deed| {
        let mut forecast = Forecast { kept: 1.0, end: spot, cycles: 1.0, ..Forecast::default() };
        forecast.fail_with(threat(mind, spot, 1.0), spot);
        Choice { deed, forecast }
    };
    let touches = Foot::after_a_touch(mind).into_iter();
    let mut shields =
        Vec::from_iter(touches.map(|it| judge(it.ball, Deed::Shield { vel: it.ball - ball.pos })));
    let rolled = ball.pos + ball.vel;
    if (mind.body_range() + 0.1..mind.kick_range() - 0.15).contains(&rolled.distance(me)) {
        shields.push(judge(rolled, Deed::LookUp));
    }
    shields
}

/// The chance that an opponent kicks or tackles a ball which is there, now or in the next cycle.
pub fn threat(mind: &Mind, ball: Vec2, cycles: f64) -> f64 {
    let is_near =
        |it: &&Other| (it.pos - ball).length_squared() < 25.0 && f64::from(it.down) <= cycles;
    let chances = mind.opponents().filter(is_near).map(|other| {
        let runner = Runner::of(other, mind);
        let spread = 0.15 + 0.7 * runner.doubt;
        let kick = likelihood(-runner.shortfall(ball, cycles) / spread);
        let (way, reach) = (ball - other.pos - other.vel * cycles, 1.8 + 0.5 * cycles);
        let beyond_tackle = other.heading.map_or(way.length() - reach + 0.5, |heading| {
            let ahead = heading.dot(way);
            (ahead - reach).max(heading.cross(way).abs() - 1.05).max(-ahead)
        });
        (0.8 * kick).max(0.7 * likelihood(-beyond_tackle / spread))
    });
    1.0 - chances.map(|it| 1.0 - it).product::<f64>()
}

/// Those near a dribbler are already on their way, and may tackle.
fn watchful(scene: &Scene) -> Vec<Runner> {
    let watchful = |it: &Runner| Runner { range: it.range + 0.25, ..it.later(-0.6) };
    scene.opponents.iter().map(watchful).collect()
}
