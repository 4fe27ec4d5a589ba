//! Kicks of one or two steps, and tackles.

use std::f64::consts::TAU;

use fuss_soccer_model::{Vec2, bound, wrap};

use super::{FULL_POWER, drift};
use crate::action::Action;
use crate::perception::World;

/// The ball within our reach, and the most that a kick can add to its velocity.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ball: Vec2,
    vel: Vec2,
    force: f64,
    fastest: f64,
}

impl Foot {
    pub fn now(world: &World) -> Self {
        Self::new(world, world.me.pos, world.ball.pos, world.ball.vel)
    }

    fn new(world: &World, me: Vec2, ball: Vec2, vel: Vec2) -> Self {
        let force = (FULL_POWER * world.kick_rate_at(ball - me)).min(world.rules.ball_accel_max);
        Self { ball, vel, force, fastest: world.rules.ball_speed_max }
    }

    /// The places around us to which one kick can bring the ball.
    pub fn after_a_touch(world: &World) -> Vec<Self> {
        let (now, me, range) = (Self::now(world), drift(world, 1), world.kick_range());
        let rings = [world.body_range() + 0.22, range - 0.25];
        let spots = (0..12).flat_map(|step| {
            rings.map(|radius| {
                me + Vec2::polar(radius, world.me.body + TAU * f64::from(step) / 12.0)
            })
        });
        let spots = spots.filter(|&spot| now.can_give(spot - now.ball));
        spots.map(|it| Self::new(world, me, it, (it - now.ball) * world.rules.ball_decay)).collect()
    }

    pub fn can_give(&self, vel: Vec2) -> bool {
        vel.distance(self.vel) <= self.force
    }

    /// The greatest speed along a vector of length 1.
    pub fn top_speed(&self, direction: Vec2) -> f64 {
        let across = direction.cross(self.vel);
        match self.force * self.force - across * across {
            spare @ 0.0.. => bound(direction.dot(self.vel) + spare.sqrt(), 0.0, self.fastest),
            _ => 0.0,
        }
    }
}

/// Sends the ball towards a point at a speed. If one kick cannot, this is the first of two.
pub fn kick(world: &World, target: Vec2, speed: f64) -> Action {
    let speed_from = |foot: &Foot| foot.top_speed((target - foot.ball).with_length(1.0)).min(speed);
    let now = Foot::now(world);
    let merit = |foot: &Foot| {
        let gaps = world.opponents().map(|other| (other.pos + other.vel).distance(foot.ball));
        speed_from(foot) + 0.5 * gaps.fold(2.2, f64::min) - 0.02 * foot.vel.length()
    };
    let set_up = (speed_from(&now) < speed - 0.12).then(|| Foot::after_a_touch(world));
    let best = set_up.into_iter().flatten().max_by(|a, b| merit(a).total_cmp(&merit(b)));
    match best.filter(|best| speed_from(best) > speed_from(&now) + 0.05) {
        Some(best) => push(world, best.ball - now.ball),
        None => push(world, (target - now.ball).with_length(speed_from(&now))),
    }
}

/// Gives the ball a velocity, or the nearest to it that one kick can.
pub fn push(world: &World, vel: Vec2) -> Action {
    let change = vel - world.ball.vel;
    let power = (change.length() / world.kick_rate()).min(FULL_POWER);
    Action::Kick { power, angle: wrap(change.angle() - world.me.body) }
}

/// The probability that a tackle now would reach the ball.
pub fn tackle_chance(world: &World) -> f64 {
    let (rules, ball) = (&world.rules, (world.ball.pos - world.me.pos).rotated(-world.me.body));
    if ball.x <= 0.0 || ball.x > rules.tackle_dist {
        return 0.0;
    }
    let miss = |offset: f64, range: f64| libm::pow(offset.abs() / range, rules.tackle_exponent);
    (1.0 - miss(ball.x, rules.tackle_dist) - miss(ball.y, rules.tackle_width)).max(0.0)
}
