//! The pause after a goal or an offence, and the restart that ends it.

use fuss_soccer_model::{PlayMode, Vec2};

use super::{kick_off, offside};
use crate::court::Court;
use crate::placing;

const AFTER_GOAL: u32 = 50;
const AFTER_OFFENCE: u32 = 30;
/// The offenders are sent from the ball in this many last cycles.
const CLEARING: u32 = 5;

pub fn on_mode(court: &mut Court) {
    court.notes.stopped_for = 0;
    court.world.catcher.take_if(|_| court.world.mode.offender().is_some());
}

pub fn review(court: &mut Court) {
    let mode = court.mode();
    if let PlayMode::Goal(scorer) = mode {
        court.notes.stopped_for += 1;
        if court.notes.stopped_for > AFTER_GOAL {
            court.award(PlayMode::KickOff(scorer.other()), Vec2::ZERO);
            kick_off::into_own_halves(court);
        }
    }
    let Some(offender) = mode.offender() else { return };
    court.notes.stopped_for += 1;
    if court.notes.stopped_for > AFTER_OFFENCE - CLEARING {
        placing::away_from_ball(court, Some(offender));
    }
    if mode == PlayMode::Offside(offender) {
        offside::send_back(court, offender);
    }
    if court.notes.stopped_for > AFTER_OFFENCE {
        let indirect = match mode {
            PlayMode::FoulCharge(_) | PlayMode::FoulPush(_) => court.ball_in_penalty_area(offender),
            _ => mode == PlayMode::BackPass(offender),
        };
        let restart = if indirect { PlayMode::IndirectFreeKick } else { PlayMode::FreeKick };
        court.set_mode(restart(offender.other()));
    }
}
