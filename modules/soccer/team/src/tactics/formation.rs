//! Each player's place in the formation, which moves with the ball.

use fuss_soccer_model::pitch::{CENTRE_CIRCLE, PITCH};
use fuss_soccer_model::{PlayMode, Vec2, bound};

use super::repulsion;
use crate::agreement::{Post, Technique};
use crate::mind::Layer::*;
use crate::mind::Mind;

/// Nobody is offside from a kick-in, so it is played about this far behind the line of defenders.
const KICK_IN_ROOM: f64 = 7.0;

pub fn kick_off_spot(mind: &Mind) -> Vec2 {
    let they_scored = mind.mode == PlayMode::Goal(mind.id.side().other());
    // Before a half we are not told who kicks off, and the referee clears the circle if need be.
    let may_kick_off = they_scored || mind.mode == PlayMode::BeforeKickOff;
    match mind.duty.post.kick_off {
        _ if mind.is_goalie() => Vec2::new(-50.0, 0.0),
        spot if spot.length() < CENTRE_CIRCLE && !may_kick_off => spot.with_length(10.0),
        spot => spot,
    }
}

/// Our own, and never offside.
pub fn place(mind: &Mind) -> Vec2 {
    let duty = &mind.duty;
    let place = match duty.set_play_place {
        Some(agreed) => {
            mind.because(Choice, "I have a place of my own in this set play");
            agreed
        }
        None => {
            mind.because(
                Choice,
                format_args!("my role is {} in the {}", duty.post.role_name, duty.formation),
            );
            place_of(duty.post, focus(mind), mind.has_ball())
        }
    };
    let place = if duty.uses(Technique::Repulsion) { repelled(mind, place) } else { place };
    let onside = last_onside(mind);
    if place.x > onside {
        let line = mind.spot(Vec2::new(onside, place.y));
        mind.because(Detail, format_args!("beyond {line} I would be offside"));
    }
    PITCH.grown(-1.5).clamp(Vec2::new(place.x.min(onside), place.y))
}

/// Where the ball will next be played. We reckon with their kick-in coming down the line.
pub fn focus(mind: &Mind) -> Vec2 {
    let is_their_kick_in = mind.mode == PlayMode::KickIn(mind.id.side().other());
    let retreat = if is_their_kick_in { KICK_IN_ROOM } else { 0.0 };
    PITCH.clamp(mind.race().focus() - Vec2::new(retreat, 0.0))
}

fn repelled(mind: &Mind, place: Vec2) -> Vec2 {
    let mut opponents = Vec::from_iter(mind.opponents().map(|other| other.pos));
    opponents.sort_by(|a, b| a.distance(mind.me.pos).total_cmp(&b.distance(mind.me.pos)));
    place + repulsion::shift(place, opponents.into_iter())
}

pub fn last_onside(mind: &Mind) -> f64 {
    if mind.is_offside_waived() && mind.has_ball() {
        return mind.offside_line() + KICK_IN_ROOM;
    }
    mind.offside_line().max(mind.race().focus().x.min(mind.ball.pos.x + 5.0)) - 0.8
}

pub fn place_of(Post { role, home, .. }: &Post, ball: Vec2, has_ball: bool) -> Vec2 {
    let follows = Vec2::from(role.follows);
    let advance = role.advances.filter(|_| has_ball).map_or(0.0, |it| it.0);
    let x = bound(follows.x * ball.x + home.x + advance, role.range.low, role.range.high);
    let x = role.behind_ball.map_or(x, |gap| x.min((ball.x - gap.0).max(-50.0)));
    // Towards either goal the team draws together.
    let (from, by) = if x < 0.0 { (25.0, 0.45) } else { (28.0, 0.5) };
    let width = 1.0 - by * bound((x.abs() - from) / (45.0 - from), 0.0, 1.0);
    Vec2::new(x, width * (home.y + follows.y * ball.y))
}
