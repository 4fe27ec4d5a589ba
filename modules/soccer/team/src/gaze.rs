//! Where to look: at the ball as often as it needs, and otherwise where there is most to learn.

use std::f64::consts::FRAC_PI_2;

use fuss_soccer_model::pitch::PITCH;
use fuss_soccer_model::{PlayMode, Vec2, wrap};

use crate::mind::Wishes;
use crate::perception::{FEELING_RANGE, HALF_VIEW, World};

/// How far the neck turns to each side.
const NECK_RANGE: f64 = FRAC_PI_2;
/// They fall on whole degrees, in which the server tells the angle.
const STEPS: i32 = 6;

/// The angle from the body at which the head should be in the next cycle.
pub fn neck_angle(world: &World, wishes: &Wishes) -> f64 {
    if world.mode == PlayMode::BeforeKickOff || world.ball.age >= 12 {
        return 0.0;
    }
    let World { me, ball, .. } = world;
    let eye = me.pos + me.vel;
    let (to_ball, watch_ball) =
        ((ball.pos + ball.vel - eye).angle(), needs_watching(world, wishes));
    let is_on_ball = wishes.receiver.is_some() || ball.receiver == Some(world.id.number());
    let sights = Vec::from_iter(world.others.iter().map(|other| {
        let (way, age) = (other.pos - eye, f64::from(other.age.min(10)) + 0.5);
        let nearness = 1.0 / (1.0 + way.length_squared() / 150.0);
        let is_ahead = is_on_ball && way.x > -3.0;
        let weight = if other.is_mate { 0.6 } else { 1.0 } * if is_ahead { 1.5 } else { 1.0 };
        (way.with_length(1.0), age * nearness * weight)
    }));
    let wanted = wishes.look_at.map(|point| ((point - eye).with_length(1.0), 15.0));
    let rim = libm::cos(HALF_VIEW - 0.08);
    let interest = |neck: f64| {
        let (angle, direction) = (me.body + neck, Vec2::polar(1.0, me.body + neck));
        let in_view = sights.iter().chain(&wanted).filter(|it| it.0.dot(direction) > rim);
        let off_ball = (wrap(angle - to_ball).abs() - 0.6 * HALF_VIEW).max(0.0);
        let is_on_pitch = PITCH.contains(eye + direction * 8.0);
        let unknown =
            f64::from(world.cycles_unseen(angle).min(20)) * if is_on_pitch { 0.5 } else { 0.05 };
        in_view.map(|it| it.1).sum::<f64>() + unknown
            - if watch_ball { 1000.0 * off_ball } else { 0.0 }
    };
    let necks = (-STEPS..=STEPS).map(|step| NECK_RANGE * f64::from(step) / f64::from(STEPS));
    let reaches_ball = wrap(to_ball - me.body).abs() < NECK_RANGE + HALF_VIEW;
    let interest = |neck: f64| {
        if watch_ball && !reaches_ball {
            -wrap(me.body + neck - to_ball).abs()
        } else {
            interest(neck)
        }
    };
    necks
        .map(|neck| (interest(neck), neck))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0.0, |it| it.1)
}

fn needs_watching(world: &World, wishes: &Wishes) -> bool {
    let ball = &world.ball;
    let distance = (ball.pos + ball.vel).distance(world.me.pos + world.me.vel);
    let may_be_kicked = world.opponents().any(|other| other.pos.distance(ball.pos) < 2.0);
    if world.is_goalie() && world.catcher.is_none() && world.mode.taker().is_none() {
        world.ball.pos.x < -15.0 || ball.age > 0
    } else if distance < FEELING_RANGE - 0.8 {
        // This near, it is felt even when out of view.
        may_be_kicked && wishes.receiver.is_none()
    } else if may_be_kicked && (wishes.watches_ball || distance < 15.0) {
        true
    } else {
        ball.vel_age >= if wishes.watches_ball { 2 } else { 3 } && distance < 25.0 || ball.age >= 3
    }
}
