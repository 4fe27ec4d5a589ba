//! The game as one robot sees it, attacking towards positive x, and the moves that all teams share.

use glam::DVec2;

use crate::model::*;

pub const THEIR_GOAL: DVec2 = DVec2::new(CORNER.x, 0.0);
pub const OUR_GOAL: DVec2 = DVec2::new(-CORNER.x, 0.0);

#[derive(Clone, Copy)]
pub struct View {
    /// Ours, among `team`.
    pub index: usize,
    pub me: DVec2,
    pub heading: DVec2,
    pub ball: DVec2,
    pub team: [DVec2; PER_SIDE],
    pub opponents: [DVec2; PER_SIDE],
}

impl View {
    pub fn mates(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.team.into_iter().enumerate().filter(|it| it.0 != self.index).map(|it| it.1)
    }

    /// The index of the one of us who is nearest to a point.
    pub fn nearest_to(&self, point: DVec2) -> usize {
        let distance = |index: &usize| self.team[*index].distance_squared(point);
        (0..PER_SIDE).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    pub fn is_nearest_to(&self, point: DVec2) -> bool {
        self.nearest_to(point) == self.index
    }

    /// Whether no opponent stands in the ball's way to a point.
    pub fn is_clear(&self, target: DVec2) -> bool {
        let way = (target - self.ball).normalize_or_zero();
        let offsets = self.opponents.map(|it| it - self.ball);
        offsets.iter().all(|it| it.dot(way) < 0.0 || it.perp_dot(way).abs() > TOUCH)
    }

    /// Slows down on arriving.
    pub fn go_to(&self, target: DVec2) -> Order {
        steer((target - self.me) / 0.03)
    }

    /// Gets round the ball without knocking it back, and pushes it towards a target.
    pub fn push(&self, target: DVec2) -> Order {
        let (way, offset) = ((target - self.ball).normalize_or(DVec2::X), self.me - self.ball);
        let (behind, aside) = (-offset.dot(way), way.perp_dot(offset));
        let goal = if behind > 0.0 && aside.abs() < 0.02 + 0.25 * behind {
            self.ball - way * 0.02
        } else if behind > 0.7 * TOUCH {
            self.ball - way * (TOUCH + 0.03)
        } else {
            self.ball + way.perp() * (TOUCH + 0.035).copysign(aside)
                - way * (behind.max(-0.05) + 0.07)
        };
        steer((goal - self.me).normalize_or_zero())
    }

    /// The same, with a kick once it faces that way.
    pub fn strike(&self, target: DVec2) -> Order {
        let kick = self.heading.dot((target - self.ball).normalize_or_zero()) > 0.95;
        Order { kick, ..self.push(target) }
    }

    /// Follows the ball from post to post, flush against the goal, and kicks away what it can.
    pub fn keep_goal(&self) -> Order {
        let post = GOAL_WIDTH / 2.0;
        let spot = DVec2::new(OUR_GOAL.x + ROBOT_RADIUS, self.ball.y.max(-post).min(post));
        let punts =
            self.me.distance(self.ball) < 2.0 * TOUCH && self.ball.x > self.me.x + BALL_RADIUS;
        Order { kick: self.heading.x > 0.0, ..self.go_to(if punts { self.ball } else { spot }) }
    }

    /// The point so far out from our goal, towards the ball.
    pub fn screening(&self, distance: f64) -> DVec2 {
        OUR_GOAL.move_towards(self.ball, distance)
    }

    pub fn nearest(&self, robots: impl Iterator<Item = DVec2>) -> Option<DVec2> {
        robots.min_by(|a, b| a.distance_squared(self.me).total_cmp(&b.distance_squared(self.me)))
    }

    /// Away from a point, from 1 on top of it down to nothing at `range`.
    pub fn shun(&self, point: DVec2, range: f64) -> DVec2 {
        (self.me - point).normalize_or_zero() * (1.0 - self.me.distance(point) / range).max(0.0)
    }

    pub fn towards(&self, point: DVec2) -> DVec2 {
        (point - self.me).normalize_or_zero()
    }
}

pub fn steer(way: DVec2) -> Order {
    Order { way: way.into(), kick: false }
}
