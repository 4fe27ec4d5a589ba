//! Keepaway, in which the left team keeps the ball from the right one inside a small region.

use fuss_soccer_model::{Rect, Side, Vec2};

use super::{find_ball, on_ball, support};
use crate::action::Action;
use crate::mind::Mind;
use crate::skills::{self, FULL_POWER};

/// What a built-in player would do at keepaway: takers chase the ball, and keepers hold it until
/// one is near, pass to the most open teammate, or get open themselves.
pub fn keepaway(mind: &Mind) -> Action {
    let is_keeper = mind.id.side() == Side::Left;
    if let Some(search) = find_ball(mind) {
        search
    } else if mind.can_kick() {
        let is_pressed = is_keeper && mind.opponents().any(|it| it.pos.distance(mind.me.pos) < 5.0);
        let openness = |spot: &Vec2| support::openness(mind, mind.ball.pos, *spot);
        let mate = mind.mates().map(|it| it.pos).max_by(|a, b| openness(a).total_cmp(&openness(b)));
        match mate.filter(|_| is_pressed) {
            Some(mate) => skills::kick(mind, mate, 1.0 + 0.07 * mate.distance(mind.me.pos)),
            None => on_ball::hold(mind),
        }
    } else if !is_keeper || mind.is_first_to_ball() {
        skills::intercept(mind)
    } else {
        get_open(mind)
    }
}

fn get_open(mind: &Mind) -> Action {
    let half = Vec2::new(mind.rules.keepaway_length, mind.rules.keepaway_width) / 2.0;
    let (region, ball) = (Rect { min: -half, max: half }.grown(-2.0), mind.race().focus());
    let appeal = |spot: &Vec2| {
        let room = mind.mates().map(|it| it.pos.distance(*spot)).fold(10.0, f64::min);
        support::openness(mind, ball, *spot) + 0.08 * room - 0.02 * spot.distance(mind.me.pos)
    };
    let spots = (0..12).map(|step| {
        region.clamp(Vec2::polar(
            half.length(),
            std::f64::consts::FRAC_PI_6 * (f64::from(step) + 0.5),
        ))
    });
    match spots.max_by(|a, b| appeal(a).total_cmp(&appeal(b))) {
        Some(spot) if spot.distance(mind.me.pos) > 1.5 => {
            skills::run_to(mind, spot, 1.0, FULL_POWER)
        }
        _ => skills::turn_to(mind, Vec2::ZERO),
    }
}
