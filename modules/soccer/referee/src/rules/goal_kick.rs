//! A goal kick is in play only once it has left the penalty area. With `proper_goal_kicks`, it has
//! to get there from one player's kick.

use fuss_soccer_model::pitch::{HALF_LENGTH, PENALTY_AREA_LENGTH, from_goal_line, penalty_area};
use fuss_soccer_model::{PlayMode, PlayerId, Side, Vec2};

use super::second_touch;
use crate::court::Court;
use crate::placing;

/// What the count of tries goes back to when an opponent spoils one. The first is otherwise 1.
const AFTER_SPOILING: i32 = -1;

enum Progress {
    Awaited,
    Rolling,
    FellShort,
    InPlay,
}

pub fn on_mode(court: &mut Court) {
    let tries = &mut court.notes.set_play.goal_kicks;
    *tries = if let PlayMode::GoalKick(_) = court.world.mode { *tries + 1 } else { 0 };
}

pub fn kicked(court: &mut Court, kicker: PlayerId) {
    let dribbles = second_touch::dribbles(court, kicker);
    let is_relayed = second_touch::taker(court).is_some_and(|taker| taker != kicker);
    match (dribbles, court.server.free_kick_faults) {
        (true, true) => second_touch::punish(court, kicker),
        _ if (dribbles || is_relayed) && court.server.proper_goal_kicks => {
            retake(court, kicker.side())
        }
        _ => {}
    }
    second_touch::watch(court, kicker);
}

pub fn spoilt(court: &mut Court, side: Side) {
    retake(court, side);
    court.notes.set_play.goal_kicks = AFTER_SPOILING;
}

pub fn review(court: &mut Court, side: Side) {
    for opponent in court.world.squad_mut(side.other()) {
        opponent.pos = out_of_area(side, opponent.pos, opponent.size(court.settings));
    }
    placing::within_margins(&mut court.world);
    let has_tries_left = court.notes.set_play.goal_kicks < court.server.max_goal_kicks;
    match progress(court) {
        Progress::Awaited => court.lose_patience(),
        Progress::Rolling => {}
        Progress::FellShort if has_tries_left => retake(court, side),
        Progress::FellShort => court.award_free_kick(side.other(), court.ball()),
        Progress::InPlay => court.set_mode(PlayMode::PlayOn),
    }
}

fn progress(court: &Court) -> Progress {
    let is_inside = Side::BOTH.iter().any(|&side| court.ball_in_penalty_area(side));
    let is_under_way = court.server.proper_goal_kicks && second_touch::taker(court).is_some();
    let has_stopped = court.world.ball.vel.length() < court.server.stopped_ball_vel;
    match (is_inside, is_under_way, has_stopped) {
        (false, ..) => Progress::InPlay,
        (_, false, _) => Progress::Awaited,
        (.., false) => Progress::Rolling,
        (.., true) => Progress::FellShort,
    }
}

/// By the nearest edge, and to the front if that is the goal line.
fn out_of_area(side: Side, pos: Vec2, size: f64) -> Vec2 {
    let area = penalty_area(side).grown(size);
    match area.contains(pos).then(|| area.onto_edge(pos)) {
        Some(exit) if exit.x.abs() >= HALF_LENGTH => {
            Vec2 { x: from_goal_line(side, PENALTY_AREA_LENGTH + size), ..exit }
        }
        exit => exit.unwrap_or(pos),
    }
}

fn retake(court: &mut Court, side: Side) {
    court.award(PlayMode::GoalKick(side), placing::goal_kick_spot(side, court.ball()));
}
