//! A quick look at what the next player on the ball could do.

use fuss_soccer_model::Vec2;
use fuss_soccer_model::pitch::HALF_LENGTH;

use super::forecast::{Forecast, Roll};
use super::odds::promise;
use super::scene::{SHOOTING_RANGE, Scene};
use crate::race::Runner;
use crate::tactics::THEIR_GOAL;

const SHOT_SPEED: f64 = 2.6;
/// The metres by which a pass leads one who runs through their line.
const LEAD: f64 = 7.0;

#[derive(Default)]
pub struct Sequel {
    /// The chance of the best shot, and that of the best pass and then a shot.
    pub shot: f64,
    pub best_assist: f64,
    /// The most promise that a pass to the feet is expected to keep, and one into a teammate's run.
    pub best_pass: f64,
    pub best_run: f64,
    /// The most metres that a pass is expected to gain.
    pub best_gain: f64,
    /// How many passes would arrive, and how many of them lead forward.
    pub outlets: f64,
    pub forward_outlets: f64,
}

impl Sequel {
    /// Tries a shot, and a pass to each teammate with a shot after it.
    pub fn of(scene: &Scene) -> Self {
        let (ball, mut sequel) = (scene.ball, Self { shot: shot_chance(scene), ..Self::default() });
        let defenders = scene.opponents.iter().filter(|it| !it.is_goalie);
        let offside = defenders.map(|it| it.pos.x).fold(ball.x.max(0.0), f64::max);
        let is_in_reach =
            |it: &&Runner| (3.0..32.0).contains(&it.pos.distance(ball)) && it.pos.x > ball.x - 15.0;
        for mate in scene.receivers.iter().filter(is_in_reach) {
            let mate = Runner { pos: Vec2::new(mate.pos.x.min(offside), mate.pos.y), ..*mate };
            let pass @ Forecast { kept, end, .. } = pass_to(scene, mate, mate.pos);
            sequel.best_pass = sequel.best_pass.max(kept * promise(end));
            sequel.best_gain = sequel.best_gain.max(kept * (end.x - ball.x));
            sequel.outlets += kept;
            sequel.forward_outlets += if promise(mate.pos) > promise(ball) { kept } else { 0.0 };
            if kept > 0.25 && end.distance(THEIR_GOAL) < SHOOTING_RANGE - 4.0 {
                sequel.best_assist =
                    sequel.best_assist.max(kept * shot_chance(&scene.after(&pass)));
            }
            if mate.pos.x > offside - 5.0 && mate.pos.x < HALF_LENGTH - 12.0 {
                let through = pass_to(scene, mate, mate.pos + Vec2::new(LEAD, 0.0));
                sequel.best_run = sequel.best_run.max(through.kept * promise(through.end));
            }
        }
        sequel
    }
}

fn pass_to(scene: &Scene, mate: Runner, target: Vec2) -> Forecast {
    let way = target - scene.ball;
    let vel = way.with_length((1.5 + 0.07 * way.length()).min(2.7));
    Roll { from: scene.ball, vel, until: None }.forecast(&[mate], &scene.opponents, scene.physics)
}

fn shot_chance(&Scene { ball, ref opponents, physics, .. }: &Scene) -> f64 {
    if ball.distance(THEIR_GOAL) > SHOOTING_RANGE {
        return 0.0;
    }
    let chances = [-0.85, -0.5, 0.0, 0.5, 0.85].map(|share| {
        let vel =
            (THEIR_GOAL + Vec2::new(0.0, share * physics.post) - ball).with_length(SHOT_SPEED);
        Roll { from: ball, vel, until: None }.forecast(&[], opponents, physics).scored
    });
    chances.into_iter().fold(0.0, f64::max)
}
