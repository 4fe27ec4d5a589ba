//! Where to look: at the ball as often as it needs, and otherwise where we have not looked lately.

use std::f64::consts::FRAC_PI_2;

use fuss_soccer_model::{PlayMode, wrap};

use crate::perception::{HALF_VIEW, World};

/// How far the neck turns to each side.
const NECK_RANGE: f64 = FRAC_PI_2;
const STEPS: i32 = 6;

/// The angle from the body at which the head should be in the next cycle.
pub fn neck_angle(world: &World) -> f64 {
    if world.mode == PlayMode::BeforeKickOff {
        return 0.0;
    }
    let World { me, ball, .. } = world;
    let to_ball = (ball.pos + ball.vel - me.pos - me.vel).angle();
    let watch_ball = needs_watching(world);
    let interest = |neck: f64| {
        let direction = me.body + neck;
        let off_ball = (wrap(direction - to_ball).abs() - 0.6 * HALF_VIEW).max(0.0);
        let news = f64::from(world.cycles_unseen(direction).min(20));
        let upfield = 2.0 + libm::cos(direction);
        news * upfield - if watch_ball { 1000.0 * off_ball } else { 0.0 }
    };
    let necks = (-STEPS..=STEPS).map(|step| NECK_RANGE * f64::from(step) / f64::from(STEPS));
    necks.max_by(|&a, &b| interest(a).total_cmp(&interest(b))).unwrap_or(0.0)
}

fn needs_watching(world: &World) -> bool {
    let ball = &world.ball;
    let distance = world.ball_distance();
    let may_be_kicked = world.others.iter().any(|other| other.pos.distance(ball.pos) < 2.5);
    if ball.is_lost() {
        false
    } else if world.is_goalie() && world.mode.taker().is_none() {
        true
    } else if distance < 2.0 {
        // This near, it is felt even when out of view.
        false
    } else if may_be_kicked && distance < 20.0 {
        true
    } else {
        ball.age >= if distance < 20.0 { 1 } else { 2 }
    }
}
