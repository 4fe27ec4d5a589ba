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
    let (to_ball, watches_ball) =
        ((ball.pos + ball.vel - eye).angle(), needs_watching(world, wishes));
    let reaches_ball = wrap(to_ball - me.body).abs() < NECK_RANGE + HALF_VIEW;
    let (sights, rim) = (sights(world, wishes, eye), libm::cos(HALF_VIEW - 0.08));
    let interest = |neck: f64| {
        let (angle, direction) = (me.body + neck, Vec2::polar(1.0, me.body + neck));
        let off_ball = wrap(angle - to_ball).abs();
        if watches_ball && !reaches_ball {
            return -off_ball;
        }
        let news: f64 = sights.iter().filter(|it| it.0.dot(direction) > rim).map(|it| it.1).sum();
        let chance_of_strangers = if PITCH.contains(eye + direction * 8.0) { 0.5 } else { 0.05 };
        let strangers = f64::from(world.cycles_unseen(angle).min(20)) * chance_of_strangers;
        let neglect = if watches_ball { (off_ball - 0.6 * HALF_VIEW).max(0.0) } else { 0.0 };
        news + strangers - 1000.0 * neglect
    };
    let necks = (-STEPS..=STEPS).map(|step| NECK_RANGE * f64::from(step) / f64::from(STEPS));
    let best = necks.map(|neck| (interest(neck), neck)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(0.0, |it| it.1)
}

/// Directions, each with what a look there is worth. Near opponents whom we have not seen lately
/// count most, and more so if they are ahead of a ball that we have.
fn sights(world: &World, wishes: &Wishes, eye: Vec2) -> Vec<(Vec2, f64)> {
    let is_on_ball = wishes.receiver.is_some() || world.ball.receiver == Some(world.id.number());
    let players = world.others.iter().map(|other| {
        let (way, age) = (other.pos - eye, f64::from(other.age.min(10)) + 0.5);
        let nearness = 1.0 / (1.0 + way.length_squared() / 150.0);
        let is_ahead = is_on_ball && way.x > -3.0;
        let weight = if other.is_mate { 0.6 } else { 1.0 } * if is_ahead { 1.5 } else { 1.0 };
        (way.with_length(1.0), age * nearness * weight)
    });
    players.chain(wishes.look_at.map(|point| ((point - eye).with_length(1.0), 15.0))).collect()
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
