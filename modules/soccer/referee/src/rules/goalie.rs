//! Handling the ball: only in the goalie's own penalty area, and not from a teammate's pass.

use fuss_soccer_model::events::BACK_PASS;
use fuss_soccer_model::{Play, PlayMode, PlayerId, Side, play};

use crate::court::Court;
use crate::placing;

pub fn on_mode(court: &mut Court) {
    if court.mode() != PlayMode::PlayOn {
        forget_passes(court);
    }
}

/// A ball that both teams have had in one cycle is nobody's pass.
pub fn touched(court: &mut Court, player: PlayerId) {
    let involved = &mut court.notes.back_pass.involved;
    if !involved.contains(&player.side()) {
        involved.push(player.side());
    }
    if involved.len() > 1 {
        forget_passes(court);
    }
}

pub fn passed(court: &mut Court, passer: PlayerId) {
    let notes = &mut court.notes.back_pass;
    if notes.passer != Some(passer) {
        notes.passer_before = notes.passer.replace(passer);
    }
    notes.pass_time = court.world.clock.time;
    touched(court, passer);
}

/// A catch or a parry.
pub fn handled(court: &mut Court, play: &Play) {
    let (goalie, side) = (play.player, play.player.side());
    if !court.ball_in_penalty_area(side) {
        call_catch_fault(court, side);
    } else if let Some(passer) = back_passer(court, play) {
        court.world[passer].events |= BACK_PASS;
        court.award(PlayMode::BackPass(side), placing::outside_goal_area(side, court.ball()));
    } else if play.kind() == play::Kind::Catch {
        court.award_free_kick(side, court.ball());
        court.world.catcher = Some(goalie);
    } else {
        forget_passes(court);
    }
}

pub fn review(court: &mut Court) {
    court.notes.back_pass.involved.clear();
    let holder = court.world.catcher.map(PlayerId::side).filter(|_| !court.mode().stops_clock());
    if let Some(side) = holder.filter(|&side| !court.ball_in_penalty_area(side)) {
        call_catch_fault(court, side);
    }
}

fn back_passer(court: &Court, play: &Play) -> Option<PlayerId> {
    let (notes, side) = (&court.notes.back_pass, play.player.side());
    let passer = notes.passer.filter(|passer| court.server.back_passes && passer.side() == side)?;
    let side_before = notes.passer_before.map(PlayerId::side);
    // A goalie may stop an opponent's shot with its foot first.
    let own_save = passer == play.player && side_before == Some(side.other());
    // A kick in the very cycle of the save had not sent the ball anywhere yet.
    let unsent = notes.pass_time == court.world.clock.time
        && (play.kind() == play::Kind::Parry || side_before != Some(side));
    (!own_save && !unsent).then_some(passer)
}

fn forget_passes(court: &mut Court) {
    (court.notes.back_pass.passer, court.notes.back_pass.passer_before) = (None, None);
}

fn call_catch_fault(court: &mut Court, side: Side) {
    court.award(PlayMode::CatchFault(side), placing::outside_penalty_area(side, court.ball()));
}
