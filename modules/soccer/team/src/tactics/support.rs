//! Offering oneself for a pass.

use fuss_soccer_model::Vec2;
use fuss_soccer_model::pitch::PITCH;

use super::formation;
use super::on_ball::{likelihood, promise};
use crate::agreement::Trait;
use crate::mind::Mind;
use crate::perception::{Other, direction};

/// How near a teammate crowds a player.
const ELBOW_ROOM: f64 = 7.0;
/// The metres that one runs for a pass through their line.
const RUN: f64 = 8.0;
/// From further off, no pass is to be expected.
const LONGEST_PASS: f64 = 35.0;

/// The spot near `place` at which a pass would be worth most.
pub fn find_space(mind: &Mind, place: Vec2) -> Vec2 {
    let (ball, onside) = (mind.race().focus(), formation::last_onside(mind));
    if ball.distance(place) > LONGEST_PASS {
        return place;
    }
    let promised = promise(place);
    let appeal = |spot: Vec2| {
        let crowding: f64 =
            mind.mates().map(|mate| (1.0 - mate.pos.distance(spot) / ELBOW_ROOM).max(0.0)).sum();
        // A liking for where we are, and for the way we face, keeps us from running to and fro.
        let effort = spot.distance(mind.me.pos + mind.me.vel * 5.0);
        let cost = 0.042 * effort + 0.009 * spot.distance(place) + 0.4 * crowding;
        let to_feet = (0.2 + openness(mind, ball, spot)) * promise(spot);
        let through = if spot.x > onside - 3.0 { worth_of_run(mind, ball, spot) } else { 0.0 };
        (to_feet + through) / promised - cost
    };
    let ring = (0..16).map(|step| {
        let radius = mind.duty.style[Trait::Roaming] * if step % 2 == 0 { 1.0 } else { 0.5 };
        place + direction(step * 45 / 2) * radius
    });
    let spots =
        ring.chain([place]).map(|it| PITCH.grown(-2.0).clamp(Vec2::new(it.x.min(onside), it.y)));
    spots
        .map(|spot| (appeal(spot), spot))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(place, |it| it.1)
}

/// Of a pass to the room ahead of `spot`, if we would be there before any opponent.
fn worth_of_run(mind: &Mind, ball: Vec2, spot: Vec2) -> f64 {
    let ahead = spot + Vec2::new(RUN, 0.0);
    if ahead.x > PITCH.max.x - 4.0 {
        return 0.0;
    }
    let nearest = mind.opponents().map(|it| it.pos.distance(ahead)).fold(3.0 * RUN, f64::min);
    0.3 * likelihood((nearest - RUN) / 1.5) * (0.3 + openness(mind, ball, ahead)) * promise(ahead)
}

/// The rough chance that a pass gets through, and leaves its receiver some room.
pub fn openness(mind: &Mind, ball: Vec2, spot: Vec2) -> f64 {
    let (length, direction) = (ball.distance(spot), (spot - ball).with_length(1.0));
    // Those who are far from its line change nothing.
    let is_near = |it: &&Other| {
        !it.is_mate
            & (direction.cross(it.pos - ball).abs() < 5.0 + 0.4 * direction.dot(it.pos - ball))
    };
    let chances = mind.others.iter().filter(is_near).map(|other| {
        let along = direction.dot(other.pos - ball).clamp(0.0, length.max(0.0));
        let gap = other.pos.distance(ball + direction * along);
        let lane = if along > 1.5 {
            likelihood((gap - 0.5 - 0.18 * along) / (0.7 + 0.08 * along))
        } else {
            1.0
        };
        lane * (0.65 + 0.07 * other.pos.distance(spot).min(5.0))
    });
    chances.product()
}
