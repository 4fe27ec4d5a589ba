//! The players around a ball that we have, now or after some actions, and what a chain of further
//! actions could make of it.

use fuss_soccer_model::pitch::{HALF_LENGTH, PITCH};
use fuss_soccer_model::{Vec2, bound};

use super::forecast::{Forecast, Physics, Roll};
use super::odds::{danger, likelihood, promise};
use super::worth::Evaluator;
use crate::mind::Mind;
use crate::race::Runner;
use crate::tactics::THEIR_GOAL;

pub const SHOOTING_RANGE: f64 = 23.0;
/// Metres in a cycle.
const DRIBBLING_SPEED: f64 = 0.7;

/// The cycles that pass before another player has noticed a kick.
const REACTION: f64 = 1.2;
/// What is left of the worth of a later pass or shot, since much may change before it.
const LATER_PASS: f64 = 0.85;
const LATER_SHOT: f64 = 0.7;
/// The metres of a later dribble that are counted on.
const LONGEST_RUN: f64 = 25.0;
const SHOT_SPEED: f64 = 2.6;

#[derive(Clone)]
pub struct Scene {
    pub ball: Vec2,
    /// The teammates who are onside.
    pub receivers: Vec<Runner>,
    pub opponents: Vec<Runner>,
    pub physics: Physics,
    pub evaluator: Evaluator,
}

impl Scene {
    pub fn now(mind: &Mind) -> Self {
        let (offside, is_shoot_out) = (mind.offside_line(), mind.mode.is_shoot_out());
        let is_onside = |x: f64| x < offside || mind.is_offside_waived();
        let receivers = mind.mates().filter(|it| !is_shoot_out && !it.is_goalie && it.age < 12);
        let receivers = receivers.filter(|it| is_onside(it.pos.x)).map(|mate| {
            let runner = Runner::of(mate, mind).later(REACTION);
            Runner { range: runner.range - 0.35 - 0.4 * runner.doubt, ..runner }
        });
        let opponents = mind.opponents().filter(|it| it.is_goalie || !is_shoot_out).map(|other| {
            let runner = Runner::of(other, mind).later(REACTION);
            Runner { range: runner.range + 0.3 * runner.doubt, ..runner }
        });
        let physics = Physics { decay: mind.rules.ball_decay, post: mind.rules.goal_width / 2.0 };
        Self {
            ball: mind.ball.pos,
            receivers: receivers.collect(),
            opponents: opponents.collect(),
            physics,
            evaluator: Evaluator::of(&mind.duty),
        }
    }

    /// Once a kick has been kept, with the opponents closing in meanwhile.
    pub fn after(&self, kick: &Forecast) -> Self {
        let (ball, mut next) = (kick.end, self.clone());
        if let Some(receiver) = kick.receiver {
            next.receivers.remove(receiver);
        }
        for it in &mut next.opponents {
            let goal_side = ball + (THEIR_GOAL - ball).with_length(1.5);
            let (target, haste) = match it.is_goalie {
                true => (ball.onto_circle(THEIR_GOAL, it.pos.distance(THEIR_GOAL).min(5.0)), 0.6),
                false if it.pos.distance(ball) < kick.cycles + 4.0 => (goal_side, 0.6),
                false => (it.pos + Vec2::new((ball.x - self.ball.x).max(0.0), 0.0), 0.4),
            };
            it.pos += it.vel + (target - it.pos).at_most(haste * it.run(kick.cycles - it.delay));
            (it.vel, it.heading) = (Vec2::ZERO, it.heading.filter(|_| it.is_goalie));
            it.doubt += 0.05 * kick.cycles;
        }
        Self { ball, ..next }
    }

    /// The worth of keeping a kick: the room that its receiver has to run, and the pressure on it.
    pub fn prospect(&self, kick: &Forecast) -> f64 {
        let (ball, head_start) = (kick.end, 0.7 * kick.cycles + 1.5);
        let shortfall = |point: Vec2, cycles: f64| {
            self.opponents
                .iter()
                .map(|it| it.shortfall(point, cycles))
                .fold(f64::INFINITY, f64::min)
        };
        let way = Vec2::new(HALF_LENGTH - 6.0, bound(0.3 * ball.y, -6.0, 6.0)) - ball;
        let (room, mut run) = (shortfall(ball, head_start), 0.0);
        let (mut lead, longest) = (room, way.length().min(LONGEST_RUN));
        // Nobody can close more of the lead than this in a metre of dribbling.
        while lead > 0.2 && run < longest {
            run = (run + lead / (1.0 + 1.0 / DRIBBLING_SPEED) + 0.3).min(longest);
            lead = shortfall(ball + way.at_most(run), head_start + run / DRIBBLING_SPEED);
        }
        let soon_lost = 0.3 * likelihood((0.7 - room) / 1.2);
        let to_line = ball.distance(PITCH.onto_edge(ball));
        let stays_in = likelihood(to_line / (0.3 + 0.06 * kick.cycles));
        let patience = 1.0 - 0.003 * kick.cycles;
        let worth = promise(ball + way.at_most(0.8 * run)) + self.evaluator.bonus(ball);
        worth * (1.0 - soon_lost) * stays_in * patience - soon_lost * danger(ball)
    }

    /// The worth of the best chain of at most so many passes and then a shot.
    pub fn chain(&self, passes: u32) -> Option<f64> {
        let shot = self.shot_chance().map(|chance| LATER_SHOT * chance);
        let targets = self.receivers.iter().filter(|_| passes > 0).map(|it| it.pos);
        let offside = self.opponents.iter().filter(|it| !it.is_goalie).map(|it| it.pos.x);
        let offside = offside.fold(self.ball.x.max(0.0), f64::max);
        let useful = targets.filter(|&it| {
            it.x < offside
                && (4.0..30.0).contains(&it.distance(self.ball))
                && promise(it) > 0.8 * promise(self.ball)
        });
        let worths = useful.map(|target| {
            let way = target - self.ball;
            let vel = way.with_length((1.4 + 0.07 * way.length()).min(2.6));
            let pass = self.forecast(Roll { from: self.ball, vel, until: None });
            let may_shoot = pass.kept > 0.3 && pass.end.distance(THEIR_GOAL) < SHOOTING_RANGE;
            let onward = may_shoot.then(|| self.after(&pass).chain(passes - 1)).flatten();
            self.evaluator.worth(&pass, onward.into_iter().fold(self.prospect(&pass), f64::max))
        });
        worths.map(|worth| LATER_PASS * worth).chain(shot).reduce(f64::max)
    }

    pub fn forecast(&self, roll: Roll) -> Forecast {
        roll.forecast(&self.receivers, &self.opponents, self.physics)
    }

    fn shot_chance(&self) -> Option<f64> {
        if self.ball.distance(THEIR_GOAL) > SHOOTING_RANGE {
            return None;
        }
        let chances = [-0.85, -0.5, 0.0, 0.5, 0.85].map(|share| {
            let vel = (THEIR_GOAL + Vec2::new(0.0, share * self.physics.post) - self.ball)
                .with_length(SHOT_SPEED);
            Roll { from: self.ball, vel, until: None }
                .forecast(&[], &self.opponents, self.physics)
                .scored
        });
        chances.into_iter().reduce(f64::max)
    }
}
