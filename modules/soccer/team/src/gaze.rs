//! Where to look: at the ball as often as it needs, and otherwise where there is most to learn.

use std::array;
use std::f64::consts::FRAC_PI_2;

use fuss_soccer_model::pitch::PITCH;
use fuss_soccer_model::{PlayMode, Vec2, wrap};

use crate::mind::Wishes;
use crate::perception::{FEELING_RANGE, HALF_VIEW, World, direction, turned};

/// How far the neck turns to each side.
const NECK_RANGE: f64 = FRAC_PI_2;
/// The angles that are tried, and the degrees between them. The server tells such angles exactly, and
/// they are a sector apart.
const NECKS: usize = 13;
const NECK_STEP: i32 = 15;
/// The cosine of an angle a little within the view.
const RIM: f64 = 0.903;

/// The angle from the body at which the head should be in the next cycle.
pub fn neck_angle(world: &World, wishes: &Wishes) -> f64 {
    if world.mode == PlayMode::BeforeKickOff || world.ball.age >= 12 {
        return 0.0;
    }
    let World { me, ball, .. } = world;
    let eye = me.pos + me.vel;
    let (to_ball, watches_ball) =
        (wrap((ball.pos + ball.vel - eye).angle() - me.body), needs_watching(world, wishes));
    let necks: [i32; NECKS] = array::from_fn(|step| NECK_STEP * (step as i32 - NECKS as i32 / 2));
    let angles = necks.map(|neck| f64::from(neck).to_radians());
    if watches_ball && to_ball.abs() >= NECK_RANGE + HALF_VIEW {
        return NECK_RANGE.copysign(to_ball);
    }
    let heading = Vec2::polar(1.0, me.body);
    let (faces, mut news) = (necks.map(|neck| turned(direction(neck), heading)), [0.0; NECKS]);
    // Apart, and with no branch, so that the processor takes several faces at once.
    let (xs, ys) = (faces.map(|it| it.x as f32), faces.map(|it| it.y as f32));
    for (way, worth) in sights(world, wishes, eye) {
        let [x, y, rim, worth] = [way.x, way.y, RIM * way.length(), worth].map(|it| it as f32);
        news =
            array::from_fn(|it| news[it] + if x * xs[it] + y * ys[it] > rim { worth } else { 0.0 });
    }
    let unseen = world.cycles_unseen_from(me.body - NECK_RANGE);
    let interest = |step: usize| {
        let chance_of_strangers = if PITCH.contains(eye + faces[step] * 8.0) { 0.5 } else { 0.05 };
        let strangers = f64::from(unseen[step].min(20)) * chance_of_strangers;
        let off_ball = (angles[step] - to_ball).abs();
        let neglect = if watches_ball { (off_ball - 0.6 * HALF_VIEW).max(0.0) } else { 0.0 };
        f64::from(news[step]) + strangers - 1000.0 * neglect
    };
    let interests: [f64; NECKS] = array::from_fn(interest);
    let most = interests.into_iter().fold(f64::NEG_INFINITY, f64::max);
    interests.iter().rposition(|&it| it == most).map_or(0.0, |step| angles[step])
}

/// Ways from the eye, each with what a look there is worth. Near opponents whom we have not seen lately
/// count most, and more so if they are ahead of a ball that we have.
fn sights(world: &World, wishes: &Wishes, eye: Vec2) -> impl Iterator<Item = (Vec2, f64)> {
    let is_on_ball = wishes.receiver.is_some() || world.ball.receiver == Some(world.id.number());
    // At so many metres a player counts half.
    let range = if is_on_ball { 20.0 } else { 14.0 };
    let players = world.others.iter().map(move |other| {
        let (way, age) = (other.pos - eye, f64::from(other.age.min(10)) + 0.5);
        let nearness = range * range / (range * range + way.length_squared());
        let is_ahead = is_on_ball && way.x > -3.0;
        let weight = if other.is_mate { 0.5 } else { 1.0 } * if is_ahead { 2.5 } else { 1.0 };
        (way, age * nearness * weight)
    });
    players.chain(wishes.look_at.map(|point| (point - eye, 15.0)))
}

fn needs_watching(world: &World, wishes: &Wishes) -> bool {
    let ball = &world.ball;
    let distance = (ball.pos + ball.vel).distance(world.me.pos + world.me.vel);
    let may_be_kicked =
        world.others.iter().any(|it| !it.is_mate & ((it.pos - ball.pos).length_squared() < 4.0));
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
