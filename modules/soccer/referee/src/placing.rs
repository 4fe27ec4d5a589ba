//! Where the ball is put for a restart, and where players are put to make room for it.

use fuss_soccer_model::pitch::{
    CENTRE_CIRCLE, GOAL_AREA_LENGTH, GOAL_AREA_WIDTH, HALF_LENGTH, HALF_WIDTH, MARGIN,
    PENALTY_AREA_LENGTH, PENALTY_AREA_WIDTH, PITCH, from_goal_line, goal_area, penalty_area,
};
use fuss_soccer_model::{EPSILON, PlayMode, Side, Vec2, World};

use crate::court::Court;

/// Players who are sent away may land on each other, and be pushed back in.
const ROUNDS: usize = 10;
/// How far outside a forbidden circle a player is put.
const CLEAR: f64 = 1e-5;

/// 1 in the bottom half of the pitch, and -1 in the top half or on the axis.
pub fn flank(pos: Vec2) -> f64 {
    if pos.y > 0.0 { 1.0 } else { -1.0 }
}

/// The point on the pitch or, if it is in this side's penalty area, that area's nearer corner.
pub fn outside_penalty_area(side: Side, pos: Vec2) -> Vec2 {
    let pos = PITCH.clamp(pos);
    let x = from_goal_line(side, PENALTY_AREA_LENGTH + EPSILON);
    let corner = Vec2::new(x, flank(pos) * (PENALTY_AREA_WIDTH / 2.0 + EPSILON));
    if penalty_area(side).contains(pos) { corner } else { pos }
}

/// The point on the pitch, brought forward out of this side's goal area.
pub fn outside_goal_area(side: Side, pos: Vec2) -> Vec2 {
    let pos = PITCH.clamp(pos);
    let x = from_goal_line(side, GOAL_AREA_LENGTH + EPSILON);
    if goal_area(side).contains(pos) { Vec2 { x, ..pos } } else { pos }
}

pub fn goal_kick_spot(side: Side, near: Vec2) -> Vec2 {
    Vec2::new(from_goal_line(side, GOAL_AREA_LENGTH), flank(near) * GOAL_AREA_WIDTH / 2.0)
}

/// Brings back those who have strayed far from the pitch.
pub fn within_margins(world: &mut World) {
    let grounds = PITCH.grown(MARGIN);
    for player in world.on_pitch_mut().filter(|player| !grounds.contains(player.pos)) {
        player.pos = grounds.onto_edge(player.pos);
    }
}

/// Sends one side's players, or all, the due distance from the ball.
pub fn away_from_ball(court: &mut Court, side: Option<Side>) {
    use PlayMode::*;
    let (mode, ball) = (court.mode(), court.ball());
    let distance = match mode {
        IllegalDefence(_) | BackPass(_) => GOAL_AREA_LENGTH,
        FoulCharge(side) | FoulPush(side) if court.ball_in_penalty_area(side) => GOAL_AREA_LENGTH,
        _ => CENTRE_CIRCLE,
    };
    let goal_line_will_do =
        matches!(mode, BackPass(_) | FoulCharge(_) | FoulPush(_) | IndirectFreeKick(_));
    let zone = Zone { ball, distance, goal_line_will_do };
    for _ in 0..ROUNDS {
        let mut moved = false;
        for player in
            court.world.on_pitch_mut().filter(|p| side.is_none_or(|side| side == p.side()))
        {
            if let Some(exit) = zone.exit(player.pos, player.size(court.settings)) {
                player.place(exit);
                moved = true;
            }
        }
        if !moved {
            break;
        }
        court.world.separate_bodies(court.settings);
    }
}

/// The circle around the ball that a player must leave.
struct Zone {
    ball: Vec2,
    distance: f64,
    /// At an indirect free kick, defenders may stand on their goal line however near it is.
    goal_line_will_do: bool,
}

impl Zone {
    /// Where a player goes, if it must.
    fn exit(&self, pos: Vec2, size: f64) -> Option<Vec2> {
        let (ball, radius) = (self.ball, self.distance + size);
        if pos.distance(ball) > radius || self.goal_line_will_do && pos.x.abs() >= HALF_LENGTH {
            return None;
        }
        let grounds = PITCH.grown(MARGIN);
        let limit = grounds.max;
        let opposite = |exit: Vec2| ball + (ball - exit);
        // How far along a wall the circle cuts it, and on which side of the ball.
        let slide = |to_wall: f64, lean: f64| {
            let along = (radius * radius - to_wall * to_wall).max(0.0).sqrt() + CLEAR;
            if lean < 0.0 { -along } else { along }
        };

        let mut exit = pos.onto_circle(ball, radius + CLEAR);
        let cornered =
            ball.x.abs() > limit.x - self.distance && ball.y.abs() > limit.y - self.distance;
        if cornered && exit.x.abs() > HALF_LENGTH && exit.y.abs() > HALF_WIDTH {
            exit = opposite(exit);
        }
        if self.goal_line_will_do && exit.x.abs() > HALF_LENGTH && exit.x != ball.x {
            let x = HALF_LENGTH.copysign(exit.x);
            exit = Vec2::new(x, ball.y + (exit.y - ball.y) * (x - ball.x) / (exit.x - ball.x));
        }
        if exit.x.abs() > limit.x {
            let y = ball.y + slide(limit.x - ball.x.abs(), exit.y - ball.y);
            exit = Vec2::new(limit.x.copysign(exit.x), y);
        }
        if exit.y.abs() > limit.y {
            let x = ball.x + slide(limit.y - ball.y.abs(), exit.x - ball.x);
            exit = Vec2::new(x, limit.y.copysign(exit.y));
        }
        Some(if grounds.contains(exit) { exit } else { opposite(exit) })
    }
}
