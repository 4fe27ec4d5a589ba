//! Set plays: keeping opponents away, the kick that restarts play, and the taker's second touch.

use fuss_soccer_model::events::FREE_KICK_FAULT;
use fuss_soccer_model::pitch::{HALF_LENGTH, PENALTY_AREA_LENGTH, from_goal_line, penalty_area};
use fuss_soccer_model::{PlayMode, PlayerId, Side, Vec2};

use crate::court::Court;
use crate::placing;

pub fn on_mode(court: &mut Court) {
    let (mode, notes) = (court.mode(), &mut court.notes.set_play);
    notes.taker.take_if(|_| mode != PlayMode::PlayOn);
    notes.goal_kicks = if let PlayMode::GoalKick(_) = mode { notes.goal_kicks + 1 } else { 0 };
    let patience = u32::try_from(court.server.drop_ball_time).ok().filter(|&cycles| cycles > 0);
    notes.patience = mode.taker().and(patience);
    if mode.taker().is_some() || mode == PlayMode::DropBall {
        placing::away_from_ball(court, mode.taker().map(Side::other));
    }
}

pub fn kicked(court: &mut Court, kicker: PlayerId) {
    match court.mode() {
        PlayMode::PlayOn => touched(court, kicker),
        PlayMode::GoalKick(side) if side != kicker.side() => interfered(court, side),
        PlayMode::GoalKick(side) => {
            // The ball is not in play until it has left the penalty area.
            if let Some(taker) = court.notes.set_play.taker {
                let dribbled = taker == kicker && has_run(court, taker);
                if dribbled && court.server.free_kick_faults {
                    call_fault(court, taker);
                } else if (dribbled || taker != kicker) && court.server.proper_goal_kicks {
                    retake(court, side);
                }
            }
            note_taker(court, kicker);
        }
        PlayMode::Offside(_) => {}
        mode if mode.is_shoot_out() => {}
        _ => {
            note_taker(court, kicker);
            court.set_mode(PlayMode::PlayOn);
        }
    }
}

pub fn touched(court: &mut Court, player: PlayerId) {
    if court.mode() == PlayMode::GoalKick(player.side().other()) {
        interfered(court, player.side().other());
    } else if court.notes.set_play.taker != Some(player) || !court.server.free_kick_faults {
        court.notes.set_play.taker = None;
    } else if has_run(court, player) {
        call_fault(court, player);
    }
}

pub fn review(court: &mut Court) {
    use PlayMode::*;
    let mode = court.mode();
    match mode {
        FreeKickFault(_) | BackPass(_) | CatchFault(_) => return,
        GoalKick(side) => return review_goal_kick(court, side),
        PlayOn => {}
        _ if !mode.stops_clock() && court.world.ball.vel != Vec2::ZERO => court.set_mode(PlayOn),
        _ => {}
    }
    placing::within_margins(&mut court.world);
    if !matches!(mode, PlayOn | TimeOver) && mode.offender().is_none() {
        placing::away_from_ball(court, court.world.restarting.map(Side::other));
    }
    lose_patience(court);
}

fn review_goal_kick(court: &mut Court, side: Side) {
    for opponent in court.world.squad_mut(side.other()) {
        let size = opponent.size(court.settings);
        let area = penalty_area(side).grown(size);
        if area.contains(opponent.pos) {
            opponent.pos = area.onto_edge(opponent.pos);
            if opponent.pos.x.abs() >= HALF_LENGTH {
                opponent.pos.x = from_goal_line(side, PENALTY_AREA_LENGTH + size);
            }
        }
    }
    placing::within_margins(&mut court.world);
    if !Side::BOTH.iter().any(|&side| court.ball_in_penalty_area(side)) {
        court.set_mode(PlayMode::PlayOn);
    } else if court.notes.set_play.taker.is_none() || !court.server.proper_goal_kicks {
        lose_patience(court);
    } else if court.world.ball.vel.length() < court.server.stopped_ball_vel {
        if court.notes.set_play.goal_kicks >= court.server.max_goal_kicks {
            court.award_free_kick(side.other(), court.ball());
        } else {
            retake(court, side);
        }
    }
}

fn lose_patience(court: &mut Court) {
    match &mut court.notes.set_play.patience {
        Some(..=1) => court.drop_ball(),
        Some(cycles) => *cycles -= 1,
        None => {}
    }
}

fn note_taker(court: &mut Court, taker: PlayerId) {
    court.notes.set_play.taker = Some(taker);
    court.notes.set_play.taker_dashes = court.world[taker].counts.dashes;
}

/// A taker may kick twice, as long as it has not run in between.
fn has_run(court: &Court, taker: PlayerId) -> bool {
    court.world[taker].counts.dashes != court.notes.set_play.taker_dashes
}

fn retake(court: &mut Court, side: Side) {
    court.award(PlayMode::GoalKick(side), placing::goal_kick_spot(side, court.ball()));
}

/// A goal kick that an opponent spoils does not count among the failed ones.
fn interfered(court: &mut Court, side: Side) {
    retake(court, side);
    court.notes.set_play.goal_kicks = -1;
}

fn call_fault(court: &mut Court, taker: PlayerId) {
    court.world[taker].events |= FREE_KICK_FAULT;
    let pos = placing::outside_penalty_area(taker.side(), court.ball());
    court.award(PlayMode::FreeKickFault(taker.side()), pos);
}
