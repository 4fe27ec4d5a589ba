//! The pause after a goal or an offence, and the restart that ends it.

use fuss_soccer_model::{PlayMode, Side, Vec2};

use super::{kick_off, offside};
use crate::court::Court;
use crate::room;

const AFTER_GOAL: u32 = 50;
const AFTER_OFFENCE: u32 = 30;
/// The offenders are sent from the ball in this many last cycles.
const CLEARING: u32 = 5;

pub fn on_mode(court: &mut Court) {
    use PlayMode::*;
    // When a trainer calls one of these, rcssserver counts on from the last of its kind.
    let resumes = matches!(
        court.mode(),
        Goal(_) | Offside(_) | BackPass(Side::Right) | CatchFault(Side::Right)
    );
    if court.ball_placed || !resumes {
        *length(court) = 0;
    }
    court.world.catcher.take_if(|_| court.world.mode.offender().is_some());
}

pub fn review(court: &mut Court) {
    let mode = court.mode();
    if let PlayMode::Goal(scorer) = mode {
        *length(court) += 1;
        if *length(court) > AFTER_GOAL {
            court.award(PlayMode::KickOff(scorer.other()), Vec2::ZERO);
            kick_off::into_own_halves(court);
        }
    }
    // A trainer can call an offence whose rule is switched off, and must then end it too.
    let in_force = match mode {
        PlayMode::Offside(_) => court.server.use_offside,
        PlayMode::IllegalDefence(_) => court.server.illegal_defense_number != 0,
        _ => true,
    };
    let Some(offender) = mode.offender().filter(|_| in_force) else { return };
    *length(court) += 1;
    if *length(court) > AFTER_OFFENCE - CLEARING {
        room::make(court, Some(offender));
    }
    if mode == PlayMode::Offside(offender) {
        offside::send_back(court, offender);
    }
    if *length(court) > AFTER_OFFENCE {
        let indirect = match mode {
            PlayMode::FoulCharge(_) | PlayMode::FoulPush(_) => court.ball_in_penalty_area(offender),
            _ => mode == PlayMode::BackPass(offender),
        };
        let restart = if indirect { PlayMode::IndirectFreeKick } else { PlayMode::FreeKick };
        court.set_mode(restart(offender.other()));
    }
}

/// How many cycles the present stoppage has lasted.
fn length<'a>(court: &'a mut Court) -> &'a mut u32 {
    let lengths = &mut court.notes.stopped_for;
    match court.world.mode {
        PlayMode::Goal(_) => &mut lengths.goal,
        PlayMode::Offside(_) => &mut lengths.offside,
        PlayMode::BackPass(_) => &mut lengths.back_pass,
        PlayMode::CatchFault(_) => &mut lengths.catch_fault,
        _ => &mut lengths.other,
    }
}
