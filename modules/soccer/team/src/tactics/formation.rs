//! Where to be without the ball: a 4-3-3 that shifts with it.

use fuss_soccer_model::pitch::PITCH;
use fuss_soccer_model::{PlayMode, Vec2, bound};

use crate::perception::World;

#[derive(Clone, Copy)]
enum Line {
    Defence,
    Midfield,
    Attack,
}

/// The line and the usual y of the numbers 2 to 11.
const ROLES: [(Line, f64); 10] = [
    (Line::Defence, -6.0),
    (Line::Defence, 6.0),
    (Line::Defence, -18.0),
    (Line::Defence, 18.0),
    (Line::Midfield, 0.0),
    (Line::Midfield, -14.0),
    (Line::Midfield, 14.0),
    (Line::Attack, -16.0),
    (Line::Attack, 16.0),
    (Line::Attack, 0.0),
];

fn role(world: &World) -> (Line, f64) {
    ROLES[(world.id.number() as usize).saturating_sub(2)]
}

pub fn kick_off_spot(world: &World) -> Vec2 {
    let they_scored = world.mode == PlayMode::Goal(world.id.side().other());
    // Before a half we are not told who kicks off, and the referee clears the circle if need be.
    let may_kick_off = they_scored || world.mode == PlayMode::BeforeKickOff;
    match role(world) {
        _ if world.is_goalie() => Vec2::new(-50.0, 0.0),
        (Line::Defence, y) => Vec2::new(-25.0, y),
        (Line::Midfield, y) => Vec2::new(-14.0, y),
        (Line::Attack, 0.0) => Vec2::new(if may_kick_off { -2.0 } else { -10.0 }, 0.0),
        (Line::Attack, y) => Vec2::new(-2.0, y),
    }
}

pub fn place(world: &World) -> Vec2 {
    let ball = PITCH.clamp(world.ball.pos + world.ball.vel * 3.0);
    let (line, y) = role(world);
    let x = match line {
        Line::Defence => bound(0.75 * ball.x - 16.0, -46.0, 0.0).min(ball.x - 2.0),
        Line::Midfield if y == 0.0 => bound(0.8 * ball.x - 9.0, -41.0, 28.0),
        Line::Midfield => bound(0.85 * ball.x - 3.0, -38.0, 38.0),
        Line::Attack => bound(0.75 * ball.x + 18.0, -15.0, 46.0),
    };
    // Towards either goal the team draws together.
    let width = 1.0 - 0.5 * bound((x.abs() - 25.0) / 20.0, 0.0, 1.0);
    let place = Vec2::new(x.min(offside_line(world) - 1.5), width * y + 0.3 * ball.y);
    let has_ball = world.mode.taker().map_or(world.ball.last_touch_ours, |s| s == world.id.side());
    let place = match line {
        Line::Attack => find_space(world, place),
        Line::Midfield if has_ball => find_space(world, place),
        _ => place,
    };
    PITCH.grown(-1.5).clamp(place)
}

/// A spot to either side of `place` that a pass can reach.
fn find_space(world: &World, place: Vec2) -> Vec2 {
    let appeal = |spot: Vec2| {
        let lane = [0.0, 0.25, 0.5].map(|share| spot + (world.ball.pos - spot) * share);
        let gaps = world.opponents().flat_map(|other| lane.map(|point| other.pos.distance(point)));
        // A liking for where we are keeps us from running to and fro.
        gaps.fold(6.0, f64::min) - 0.2 * spot.distance(world.me.pos) - 0.1 * spot.distance(place)
    };
    let spots = [-7.0, -3.5, 0.0, 3.5, 7.0].map(|y| place + Vec2::new(0.0, y));
    spots.into_iter().max_by(|&a, &b| appeal(a).total_cmp(&appeal(b))).unwrap_or(place)
}

/// The x beyond which we would be offside, as far as we know.
pub fn offside_line(world: &World) -> f64 {
    let defenders = world.opponents().filter(|other| !other.is_goalie).map(|other| other.pos.x);
    defenders.fold(world.ball.pos.x.max(0.0), f64::max)
}
