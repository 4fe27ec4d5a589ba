//! Set plays: room for the taker, the kick that restarts play, and the drop ball if none comes.

use fuss_soccer_model::play::Kind;
use fuss_soccer_model::{Play, PlayMode, Side, Vec2};

use super::{goal_kick, second_touch};
use crate::court::Court;
use crate::{placing, room};

pub fn on_mode(court: &mut Court) {
    let taker = court.mode().taker();
    let cycles = u32::try_from(court.server.drop_ball_time).ok().filter(|&cycles| cycles > 0);
    court.notes.set_play.patience = taker.and(cycles);
    if taker.is_some() || court.mode() == PlayMode::DropBall {
        room::make(court, taker.map(Side::other));
    }
}

pub fn played(court: &mut Court, play: &Play) {
    let (mode, player) = (court.mode(), play.player);
    let is_kick = matches!(play.kind(), Kind::Kick | Kind::Tackle);
    let is_a_restart = !matches!(mode, PlayMode::Offside(_)) && !mode.is_shoot_out();
    match mode {
        PlayMode::GoalKick(side) if side != player.side() => goal_kick::spoilt(court, side),
        _ if mode == PlayMode::PlayOn || !is_kick => second_touch::played(court, player),
        PlayMode::GoalKick(_) => goal_kick::kicked(court, player),
        _ if is_a_restart => {
            second_touch::watch(court, player);
            court.set_mode(PlayMode::PlayOn);
        }
        _ => {}
    }
}

pub fn review(court: &mut Court) {
    use PlayMode::*;
    match court.mode() {
        GoalKick(side) => goal_kick::review(court, side),
        // In these pauses alone, players may stray as far as they like.
        FreeKickFault(_) | BackPass(_) | CatchFault(_) => {}
        mode => {
            let needs_room = !matches!(mode, PlayOn | TimeOver) && mode.offender().is_none();
            if needs_room && !mode.stops_clock() && court.world.ball.vel != Vec2::ZERO {
                court.set_mode(PlayOn);
            }
            placing::within_margins(&mut court.world);
            if needs_room {
                room::make(court, court.world.restarting.map(Side::other));
            }
            court.lose_patience();
        }
    }
}
