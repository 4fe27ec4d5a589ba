//! Handling the ball: only in the goalie's own penalty area, and not from a teammate's pass.

use fuss_soccer_model::events::BACK_PASS;
use fuss_soccer_model::play::Kind;
use fuss_soccer_model::{Play, PlayMode, PlayerId, Side};

use super::back_pass;
use crate::court::Court;
use crate::placing;

enum Save {
    OutsideTheArea,
    OfPassBy(PlayerId),
    Held,
    Parried,
}

/// A catch or a parry.
pub fn handled(court: &mut Court, play: &Play) {
    let (side, ball) = (play.player.side(), court.ball());
    match classify(court, play) {
        Save::OutsideTheArea => punish_handball(court, side),
        Save::OfPassBy(passer) => {
            court.world[passer].events |= BACK_PASS;
            court.award(PlayMode::BackPass(side), placing::outside_goal_area(side, ball));
        }
        Save::Held => {
            court.award_free_kick(side, ball);
            court.world.catcher = Some(play.player);
        }
        Save::Parried => back_pass::forget(court),
    }
}

/// A goalie may not carry the ball out of its area either.
pub fn review(court: &mut Court) {
    let holder = court.world.catcher.map(PlayerId::side).filter(|_| !court.mode().stops_clock());
    if let Some(side) = holder.filter(|&side| !court.ball_in_penalty_area(side)) {
        punish_handball(court, side);
    }
}

fn classify(court: &Court, play: &Play) -> Save {
    match (back_pass::passer(court, play), play.kind()) {
        _ if !court.ball_in_penalty_area(play.player.side()) => Save::OutsideTheArea,
        (Some(passer), _) => Save::OfPassBy(passer),
        (None, Kind::Catch) => Save::Held,
        (None, _) => Save::Parried,
    }
}

fn punish_handball(court: &mut Court, side: Side) {
    court.award(PlayMode::CatchFault(side), placing::outside_penalty_area(side, court.ball()));
}
