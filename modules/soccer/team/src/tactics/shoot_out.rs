//! The penalty shoot-out. The map is turned so that we shoot at positive x, and defend at negative.

use fuss_soccer_model::pitch::{CENTRE_CIRCLE, HALF_LENGTH};
use fuss_soccer_model::{PlayMode, PlayerId, Vec2};

use super::{OUR_GOAL, THEIR_GOAL, find_ball, goalie, on_ball};
use crate::action::Action;
use crate::mind::Layer::*;
use crate::mind::Mind;
use crate::skills::{self, FULL_POWER};

/// Where the rules want the goalie of the side that shoots.
const IDLE_GOALIE: Vec2 = Vec2::new(HALF_LENGTH, 25.0);

pub fn decide(mind: &Mind) -> Action {
    let (side, is_set_up) = match mind.mode {
        PlayMode::PenaltySetup(side) => (side, false),
        PlayMode::PenaltyReady(side) | PlayMode::PenaltyTaken(side) => (side, true),
        _ => return Action::Wait,
    };
    let is_ours = side == mind.id.side();
    let is_taken = matches!(mind.mode, PlayMode::PenaltyTaken(_));
    match (is_ours, mind.is_goalie()) {
        (true, true) => stand_at(mind, IDLE_GOALIE),
        (false, true) if is_taken => find_ball(mind).unwrap_or_else(|| goalie::decide(mind)),
        (false, true) => stand_at(mind, OUR_GOAL + Vec2::new(1.0, 0.0)),
        // Not by number, since the referee puts someone else there if the taker was sent off.
        (true, false) if is_set_up && mind.me.pos.length() > CENTRE_CIRCLE - 0.5 => {
            find_ball(mind).unwrap_or_else(|| attack(mind))
        }
        (true, false) if !is_set_up && is_our_turn(mind) => {
            stand_at(mind, Vec2::new(HALF_LENGTH - mind.rules.pen_dist_x - 0.7, 0.0))
        }
        _ => {
            let (row, column) = (mind.id.side().forward(), f64::from(mind.id.number()) - 6.5);
            stand_at(mind, Vec2::new(1.2 * column, 3.0 * row))
        }
    }
}

/// From number 11 down.
fn is_our_turn(mind: &Mind) -> bool {
    let last = u32::from(PlayerId::PER_SIDE);
    mind.id.number() == last - mind.our_penalties.saturating_sub(1) % (last - 1)
}

fn attack(mind: &Mind) -> Action {
    let may_dribble = mind.rules.pen_allow_mult_kicks;
    if !may_dribble && matches!(mind.mode, PlayMode::PenaltyTaken(_)) {
        Action::Wait
    } else if !mind.can_kick() {
        skills::intercept(mind)
    } else if may_dribble {
        on_ball::play(mind)
    } else {
        let corner = THEIR_GOAL + Vec2::new(0.0, 0.35 * mind.rules.goal_width);
        skills::push(mind, (corner - mind.ball.pos).with_length(mind.rules.ball_speed_max))
    }
}

fn stand_at(mind: &Mind, spot: Vec2) -> Action {
    mind.because(Aim, format_args!("Stand at {} for the penalty", mind.spot(spot)));
    match mind.me.pos.distance(spot) {
        2.0.. => skills::run_to(mind, spot, 1.0, FULL_POWER),
        0.4.. => skills::step_to(mind, spot, 2),
        _ => skills::turn_to(mind, THEIR_GOAL),
    }
}
