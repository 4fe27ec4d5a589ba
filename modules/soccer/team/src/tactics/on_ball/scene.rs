//! The players around a ball that we have, now or after some actions.

use fuss_soccer_model::Vec2;
use fuss_soccer_model::pitch::HALF_LENGTH;

use super::forecast::{Forecast, Physics, Roll};
use crate::mind::Mind;
use crate::race::Runner;
use crate::tactics::THEIR_GOAL;

pub const SHOOTING_RANGE: f64 = 23.0;

/// The cycles that pass before another player has noticed a kick.
const REACTION: f64 = 1.2;

#[derive(Clone)]
pub struct Scene {
    pub ball: Vec2,
    /// The teammates who are onside.
    pub receivers: Vec<Runner>,
    pub opponents: Vec<Runner>,
    pub physics: Physics,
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
        }
    }

    /// Once a kick has been kept, with our players moving up and theirs closing in meanwhile.
    pub fn after(&self, kick: &Forecast) -> Self {
        let (ball, mut next) = (kick.end, self.clone());
        if let Some(receiver) = kick.receiver {
            next.receivers.remove(receiver);
        }
        let advance = (ball.x - self.ball.x).min(0.7 * kick.cycles).max(0.0);
        for it in &mut next.receivers {
            it.pos.x += advance.min(HALF_LENGTH - 6.0 - it.pos.x).max(0.0);
        }
        for it in &mut next.opponents {
            let goal_side = ball + (THEIR_GOAL - ball).with_length(1.5);
            let (target, haste) = match it.is_goalie {
                true => (ball.onto_circle(THEIR_GOAL, it.pos.distance(THEIR_GOAL).min(5.0)), 0.6),
                false if it.pos.distance(ball) < kick.cycles + 4.0 => (goal_side, 0.6),
                false => (it.pos + Vec2::new((ball.x - self.ball.x).max(0.0), 0.0), 0.7),
            };
            it.pos += it.vel + (target - it.pos).at_most(haste * it.run(kick.cycles - it.delay));
            (it.vel, it.heading) = (Vec2::ZERO, it.heading.filter(|_| it.is_goalie));
            it.doubt += 0.05 * kick.cycles;
        }
        Self { ball, ..next }
    }

    pub fn forecast(&self, roll: Roll) -> Forecast {
        roll.forecast(&self.receivers, &self.opponents, self.physics)
    }
}
