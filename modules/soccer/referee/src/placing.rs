//! Where the ball is put for a restart.

use fuss_soccer_model::pitch::{
    GOAL_AREA_LENGTH, GOAL_AREA_WIDTH, MARGIN, PENALTY_AREA_LENGTH, PENALTY_AREA_WIDTH, PITCH,
    from_goal_line, goal_area, penalty_area,
};
use fuss_soccer_model::{EPSILON, Side, Vec2, World};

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
