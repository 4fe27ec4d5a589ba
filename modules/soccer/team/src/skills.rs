//! How to run, intercept and kick: from a wish to this cycle's command.

use std::f64::consts::{FRAC_PI_2, PI};

use fuss_soccer_model::pitch::PITCH;
use fuss_soccer_model::{Vec2, bound, wrap};

use crate::action::Action;
use crate::perception::World;

pub const FULL_POWER: f64 = 100.0;

pub fn turn_to(world: &World, point: Vec2) -> Action {
    let angle = wrap((point - world.me.pos - world.me.vel).angle() - world.me.body);
    Action::Turn { moment: bound(angle * world.inertia(), -PI, PI) }
}

/// Turns until the way ahead passes within `tolerance` of the target, and then dashes.
pub fn run_to(world: &World, target: Vec2, tolerance: f64, power: f64) -> Action {
    let way = target - world.me.pos - world.me.vel;
    if is_on_course(world, way, tolerance) {
        dash(world, power, 0.0)
    } else {
        turn_to(world, target)
    }
}

/// Goes to a point within some cycles without turning, which is slow but keeps the ball in view.
pub fn step_to(world: &World, target: Vec2, cycles: u32) -> Action {
    let way = target - drift(world, cycles);
    let angle = wrap(way.angle() - world.me.body);
    dash(world, FULL_POWER * way.length() / dash_distance(world, cycles, angle), angle)
}

/// Goes for the first point at which we can have the ball within `range`.
pub fn intercept(world: &World, range: f64) -> Action {
    // Noise spoils a close call, so that is only worth trying if a safe one comes much later.
    match (first_chance(world, 0.4 * range), first_chance(world, 0.85 * range)) {
        (Some((safe, action)), Some((close, _))) if close > 2 && safe <= close + 2 => action,
        (_, Some((_, action))) => action,
        _ => {
            let path = world.ball.path(world.rules.ball_decay).map(|(_, ball)| ball);
            let last = path.take_while(|&ball| is_in_play(ball)).last();
            run_to(world, last.unwrap_or(world.ball.pos), range, FULL_POWER)
        }
    }
}

/// In how many cycles we can be within `range` of the ball, and how to begin.
fn first_chance(world: &World, range: f64) -> Option<(u32, Action)> {
    let path = world.ball.path(world.rules.ball_decay).skip(1);
    path.take_while(|&(_, ball)| is_in_play(ball)).find_map(|(cycles, ball)| {
        let way = ball - drift(world, cycles);
        let (gap, angle) = (way.length() - range, wrap(way.angle() - world.me.body));
        let on_course = is_on_course(world, way, range);
        let turns = if on_course { 0 } else { 1 + u32::from(angle.abs() * world.inertia() > PI) };
        let action = if gap <= 0.0 && cycles > 1 {
            turn_to(world, world.ball.pos)
        } else if cycles <= 3 && gap < dash_distance(world, cycles, angle) {
            // Stop short, since a collision would deaden the ball.
            step_to(world, ball - way.at_most(0.5 * world.kick_range()), cycles)
        } else if gap >= dash_distance(world, cycles.saturating_sub(turns), 0.0) {
            return None;
        } else if on_course {
            dash(world, FULL_POWER, 0.0)
        } else {
            turn_to(world, ball)
        };
        Some((cycles, action))
    })
}

/// With a margin for what we may have seen wrong.
fn is_in_play(ball: Vec2) -> bool {
    PITCH.grown(0.5).contains(ball)
}

/// The greatest speed in a direction that one kick can give the ball.
pub fn top_kick_speed(world: &World, direction: f64) -> f64 {
    let push = (FULL_POWER * world.kick_rate()).min(world.rules.ball_accel_max);
    let vel = world.ball.vel.rotated(-direction);
    let spare = push * push - vel.y * vel.y;
    if spare < 0.0 { 0.0 } else { bound(vel.x + spare.sqrt(), 0.0, world.rules.ball_speed_max) }
}

/// Gives the ball a velocity, or the nearest to it that one kick can.
pub fn kick(world: &World, vel: Vec2) -> Action {
    let push = vel - world.ball.vel;
    let power = (push.length() / world.kick_rate()).min(FULL_POWER);
    Action::Kick { power, angle: wrap(push.angle() - world.me.body) }
}

/// Keeps the ball at our feet, on the side of a point.
pub fn trap(world: &World, towards: Vec2) -> Action {
    let next = drift(world, 1);
    kick(world, next + (towards - next).with_length(0.6 * world.kick_range()) - world.ball.pos)
}

pub fn tackle_chance(world: &World) -> f64 {
    let (rules, ball) = (&world.rules, (world.ball.pos - world.me.pos).rotated(-world.me.body));
    let miss = |offset: f64, range: f64| libm::pow(offset.abs() / range, rules.tackle_exponent);
    if ball.x <= 0.0 {
        return 0.0;
    }
    1.0 - miss(ball.x, rules.tackle_dist) - miss(ball.y, rules.tackle_width)
}

/// While there is stamina to regain, keeps above the level at which that would slow down for good.
fn dash(world: &World, power: f64, angle: f64) -> Action {
    let World { me, rules, .. } = world;
    let spare = me.stamina - rules.stamina_max * rules.recover_dec_thr - FULL_POWER;
    let power = if me.capacity > 0.0 { power.min(spare) } else { power };
    Action::Dash { power: bound(power, 0.0, FULL_POWER), angle }
}

fn is_on_course(world: &World, way: Vec2, tolerance: f64) -> bool {
    let allowed = libm::atan2(tolerance, way.length()).max(0.2);
    wrap(way.angle() - world.me.body).abs() < allowed
}

/// Where we would be after some cycles of doing nothing.
fn drift(world: &World, cycles: u32) -> Vec2 {
    world.me.pos + world.me.vel * decaying_sum(world.rules.player_decay, cycles)
}

/// How far from there full dashes at an angle to the body would take us.
fn dash_distance(world: &World, cycles: u32, angle: f64) -> f64 {
    let rules = &world.rules;
    let lengthwise = if angle.abs() < FRAC_PI_2 { 1.0 } else { rules.back_dash_rate };
    let sideways = 1.0 - (angle.abs() / FRAC_PI_2 - 1.0).abs();
    let rate = lengthwise + (rules.side_dash_rate - lengthwise) * sideways;
    let push = FULL_POWER * rules.dash_power_rate * world.me.effort * rate;
    let decay = rules.player_decay;
    push * (f64::from(cycles) - decay * decaying_sum(decay, cycles)) / (1.0 - decay)
}

/// 1 + decay + decay² + ..., to so many terms.
fn decaying_sum(decay: f64, terms: u32) -> f64 {
    (0..terms.min(10)).fold(0.0, |sum, _| 1.0 + decay * sum)
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::PlayerId;

    use super::*;

    fn with_ball(pos: Vec2, vel: Vec2) -> World {
        let mut world = World::new(PlayerId::default(), "Us");
        (world.me.stamina, world.me.effort, world.me.capacity) = (8000.0, 1.0, 1.0);
        (world.ball.pos, world.ball.vel) = (pos, vel);
        world
    }

    /// Plays a cycle with no noise.
    fn apply(world: &mut World, action: Action) {
        world.expect(action);
        if let Action::Dash { power, angle } = action {
            let push = dash_distance(world, 1, angle) * power / FULL_POWER;
            world.me.vel += Vec2::polar(push, world.me.body + angle);
        }
        world.me.pos += world.me.vel;
        world.me.vel = world.me.vel * world.rules.player_decay;
        world.ball.pos += world.ball.vel;
        world.ball.vel = world.ball.vel * world.rules.ball_decay;
    }

    #[test]
    fn the_ball_is_intercepted_in_good_time() {
        for (pos, vel, cycles) in [
            (Vec2::new(10.0, 0.0), Vec2::ZERO, 10),
            (Vec2::new(-10.0, 0.0), Vec2::ZERO, 11),
            (Vec2::new(15.0, 4.0), Vec2::new(-2.0, 0.0), 9),
            (Vec2::new(5.0, 1.5), Vec2::new(-2.5, 0.0), 2),
        ] {
            let mut world = with_ball(pos, vel);
            let arrival = (1..=cycles).find(|_| {
                let action = intercept(&world, world.kick_range());
                apply(&mut world, action);
                world.can_kick()
            });
            assert!(arrival.is_some(), "{pos:?} {vel:?}");
        }
    }

    #[test]
    fn a_kick_at_top_speed_keeps_its_direction() {
        for direction in [0.0, 1.0, -2.0, 3.0] {
            let mut world = with_ball(Vec2::new(0.2, 0.7), Vec2::new(-1.0, 0.5));
            let vel = Vec2::polar(top_kick_speed(&world, direction), direction);
            world.expect(kick(&world, vel));
            assert!(vel.length() > 1.0 && world.ball.vel.distance(vel) < 1e-9);
        }
    }

    #[test]
    fn a_trapped_ball_stays_in_reach() {
        let mut world = with_ball(Vec2::new(-0.5, 0.5), Vec2::new(1.2, 0.8));
        let action = trap(&world, Vec2::new(50.0, 0.0));
        apply(&mut world, action);
        assert!(world.can_kick() && world.ball.pos.x > 0.5);
    }

    #[test]
    fn a_tired_player_rests_unless_it_cannot_recover() {
        let mut world = with_ball(Vec2::new(10.0, 0.0), Vec2::ZERO);
        world.me.stamina = 2450.0;
        assert_eq!(intercept(&world, 1.0), Action::Dash { power: 0.0, angle: 0.0 });
        world.me.capacity = 0.0;
        assert_eq!(intercept(&world, 1.0), Action::Dash { power: 100.0, angle: 0.0 });
    }
}
