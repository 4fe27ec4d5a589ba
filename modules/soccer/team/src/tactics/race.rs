//! A rough forecast of who gets to a rolling ball first.

use fuss_soccer_model::Vec2;

use crate::perception::{Other, World};

/// Metres in a cycle.
const RUNNING_SPEED: f64 = 1.0;

pub struct Runner {
    pos: Vec2,
    range: f64,
    /// Cycles that pass before it is at speed: to notice, to turn and to gather pace.
    delay: f64,
}

impl Runner {
    pub fn new(pos: Vec2, range: f64, delay: f64) -> Self {
        Self { pos, range, delay }
    }

    /// Gets the benefit of the doubt for the time since we saw it.
    pub fn opponent(world: &World, other: &Other) -> Self {
        let range = if other.is_goalie { world.rules.catchable_area_l } else { world.kick_range() };
        Self::new(other.pos, range + 0.2 + 0.15 * f64::from(other.age.min(8)), 2.0)
    }

    pub fn cycles_to(&self, point: Vec2) -> f64 {
        let gap = self.pos.distance(point) - self.range;
        if gap <= 0.0 { 0.0 } else { self.delay + gap / RUNNING_SPEED }
    }

    pub fn cycles_to_ball(&self, world: &World) -> f64 {
        let mut needed = 0.0;
        for (cycles, ball) in world.ball.path(world.rules.ball_decay) {
            needed = self.cycles_to(ball);
            if needed <= f64::from(cycles) {
                // The fraction tells apart two who arrive in the same cycle.
                return needed.max(f64::from(cycles) - 1.0);
            }
        }
        needed
    }
}

/// The cycles that the quickest of them needs.
pub fn soonest(runners: &[Runner], point: Vec2) -> f64 {
    runners.iter().map(|runner| runner.cycles_to(point)).fold(f64::INFINITY, f64::min)
}
