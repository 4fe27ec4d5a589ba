//! Marking the opponents who do not have the ball.

use fuss_soccer_model::pitch::{CENTRE_CIRCLE, PENALTY_AREA_LENGTH};
use fuss_soccer_model::{PlayMode, Vec2, bound};
use pathfinding::prelude::{Matrix, kuhn_munkres};

use super::on_ball::danger;
use super::{OUR_GOAL, formation};
use crate::agreement::{Duty, Post, Technique, Trait};
use crate::mind::Layer::*;
use crate::mind::Mind;
use crate::perception::Other;

/// With play stopped there is time to go further than a role's zone.
const SET_PLAY_REACH: f64 = 2.0;
/// How far a marking back may drop behind the line in open play and at a set play, and step up.
const DROP: f64 = 2.0;
const SET_PLAY_DROP: f64 = 14.0;
const STEP_UP: f64 = 3.5;

/// Where to stand to mark someone, if that is our job. `blocker` has another.
pub fn spot(mind: &Mind, blocker: Option<u32>) -> Option<Vec2> {
    let is_set_play = mind.mode.restarter().is_some();
    if is_set_play && !mind.duty.uses(Technique::SetPlayMarking) {
        return None;
    }
    let (ball, targets) = (formation::focus(mind), targets(mind));
    let markers = mind.duty.posts.iter().filter(|post| Some(post.number) != blocker);
    let markers = Vec::from_iter(markers.filter(|post| post.role.marks_within.is_some()));
    let me = markers.iter().position(|post| post.number == mind.id.number())?;
    let gains_of = |post: &Post| {
        let (place, reach) = (formation::place_of(post, ball, false), post.role.marks_within);
        let zone = reach.map_or(0.0, |it| it.0) * if is_set_play { SET_PLAY_REACH } else { 1.0 };
        let pos = position_of(mind, post).unwrap_or(place);
        targets.iter().map(move |it| gain(zone - place.distance(it.pos), pos, it.pos))
    };
    let target = if mind.duty.uses(Technique::MarkAnalyzer) {
        // Each marker has a column of its own, for marking nobody.
        let rows = markers.iter().map(|post| gains_of(post).chain(markers.iter().map(|_| 0)));
        let gains = Matrix::from_rows(rows).ok()?;
        let column = kuhn_munkres(&gains).1[me];
        targets.get(column).filter(|_| gains[(me, column)] > 0)?
    } else {
        let in_zone = targets.iter().zip(gains_of(markers[me])).filter(|&(_, gain)| gain > 0);
        let distance = |other: &Other| other.pos.distance(mind.me.pos);
        in_zone.map(|it| it.0).min_by(|a, b| distance(a).total_cmp(&distance(b)))?
    };
    mind.because(Choice, format_args!("the one at {} falls to me to mark", mind.spot(target.pos)));
    Some(beside(mind, target, ball))
}

/// All but the one who has the ball, and those whom the referee would not let us get near.
fn targets<'a>(mind: &'a Mind) -> Vec<&'a Other> {
    let distance = |other: &Other| other.pos.distance(mind.race().focus());
    let radius = match mind.mode {
        PlayMode::PlayOn => mind.opponents().map(distance).fold(f64::INFINITY, f64::min),
        PlayMode::GoalKick(_) => PENALTY_AREA_LENGTH,
        _ => CENTRE_CIRCLE,
    };
    mind.opponents().filter(|it| !it.is_goalie && it.age < 20 && distance(it) > radius).collect()
}

/// In centimetres: what the marker's zone has to `spare`, less its way, and more for a dangerous
/// target.
fn gain(spare: f64, marker: Vec2, target: Vec2) -> i64 {
    let metres = 20.0 + 0.6 * spare - 0.75 * marker.distance(target).min(30.0);
    if spare > 0.0 { (100.0 * (metres + 100.0 * danger(target).min(0.5))) as i64 } else { -1 }
}

fn position_of(mind: &Mind, post: &Post) -> Option<Vec2> {
    let mate = mind.mates().find(|it| it.number == Some(post.number) && it.age < 10);
    if post.number == mind.id.number() { Some(mind.me.pos) } else { mate.map(|it| it.pos) }
}

/// Goal-side of the target, and in the lane of a pass to it. A back keeps to the line with the
/// others, until the ball is near our goal.
fn beside(mind: &Mind, target: &Other, ball: Vec2) -> Vec2 {
    let (Duty { post, style, .. }, pos) = (&mind.duty, target.pos + target.vel * 3.0);
    let (caution, drop) =
        if mind.mode.restarter().is_some() { (1.7, SET_PLAY_DROP) } else { (0.0, DROP) };
    let has_room_behind = post.is_back() && pos.x > -36.0;
    let goal_side = if has_room_behind { style[Trait::MarksBehind] + caution } else { 1.0 };
    let in_lane = (ball - pos).with_length(style[Trait::MarksInLane]);
    let spot = pos + (OUR_GOAL - pos).with_length(goal_side) + in_lane;
    let line = formation::place_of(post, ball, false).x;
    match has_room_behind && ball.x > -30.0 {
        true => Vec2::new(bound(spot.x, line - drop, line + STEP_UP), spot.y),
        false => spot,
    }
}
