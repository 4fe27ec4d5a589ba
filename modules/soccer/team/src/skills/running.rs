//! Turning and running, within what stamina allows.

use std::f64::consts::{FRAC_PI_2, PI};

use fuss_soccer_model::{Vec2, bound, wrap};

use super::FULL_POWER;
use crate::action::Action;
use crate::perception::World;

/// After so many, next to nothing is left of a player's speed.
const DRIFT_CYCLES: u32 = 8;

/// Turns the body towards a point.
pub fn turn_to(world: &World, point: Vec2) -> Action {
    let angle = wrap((point - drift(world, 1)).angle() - world.me.body);
    Action::Turn { moment: bound(angle * world.inertia(), -PI, PI) }
}

/// Runs so as to pass within `tolerance` of the target. It steers with its legs where that is
/// quicker than a turn, and spares the stamina that could not be regained.
pub fn run_to(world: &World, target: Vec2, tolerance: f64, power: f64) -> Action {
    let way = target - drift(world, 3);
    let (angle, power) = (wrap(way.angle() - world.me.body), affordable(world, power));
    if angle.abs() < libm::atan2(0.5 * tolerance, way.length()).max(0.04) {
        // Any more would be lost to the limit on speed.
        let spare = world.player_type().player_speed_max - world.me.vel.dot(way.with_length(1.0));
        return Action::Dash { power: power.min(spare / world.thrust(1.0) + 1.0), angle: 0.0 };
    }
    let (by_turn, by_legs) = (PI / world.inertia(), widest_swing(world));
    let is_sharp = angle.abs() > 1.0 && (angle.abs() < by_turn || by_turn > by_legs);
    if is_sharp || affordable(world, FULL_POWER) < FULL_POWER {
        return match angle.abs() {
            0.3.. => Action::Turn { moment: bound(angle * world.inertia(), -PI, PI) },
            _ => Action::Dash { power, angle: 0.0 },
        };
    }
    let lead = angle.abs() * 2.0 * world.player_type().player_size / world.thrust(1.0);
    let outer = (power + lead / 2.0).min(FULL_POWER);
    let inner = match outer - lead {
        back @ ..0.0 => (back / world.rules.back_dash_rate).max(-FULL_POWER),
        ahead => ahead,
    };
    let (left, right) = if angle > 0.0 { (outer, inner) } else { (inner, outer) };
    Action::Stride { left, right }
}

/// Goes to a point within some cycles without turning, which is slow unless it lies ahead.
pub fn step_to(world: &World, target: Vec2, cycles: u32) -> Action {
    let way = target - drift(world, cycles);
    let angle = wrap(way.angle() - world.me.body);
    let power = FULL_POWER * way.length() / sidestep(world, cycles, angle);
    Action::Dash { power: affordable(world, power), angle }
}

/// How far from its `drift` we can get in a direction: by steering, and without turning.
pub fn reach(world: &World, cycles: u32, direction: f64) -> (f64, f64) {
    let angle = wrap(direction - world.me.body).abs();
    let lost = match angle {
        ..1.0 => 1.0 - (1.0 - angle / 2.0) * libm::cos(angle),
        _ if angle < widest_swing(world).max(PI / world.inertia()) + 0.15 => 1.0,
        _ => 2.0,
    };
    let ahead = |cycles| sidestep(world, cycles, 0.0);
    let after = |lost: u32| ahead(cycles.saturating_sub(lost));
    let steering =
        if lost < 1.0 { after(0) + (after(1) - after(0)) * lost } else { after(lost as u32) };
    (steering, sidestep(world, cycles, angle))
}

/// Where we would be after some cycles of doing nothing.
pub fn drift(world: &World, cycles: u32) -> Vec2 {
    world.me.pos
        + world.me.vel * decaying_sum(world.player_type().player_decay, cycles.min(DRIFT_CYCLES))
}

/// How far full dashes at an angle to the body would take us.
fn sidestep(world: &World, cycles: u32, angle: f64) -> f64 {
    let (rules, decay) = (&world.rules, world.player_type().player_decay);
    let lengthwise = if angle.abs() < FRAC_PI_2 { 1.0 } else { rules.back_dash_rate };
    let sideways = 1.0 - (angle.abs() / FRAC_PI_2 - 1.0).abs();
    let rate = lengthwise + (rules.side_dash_rate - lengthwise) * sideways;
    let push = world.thrust(FULL_POWER) * rate;
    push * (f64::from(cycles) - decay * decaying_sum(decay, cycles.min(DRIFT_CYCLES)))
        / (1.0 - decay)
}

/// The turn from one leg pushing ahead and the other back.
fn widest_swing(world: &World) -> f64 {
    (world.thrust(FULL_POWER) - world.thrust(-FULL_POWER)) / (2.0 * world.player_type().player_size)
}

/// While there is stamina to regain, keeps above the level at which that would slow down for good.
fn affordable(world: &World, power: f64) -> f64 {
    let World { me, rules, .. } = world;
    let spare = me.stamina - rules.stamina_max * rules.recover_dec_thr - 10.0;
    bound(if me.capacity == 0.0 { power } else { power.min(spare) }, 0.0, FULL_POWER)
}

/// 1 + decay + decay² + ..., to so many terms.
pub fn decaying_sum(decay: f64, terms: u32) -> f64 {
    (0..terms).fold(0.0, |sum, _| 1.0 + decay * sum)
}
