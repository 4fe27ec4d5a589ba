//! One step of the game.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use fuss_sdk::Random;
use glam::DVec2;

use crate::model::*;

const SECONDS: f64 = STEP.as_millis() as f64 / 1000.0;
const ROBOT_SPEED: f64 = 0.3;
const TURN_RATE: f64 = TAU;
const KICK_SPEED: f64 = 0.5;
const FRICTION: f64 = 0.1;
/// How far the ball may be from the spot just before a robot, for a kick to reach it.
const KICK_RANGE: f64 = 0.025;
/// The most by which a kick goes astray, in radians.
const KICK_NOISE: f64 = 0.05;
/// The most by which the ball or a robot is put down beside its spot.
const PLACING_NOISE: f64 = 0.01;
/// The steps after which the ball is dropped: with no goal, and within `STUCK_WITHIN` of one place.
const DROP_AFTER: u32 = 1200;
const STUCK_AFTER: u32 = 100;
const STUCK_WITHIN: f64 = 0.03;
/// The left team's.
const LINE_UP: [(f64, f64); PER_SIDE] =
    [(-1.2, 0.0), (-0.5, 0.0), (-0.15, 0.5), (-0.15, -0.5), (-0.25, 0.0)];

pub fn kick_off(game: &mut Game, random: &mut Random) {
    let robots = [1.0, -1.0].into_iter().flat_map(|forward| LINE_UP.map(|spot| (forward, spot)));
    game.robots = Vec::from_iter(robots.map(|(forward, spot)| Robot {
        pos: (DVec2::from(spot) * forward + jitter(random)).into(),
        heading: (DVec2::X * forward).into(),
    }));
    drop_ball(game, random);
}

fn drop_ball(game: &mut Game, random: &mut Random) {
    (game.ball, game.ball_vel) = (jitter(random).into(), Vector::default());
    (game.rest, game.since_rest, game.since_drop) = (game.ball, 0, 0);
}

fn jitter(random: &mut Random) -> DVec2 {
    DVec2::from([(); 2].map(|()| random.uniform(-PLACING_NOISE, PLACING_NOISE)))
}

/// `orders` are by robot.
pub fn step(game: &mut Game, orders: &[Order], random: &mut Random) {
    game.robots.iter_mut().zip(orders).for_each(|(robot, order)| drive(robot, order));
    separate(&mut game.robots);
    let (mut ball, mut vel) = (DVec2::from(game.ball), DVec2::from(game.ball_vel));
    let kickers =
        game.robots.iter().zip(orders).filter(|(robot, order)| order.kick && can_kick(robot, ball));
    // Kicks from opposite sides cancel out, whoever comes first.
    if let Some(way) = kickers.map(|(robot, _)| DVec2::from(robot.heading)).reduce(|a, b| a + b) {
        let error = DVec2::from_angle(random.uniform(-KICK_NOISE, KICK_NOISE));
        vel = error.rotate(way.clamp_length_max(1.0)) * KICK_SPEED;
    }
    ball += vel * SECONDS;
    vel = vel.move_towards(DVec2::ZERO, FRICTION * SECONDS);
    let shove: DVec2 =
        game.robots.iter().map(|it| overlap(ball - DVec2::from(it.pos), TOUCH)).sum();
    if let Some(away) = shove.try_normalize() {
        // A robot deadens the ball, and pushes it along.
        (ball, vel) = (
            ball + shove,
            vel + away * (shove.length() / SECONDS).min(ROBOT_SPEED) / 2.0
                - away * vel.dot(away).min(0.0),
        );
        vel = vel.clamp_length_max(KICK_SPEED);
    }
    if ball.x.abs() > CORNER.x - BALL_RADIUS && ball.y.abs() < GOAL_WIDTH / 2.0 {
        *if ball.x > 0.0 { &mut game.left_score } else { &mut game.right_score } += 1;
        return kick_off(game, random);
    }
    let inside = within_walls(ball, BALL_RADIUS);
    if let Some(inward) = (inside - ball).try_normalize().filter(|it| it.dot(vel) < 0.0) {
        vel = vel.reflect(inward);
    }
    (game.ball, game.ball_vel) = (inside.into(), vel.into());
    if inside.distance(game.rest.into()) > STUCK_WITHIN {
        (game.rest, game.since_rest) = (game.ball, 0);
    }
    (game.since_rest, game.since_drop) =
        (game.since_rest.saturating_add(1), game.since_drop.saturating_add(1));
    if game.since_rest >= STUCK_AFTER || game.since_drop >= DROP_AFTER {
        drop_ball(game, random);
    }
}

fn can_kick(robot: &Robot, ball: DVec2) -> bool {
    let foot = DVec2::from(robot.pos) + DVec2::from(robot.heading) * TOUCH;
    foot.distance(ball) < KICK_RANGE
}

/// A robot drives only forwards, and the slower the more it has yet to turn.
fn drive(robot: &mut Robot, order: &Order) {
    let Some(way) = DVec2::from(order.way).try_normalize() else { return };
    let heading =
        DVec2::from(robot.heading).normalize_or(DVec2::X).rotate_towards(way, TURN_RATE * SECONDS);
    let speed = ROBOT_SPEED * DVec2::from(order.way).length().min(1.0) * heading.dot(way).max(0.0);
    *robot = Robot {
        pos: (DVec2::from(robot.pos) + heading * speed * SECONDS).into(),
        heading: heading.into(),
    };
}

/// All give way at once and by half, so that two can push one and no side is favoured.
fn separate(robots: &mut [Robot]) {
    for _ in 0..3 {
        let places = Vec::from_iter(robots.iter().map(|robot| DVec2::from(robot.pos)));
        let mut has_touched = false;
        for (robot, &pos) in robots.iter_mut().zip(&places) {
            let push: DVec2 =
                places.iter().map(|&other| overlap(pos - other, 2.0 * ROBOT_RADIUS)).sum();
            robot.pos = within_walls(pos + push / 2.0, ROBOT_RADIUS).into();
            has_touched |= push != DVec2::ZERO;
        }
        if !has_touched {
            return;
        }
    }
}

/// What would make `gap` at least so long.
fn overlap(gap: DVec2, least: f64) -> DVec2 {
    if gap.length_squared() < least * least {
        gap.normalize_or_zero() * least - gap
    } else {
        DVec2::ZERO
    }
}

fn within_walls(pos: DVec2, radius: f64) -> DVec2 {
    let pos = pos.max(radius - CORNER).min(CORNER - radius);
    let beyond =
        (pos.abs().element_sum() - CORNER.element_sum() + CORNER_BLOCK) * FRAC_1_SQRT_2 + radius;
    if beyond > 0.0 { pos - pos.signum() * FRAC_1_SQRT_2 * beyond } else { pos }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With one robot, which faces along x.
    fn play(robot: (f64, f64), ball: (f64, f64), order: Order, steps: u32) -> Game {
        let robot = Robot { pos: DVec2::from(robot).into(), heading: DVec2::X.into() };
        let mut game =
            Game { robots: vec![robot], ball: DVec2::from(ball).into(), ..Game::default() };
        let mut random = Random::new(1, "", 0, 0);
        (0..steps).for_each(|_| step(&mut game, &[order], &mut random));
        game
    }

    const KICK: Order = Order { way: Vector { x: 0.0, y: 0.0 }, kick: true };

    #[test]
    fn a_robot_drives_at_its_speed_and_turns_once_a_second() {
        let go = |way: DVec2, steps| {
            play((0.0, 0.5), (0.0, 0.0), Order { way: way.into(), kick: false }, steps).robots[0]
        };
        assert!((go(DVec2::X * 9.0, 20).pos.x - 0.3).abs() < 1e-9);
        assert!(DVec2::from(go(DVec2::NEG_X, 5).heading).x.abs() < 1e-9);
        assert_eq!(go(DVec2::Y, 40).pos.y, CORNER.y - ROBOT_RADIUS);
        assert_eq!(go(DVec2::NAN, 3).pos, Vector { x: 0.0, y: 0.5 });
    }

    #[test]
    fn a_kicked_ball_rolls_for_five_seconds_and_is_then_stuck() {
        let ball = |steps| DVec2::from(play((-1.08, 0.5), (-1.0, 0.5), KICK, steps).ball);
        assert!((ball(100).distance(DVec2::new(-1.0, 0.5)) - 1.25).abs() < 0.02);
        assert!(ball(150).distance(ball(100)) < 1e-9 && ball(200).length() < 0.02);
    }

    #[test]
    fn a_ball_goes_in_between_the_posts_and_comes_back_off_a_wall_or_a_corner() {
        assert_eq!(play((0.92, 0.0), (1.0, 0.0), KICK, 30).left_score, 1);
        let wide = play((0.92, 0.4), (1.0, 0.4), KICK, 30);
        assert!(wide.left_score == 0 && wide.ball_vel.x < 0.0);
        assert!(play((0.92, 0.7), (1.0, 0.7), KICK, 20).ball_vel.y < -0.3);
    }

    #[test]
    fn a_minute_without_a_goal_brings_a_drop() {
        let ball_vel = Vector { x: 0.4, y: 0.0 };
        let mut game =
            Game { ball: Vector { x: 0.5, y: 0.5 }, ball_vel, since_drop: 1198, ..Game::default() };
        let mut ball_after_a_step = || {
            step(&mut game, &[], &mut Random::new(1, "", 0, 0));
            DVec2::from(game.ball).length()
        };
        assert!(ball_after_a_step() > 0.5 && ball_after_a_step() < 0.02);
    }
}
