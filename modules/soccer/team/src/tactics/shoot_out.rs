//! The penalty shoot-out. The map is turned so that we shoot at positive x, and defend at negative.

use fuss_soccer_model::pitch::{CENTRE_CIRCLE, HALF_LENGTH};
use fuss_soccer_model::{PlayMode, PlayerId, Vec2};

use super::{OUR_GOAL, THEIR_GOAL, find_ball, goalie, on_ball};
use crate::action::Action;
use crate::perception::World;
use crate::skills::{self, FULL_POWER};

/// Where the rules want the goalie of the side that shoots.
const IDLE_GOALIE: Vec2 = Vec2::new(HALF_LENGTH, 25.0);

pub fn decide(world: &World) -> Action {
    let (side, is_set_up) = match world.mode {
        PlayMode::PenaltySetup(side) => (side, false),
        PlayMode::PenaltyReady(side) | PlayMode::PenaltyTaken(side) => (side, true),
        _ => return Action::Wait,
    };
    let is_ours = side == world.id.side();
    let is_taken = matches!(world.mode, PlayMode::PenaltyTaken(_));
    match (is_ours, world.is_goalie()) {
        (true, true) => stand_at(world, IDLE_GOALIE),
        (false, true) if is_taken => find_ball(world).unwrap_or_else(|| goalie::decide(world)),
        (false, true) => stand_at(world, OUR_GOAL + Vec2::new(1.0, 0.0)),
        // Not by number, since the referee puts someone else there if the taker was sent off.
        (true, false) if is_set_up && world.me.pos.length() > CENTRE_CIRCLE - 0.5 => {
            find_ball(world).unwrap_or_else(|| attack(world))
        }
        (true, false) if !is_set_up && is_our_turn(world) => {
            stand_at(world, Vec2::new(HALF_LENGTH - world.rules.pen_dist_x - 0.7, 0.0))
        }
        _ => {
            let (row, column) = (world.id.side().forward(), f64::from(world.id.number()) - 6.5);
            stand_at(world, Vec2::new(1.2 * column, 3.0 * row))
        }
    }
}

/// From number 11 down.
fn is_our_turn(world: &World) -> bool {
    let last = u32::from(PlayerId::PER_SIDE);
    world.id.number() == last - world.our_penalties.saturating_sub(1) % (last - 1)
}

fn attack(world: &World) -> Action {
    let may_dribble = world.rules.pen_allow_mult_kicks;
    if !may_dribble && matches!(world.mode, PlayMode::PenaltyTaken(_)) {
        Action::Wait
    } else if !world.can_kick() {
        skills::intercept(world, world.kick_range())
    } else if may_dribble {
        on_ball::play(world)
    } else {
        let corner = THEIR_GOAL + Vec2::new(0.0, 0.35 * world.rules.goal_width);
        skills::kick(world, (corner - world.ball.pos).with_length(world.rules.ball_speed_max))
    }
}

fn stand_at(world: &World, spot: Vec2) -> Action {
    match world.me.pos.distance(spot) {
        2.0.. => skills::run_to(world, spot, 1.0, FULL_POWER),
        0.4.. => skills::step_to(world, spot, 2),
        _ => skills::turn_to(world, THEIR_GOAL),
    }
}
