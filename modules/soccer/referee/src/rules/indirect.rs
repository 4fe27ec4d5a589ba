//! No goal counts from an indirect free kick, until a second player has had the ball in open play.

use fuss_soccer_model::{PlayMode, PlayerId};

use crate::court::Court;

#[derive(Clone, Copy, PartialEq)]
enum Ball {
    Direct,
    /// With the only one who has had it, if anyone has.
    Indirect(Option<PlayerId>),
}

pub fn allows_a_goal(court: &Court) -> bool {
    ball(court) == Ball::Direct
}

pub fn on_mode(court: &mut Court) {
    match court.mode() {
        PlayMode::PlayOn | PlayMode::DropBall => {}
        PlayMode::IndirectFreeKick(_) => note(court, Ball::Indirect(None)),
        _ => note(court, Ball::Direct),
    }
}

pub fn played(court: &mut Court, player: PlayerId) {
    match ball(court) {
        Ball::Direct => {}
        _ if court.ball_past_goal_line() => {}
        Ball::Indirect(Some(first)) if first != player && court.mode() == PlayMode::PlayOn => {
            note(court, Ball::Direct);
        }
        Ball::Indirect(_) => note(court, Ball::Indirect(Some(player))),
    }
}

fn ball(Court { notes, .. }: &Court) -> Ball {
    if notes.boundary.indirect {
        Ball::Indirect(notes.boundary.indirect_taker)
    } else {
        Ball::Direct
    }
}

fn note(Court { notes, .. }: &mut Court, ball: Ball) {
    (notes.boundary.indirect, notes.boundary.indirect_taker) = match ball {
        Ball::Direct => (false, None),
        Ball::Indirect(taker) => (true, taker),
    };
}
