//! Offering oneself for a pass.

use fuss_soccer_model::Vec2;
use fuss_soccer_model::pitch::PITCH;

use super::formation;
use super::on_ball::{likelihood, promise};
use crate::mind::Mind;
use crate::perception::{Other, direction};

/// How far a player strays from its place, and how near a teammate crowds it.
const LEEWAY: f64 = 7.0;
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
            mind.mates().map(|mate| (1.0 - mate.pos.distance(spot) / LEEWAY).max(0.0)).sum();
        // A liking for where we are, and for the way we face, keeps us from running to and fro.
        let effort = spot.distance(mind.me.pos + mind.me.vel * 5.0);
        let cost = 0.02 * effort + 0.012 * spot.distance(place) + 0.4 * crowding;
        (0.2 + openness(mind, ball, spot)) * promise(spot) / promised - cost
    };
    let ring = (0..16).map(|step| {
        let radius = if step % 2 == 0 { LEEWAY } else { LEEWAY / 2.0 };
        place + direction(step * 45 / 2) * radius
    });
    let spots =
        ring.chain([place]).map(|it| PITCH.grown(-2.0).clamp(Vec2::new(it.x.min(onside), it.y)));
    spots
        .map(|spot| (appeal(spot), spot))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(place, |it| it.1)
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
            likelihood((gap - 0.5 - 0.3 * along) / (0.7 + 0.08 * along))
        } else {
            1.0
        };
        lane * (0.6 + 0.08 * other.pos.distance(spot).min(5.0))
    });
    chances.product()
}
