//! What the built-in team does in a cycle.

mod blocking;
mod formation;
mod goalie;
mod keepaway;
mod marking;
mod off_ball;
mod on_ball;
mod repulsion;
mod set_play;
mod shoot_out;
mod support;

use std::f64::consts::PI;

use fuss_soccer_model::pitch::HALF_LENGTH;
use fuss_soccer_model::{PlayMode, Vec2};

pub use self::keepaway::keepaway;
pub use self::on_ball::{hold as hold_ball, play as play_ball};
use crate::action::Action;
use crate::mind::Layer::*;
use crate::mind::Mind;
use crate::perception::HALF_VIEW;
use crate::skills;

/// The middle of the goal that we attack.
pub const THEIR_GOAL: Vec2 = Vec2::new(HALF_LENGTH, 0.0);
/// The middle of the one that we defend.
pub const OUR_GOAL: Vec2 = Vec2::new(-HALF_LENGTH, 0.0);

/// What the built-in player would do, in any role and play mode.
pub fn decide(mind: &Mind) -> Action {
    let kick_off_spot = || {
        mind.because(Aim, "Line up for the kick-off");
        formation::kick_off_spot(mind)
    };
    match mind.mode {
        // Turns are noisy, so they would make the match depend on the length of the wait.
        PlayMode::BeforeKickOff => Action::Move(kick_off_spot()),
        PlayMode::Goal(_) if mind.mode_age < 5 => Action::Move(kick_off_spot()),
        PlayMode::Goal(_) => skills::turn_to(mind, Vec2::ZERO),
        mode if mode.is_shoot_out() => shoot_out::decide(mind),
        _ if mind.me.down > 0 => Action::Wait,
        _ if let Some(search) = find_ball(mind) => search,
        _ if mind.is_goalie() => goalie::decide(mind),
        _ => match mind.mode.restarter() {
            Some(side) if side == mind.id.side() => set_play::ours(mind),
            Some(_) => set_play::theirs(mind),
            None if mind.can_kick() && mind.touch_ban == 0 && !defers(mind) => play_ball(mind),
            None => off_ball::decide(mind),
        },
    }
}

/// Two who kick at once spoil each other's kicks, so the one further from the ball leaves it.
fn defers(mind: &Mind) -> bool {
    let is_nearer = |pos: Vec2| pos.distance(mind.ball.pos) < mind.ball_distance() - 0.05;
    mind.mates().any(|mate| mate.age == 0 && mate.down == 0 && is_nearer(mate.pos))
}

/// Turns the body, if the neck alone has not kept track of the ball.
fn find_ball(mind: &Mind) -> Option<Action> {
    if mind.ball.age <= 6 {
        return None;
    }
    mind.because(Aim, "Find the ball");
    mind.because(Choice, format_args!("I have not seen it for {} cycles", mind.ball.age));
    Some(match mind.ball.age {
        ..12 => skills::turn_to(mind, mind.ball.pos),
        _ => Action::Turn { moment: (2.0 * HALF_VIEW * mind.inertia()).min(PI) },
    })
}

/// Whether the ball is on its way into our goal.
fn is_shot(mind: &Mind) -> bool {
    let crossing = mind.ball_path().take(25).find(|(_, ball)| ball.x < -HALF_LENGTH);
    crossing.is_some_and(|(_, ball)| ball.y.abs() < mind.rules.goal_width / 2.0 + 1.5)
}
