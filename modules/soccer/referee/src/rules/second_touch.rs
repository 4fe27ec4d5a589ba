//! The taker of a set play may not run after the ball and play it again.

use fuss_soccer_model::events::FREE_KICK_FAULT;
use fuss_soccer_model::{PlayMode, PlayerId};

use crate::court::Court;
use crate::placing;

pub fn on_mode(court: &mut Court) {
    court.notes.set_play.taker.take_if(|_| court.world.mode != PlayMode::PlayOn);
}

pub fn watch(court: &mut Court, taker: PlayerId) {
    let notes = &mut court.notes.set_play;
    (notes.taker, notes.taker_dashes) = (Some(taker), court.world[taker].counts.dashes);
}

pub fn taker(court: &Court) -> Option<PlayerId> {
    court.notes.set_play.taker
}

/// Whether it is the taker, and has dashed since its kick.
pub fn dribbles(court: &Court, player: PlayerId) -> bool {
    taker(court) == Some(player)
        && court.world[player].counts.dashes != court.notes.set_play.taker_dashes
}

/// Once anyone else has had the ball, the taker is free.
pub fn played(court: &mut Court, player: PlayerId) {
    court.notes.set_play.taker.take_if(|taker| *taker != player || !court.server.free_kick_faults);
    if dribbles(court, player) {
        punish(court, player);
    }
}

pub fn punish(court: &mut Court, taker: PlayerId) {
    court.world[taker].events |= FREE_KICK_FAULT;
    let pos = placing::outside_penalty_area(taker.side(), court.ball());
    court.award(PlayMode::FreeKickFault(taker.side()), pos);
}
