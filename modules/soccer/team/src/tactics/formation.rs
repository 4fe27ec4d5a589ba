//! Where to be without the ball.

use fuss_soccer_model::pitch::{CENTRE_CIRCLE, PITCH};
use fuss_soccer_model::{PlayMode, Vec2, bound};

use crate::agreement::SeeksSpace;
use crate::mind::{Layer::*, Mind};

pub fn kick_off_spot(mind: &Mind) -> Vec2 {
    let they_scored = mind.mode == PlayMode::Goal(mind.id.side().other());
    // Before a half we are not told who kicks off, and the referee clears the circle if need be.
    let may_kick_off = they_scored || mind.mode == PlayMode::BeforeKickOff;
    match mind.duty.kick_off {
        _ if mind.is_goalie() => Vec2::new(-50.0, 0.0),
        spot if spot.length() < CENTRE_CIRCLE && !may_kick_off => spot.with_length(10.0),
        spot => spot,
    }
}

pub fn place(mind: &Mind) -> Vec2 {
    let (duty, onside) = (&mind.duty, offside_line(mind) - 1.5);
    if let Some(agreed) = duty.set_play_place {
        mind.because(Choice, "I have a place of my own in this set play");
        return PITCH.grown(-1.5).clamp(Vec2::new(agreed.x.min(onside), agreed.y));
    }
    mind.because(Choice, format_args!("my role is {} in the {}", duty.role_name, duty.formation));
    let (ball, follows) =
        (PITCH.clamp(mind.ball.pos + mind.ball.vel * 3.0), Vec2::from(duty.role.follows));
    let x = bound(follows.x * ball.x + duty.home.x, duty.role.range.low, duty.role.range.high);
    let x = duty.role.behind_ball.map_or(x, |gap| x.min(ball.x - gap.0));
    if x > onside {
        mind.because(
            Detail,
            format_args!(
                "beyond {} I would be offside",
                mind.spot(Vec2::new(onside, mind.me.pos.y))
            ),
        );
    }
    // Towards either goal the team draws together.
    let width = 1.0 - 0.5 * bound((x.abs() - 25.0) / 20.0, 0.0, 1.0);
    let place = Vec2::new(x.min(onside), width * duty.home.y + follows.y * ball.y);
    let has_ball = mind.mode.taker().map_or(mind.ball.last_touch_ours, |s| s == mind.id.side());
    let place = match duty.role.seeks_space {
        SeeksSpace::Always => find_space(mind, place),
        SeeksSpace::InPossession if has_ball => find_space(mind, place),
        _ => place,
    };
    PITCH.grown(-1.5).clamp(place)
}

/// A spot to either side of `place` that a pass can reach.
fn find_space(mind: &Mind, place: Vec2) -> Vec2 {
    let appeal = |spot: Vec2| {
        let lane = [0.0, 0.25, 0.5].map(|share| spot + (mind.ball.pos - spot) * share);
        let gaps = mind.opponents().flat_map(|other| lane.map(|point| other.pos.distance(point)));
        // A liking for where we are keeps us from running to and fro.
        gaps.fold(6.0, f64::min) - 0.2 * spot.distance(mind.me.pos) - 0.1 * spot.distance(place)
    };
    let spots = [-7.0, -3.5, 0.0, 3.5, 7.0].map(|y| place + Vec2::new(0.0, y));
    spots.into_iter().max_by(|&a, &b| appeal(a).total_cmp(&appeal(b))).unwrap_or(place)
}

/// The x beyond which we would be offside, as far as we know.
pub fn offside_line(mind: &Mind) -> f64 {
    let defenders = mind.opponents().filter(|other| !other.is_goalie).map(|other| other.pos.x);
    defenders.fold(mind.ball.pos.x.max(0.0), f64::max)
}
