//! The paper's six other opponents, from its descriptions in section 3.2.

use glam::DVec2;

use super::view::{OUR_GOAL, THEIR_GOAL, View, steer};
use crate::model::*;

/// The nearest to our goal keeps it, the nearest to the ball plays it, and the rest scatter
/// an opponent each.
pub fn dave(view: &View) -> Order {
    let (goalie, offender) = (view.nearest_to(OUR_GOAL), view.nearest_to(view.ball));
    if view.index == goalie {
        return view.keep_goal();
    } else if view.index == offender {
        return view.strike(THEIR_GOAL);
    }
    let mut free = Vec::from(view.opponents);
    free.sort_by(|a, b| b.distance_squared(view.ball).total_cmp(&a.distance_squared(view.ball)));
    free.pop();
    let mut target = view.me;
    for index in (0..=view.index).filter(|&it| it != goalie && it != offender) {
        target =
            View { me: view.team[index], ..*view }.nearest(free.iter().copied()).unwrap_or(target);
        free.retain(|&it| it != target);
    }
    view.go_to(target + (view.ball - target).clamp_length_max(ROBOT_RADIUS))
}

/// All follow one field of forces, but for the nearest to the ball and one who keeps goal.
pub fn aik(view: &View) -> Order {
    if view.is_nearest_to(view.ball) {
        let targets = [0.0, 0.18, -0.18].map(|y| THEIR_GOAL + DVec2::Y * y);
        return view
            .strike(targets.into_iter().find(|&it| view.is_clear(it)).unwrap_or(THEIR_GOAL));
    } else if view.is_nearest_to(OUR_GOAL) {
        return view.go_to(view.screening(0.2));
    }
    let walls = [
        view.me.with_y(CORNER.y.copysign(view.me.y)),
        view.me.with_x(CORNER.x.copysign(view.me.x)),
    ];
    let posts = [1.0, -1.0].map(|side| THEIR_GOAL + DVec2::new(-0.35, side * 0.35));
    let shunned: DVec2 = view
        .mates()
        .map(|it| view.shun(it, 0.7) * 3.0)
        .chain(walls.map(|it| view.shun(it, 0.25) * 2.0))
        .sum();
    let post = view.nearest(posts.into_iter()).map_or(DVec2::ZERO, |it| view.towards(it));
    steer(shunned + post + view.towards(THEIR_GOAL) * 0.3)
}

/// All follow the same tree of questions.
pub fn brian(view: &View) -> Order {
    let opponent = view.nearest(view.opponents.into_iter()).unwrap_or(view.me);
    let has_ball = view.me.distance(view.ball) < ROBOT_RADIUS + 2.0 * BALL_RADIUS;
    if has_ball && view.is_clear(THEIR_GOAL) {
        view.strike(THEIR_GOAL)
    } else if has_ball && view.me.distance(OUR_GOAL) < GOAL_WIDTH {
        Order { kick: view.heading.x > 0.0, ..view.go_to(view.ball) }
    } else if has_ball {
        view.push(DVec2::new(view.ball.x + 0.5, 0.0))
    } else if view.is_nearest_to(view.ball) {
        view.push(THEIR_GOAL)
    } else if view.is_nearest_to(OUR_GOAL) {
        view.go_to(view.screening(2.0 * ROBOT_RADIUS))
    } else if view.me.distance(opponent) < 0.4 && view.is_nearest_to(opponent) {
        view.go_to(opponent.move_towards(OUR_GOAL, 2.0 * ROBOT_RADIUS))
    } else {
        steer(view.shun(opponent, 0.8) * 3.0)
    }
}

/// Three stand in a line between the ball and the goal, and two wait for it upfield.
pub fn cd(view: &View) -> Order {
    match view.index {
        _ if view.is_nearest_to(view.ball) => view.strike(THEIR_GOAL),
        index @ 0..3 => {
            view.go_to(view.screening([ROBOT_RADIUS, 2.0 * GOAL_WIDTH, 3.0 * GOAL_WIDTH][index]))
        }
        index => {
            let front = if view.ball.x > 0.0 { THEIR_GOAL.x - 0.4 } else { 0.0 };
            view.go_to(if index == 3 {
                DVec2::new(front, 0.1)
            } else {
                DVec2::new(front - 0.25, -0.1)
            })
        }
    }
}

/// A goalie and four forwards, each steered by a weighted sum of schemas.
pub fn schema(view: &View) -> Order {
    let spread: DVec2 = view.mates().map(|it| view.shun(it, 0.3)).sum();
    let to_ball = view.towards(view.ball);
    let way = if view.me.x > view.ball.x {
        let swirl = to_ball.perp() * to_ball.perp_dot(view.towards(OUR_GOAL)).signum();
        swirl * 0.6 + view.towards(view.ball.midpoint(OUR_GOAL)) + spread
    } else if view.index == 0 {
        view.towards(OUR_GOAL) + to_ball * 0.9
    } else {
        DVec2::from(view.push(THEIR_GOAL).way) + spread * 0.8
    };
    Order { kick: view.heading.dot(view.towards(THEIR_GOAL)) > 0.9, ..steer(way * 3.0) }
}

/// A goalie who comes out, two wings who herd the ball to the middle, and two backs.
pub fn matti(view: &View) -> Order {
    let behind = |back: f64, aside: f64| view.ball + DVec2::new(-back, aside);
    match view.index {
        _ if view.is_nearest_to(view.ball) => {
            let has_shot = view.ball.distance(THEIR_GOAL) < 1.0 && view.is_clear(THEIR_GOAL);
            if has_shot { view.strike(THEIR_GOAL) } else { view.push(THEIR_GOAL) }
        }
        0 => view.go_to(view.screening((0.25 * view.ball.distance(OUR_GOAL)).min(0.4))),
        2 => view.go_to(behind(0.15, 0.25)),
        3 => view.go_to(behind(0.15, -0.25)),
        _ => {
            let mate = view.nearest(view.mates()).map_or(DVec2::ZERO, |it| view.shun(it, 0.35));
            steer((behind(0.55, 0.0) - view.me) * 8.0 + mate * 3.0)
        }
    }
}
