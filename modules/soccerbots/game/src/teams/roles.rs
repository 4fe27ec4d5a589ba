//! The roles of the paper's base team, FemmeBotsHeteroG.

use glam::DVec2;

use super::view::{OUR_GOAL, THEIR_GOAL, View};
use crate::model::*;

/// How near to the centre spot the ball must come for the centre to go for it.
const CENTRE_ZONE: f64 = 0.5;
const WAITING_ASIDE: f64 = 0.3;

/// A goalkeeper, a defender, two attackers and a centre.
pub fn fixed(view: &View) -> Order {
    match view.index {
        0 => view.keep_goal(),
        1 => defender(view),
        2 | 3 => attacker(view, view.index == 2),
        _ => centre(view),
    }
}

pub fn centre(view: &View) -> Order {
    if view.ball.length() < CENTRE_ZONE || view.is_nearest_to(view.ball) {
        view.strike(THEIR_GOAL)
    } else {
        view.go_to(DVec2::new(-0.12, 0.0))
    }
}

pub fn attacker(view: &View, is_north: bool) -> Order {
    let aside = if is_north { WAITING_ASIDE } else { -WAITING_ASIDE };
    match view.ball.x {
        // Each aims at its own half of the goal.
        0.0.. => view.strike(THEIR_GOAL + DVec2::Y * aside / 2.5),
        _ => view.go_to(DVec2::new(-0.05, aside)),
    }
}

pub fn defender(view: &View) -> Order {
    let is_cornered = view.ball.x < OUR_GOAL.x + 0.2 && view.ball.y.abs() > GOAL_WIDTH / 2.0;
    if is_cornered {
        // Behind the goalkeeper, so that it cannot be pushed off the post.
        view.go_to(
            OUR_GOAL
                + DVec2::new(
                    ROBOT_RADIUS,
                    (GOAL_WIDTH / 2.0 - 2.0 * ROBOT_RADIUS).copysign(view.ball.y),
                ),
        )
    } else if view.is_nearest_to(view.ball) && view.ball.x < 0.0 {
        Order {
            kick: view.heading.x > 0.3 && view.is_clear(view.ball + view.heading),
            ..view.push(THEIR_GOAL)
        }
    } else if view.opponents.iter().any(|it| it.x < CORNER.x / 3.0) {
        view.go_to(view.screening((view.ball.distance(OUR_GOAL) / 2.0).max(4.0 * ROBOT_RADIUS)))
    } else {
        view.go_to(OUR_GOAL + DVec2::X * 5.0 * ROBOT_RADIUS)
    }
}
