//! Getting to a rolling ball.

use fuss_soccer_model::Vec2;
use fuss_soccer_model::pitch::{HALF_LENGTH, PITCH};

use super::{FULL_POWER, drift, reach, run_to, step_to, turn_to};
use crate::action::Action;
use crate::perception::World;

/// Goes for the first point at which we can kick the ball.
pub fn intercept(world: &World) -> Action {
    intercept_within(world, world.kick_range(), f64::INFINITY)
}

/// `deadline` is the cycle in which an opponent would have the ball.
pub fn intercept_within(world: &World, range: f64, deadline: f64) -> Action {
    // With a margin for what we may have seen wrong.
    let path = || world.ball_path().skip(1).take_while(|&(_, it)| PITCH.grown(0.3).contains(it));
    let first_chance = |caution: f64| {
        path().find(|&(cycles, ball)| {
            let way = ball - drift(world, cycles);
            let margin = caution * (0.06 + 0.06 * f64::from(cycles)).min(0.6);
            way.length() < range + f64::from(cycles) * 1.1 && {
                let (steering, stepping) = reach(world, cycles, way.angle());
                way.length() - range + margin < steering.max(stepping)
            }
        })
    };
    // Noise spoils a close call, so that is only worth trying if a safe one comes too late.
    let (close, safe) = (first_chance(0.1), first_chance(1.2));
    let safe = safe.filter(|&(cycles, _)| {
        f64::from(cycles) < deadline && close.is_none_or(|(sooner, _)| cycles <= sooner + 4)
    });
    match safe.or(close) {
        Some((cycles, ball)) => meet(world, ball, cycles, range),
        None => run_to(world, path().last().map_or(world.ball.pos, |it| it.1), range, FULL_POWER),
    }
}

/// Begins to get within `range` of where the ball will be after so many cycles.
pub fn meet(world: &World, ball: Vec2, cycles: u32, range: f64) -> Action {
    let way = ball - drift(world, cycles);
    let (steering, stepping) = reach(world, cycles, way.angle());
    // Nearer than this it may bounce off us, and further off it is kicked weakly.
    let (nearest, farthest) = (world.body_range() + 0.15, range - 0.25);
    let distance = way.length();
    if distance < farthest && (cycles > 1 || distance > nearest) {
        return turn_to(world, Vec2::new(HALF_LENGTH + 10.0, 0.5 * world.me.pos.y));
    }
    let stop = ball - way.with_length((nearest + farthest) / 2.0);
    if cycles == 1 || cycles <= 3 && (stepping >= steering || distance - farthest < stepping) {
        step_to(world, stop, cycles)
    } else {
        run_to(world, ball, 0.5 * range, FULL_POWER)
    }
}
