//! Making room around the ball.

use fuss_soccer_model::pitch::{
    CENTRE_CIRCLE, GOAL_AREA_LENGTH, HALF_LENGTH, HALF_WIDTH, MARGIN, PITCH,
};
use fuss_soccer_model::{PlayMode, Side, Vec2};

use crate::court::Court;

/// Players who are sent away may land on each other, and be pushed back in.
const ROUNDS: usize = 10;
/// How far outside the circle a player is put.
const CLEAR: f64 = 1e-5;

/// Sends one side's players, or all, the due distance from the ball.
pub fn make(court: &mut Court, side: Option<Side>) {
    let room = Room::due(court);
    for _ in 0..ROUNDS {
        let bound = court.world.on_pitch().filter(|it| side.is_none_or(|side| side == it.side()));
        let exits = Vec::from_iter(
            bound.filter_map(|it| Some((it.id, room.exit(it.pos, it.size(court.settings))?))),
        );
        if exits.is_empty() {
            return;
        }
        exits.into_iter().for_each(|(id, exit)| court.world[id].place(exit));
        court.world.separate_bodies(court.settings);
    }
}

/// The circle that must be left.
#[derive(Clone, Copy)]
struct Room {
    ball: Vec2,
    distance: f64,
    /// At an indirect free kick, defenders may stand on their goal line however near it is.
    goal_line_will_do: bool,
}

impl Room {
    fn due(court: &Court) -> Self {
        use PlayMode::*;
        let (distance, goal_line_will_do) = match court.mode() {
            BackPass(_) => (GOAL_AREA_LENGTH, true),
            FoulCharge(side) | FoulPush(side) if court.ball_in_penalty_area(side) => {
                (GOAL_AREA_LENGTH, true)
            }
            FoulCharge(_) | FoulPush(_) | IndirectFreeKick(_) => (CENTRE_CIRCLE, true),
            IllegalDefence(_) => (GOAL_AREA_LENGTH, false),
            _ => (CENTRE_CIRCLE, false),
        };
        Self { ball: court.ball(), distance, goal_line_will_do }
    }

    /// Where a player goes, if it must: straight out, unless that would take it off the grounds.
    fn exit(self, pos: Vec2, size: f64) -> Option<Vec2> {
        let radius = self.distance + size;
        if pos.distance(self.ball) > radius || self.goal_line_will_do && pos.x.abs() >= HALF_LENGTH
        {
            return None;
        }
        let exit = self.no_further_than_goal_line(
            self.out_of_corner(pos.onto_circle(self.ball, radius + CLEAR)),
        );
        let (grounds, swap) = (PITCH.grown(MARGIN), |it: Vec2| Vec2::new(it.y, it.x));
        let exit = along_wall(exit, self.ball, radius, grounds.max.x);
        let exit = swap(along_wall(swap(exit), swap(self.ball), radius, grounds.max.y));
        Some(if grounds.contains(exit) { exit } else { self.across_from(exit) })
    }

    fn out_of_corner(self, exit: Vec2) -> Vec2 {
        let is_past = |it: Vec2, corner: Vec2| it.x.abs() > corner.x && it.y.abs() > corner.y;
        let tight_from = PITCH.grown(MARGIN).max - Vec2::new(self.distance, self.distance);
        let is_cornered =
            is_past(self.ball, tight_from) && is_past(exit, Vec2::new(HALF_LENGTH, HALF_WIDTH));
        if is_cornered { self.across_from(exit) } else { exit }
    }

    fn no_further_than_goal_line(self, exit: Vec2) -> Vec2 {
        let (way, x) = (exit - self.ball, HALF_LENGTH.copysign(exit.x));
        let stops_short = self.goal_line_will_do && exit.x.abs() > HALF_LENGTH && way.x != 0.0;
        if stops_short {
            Vec2::new(x, self.ball.y + way.y * (x - self.ball.x) / way.x)
        } else {
            exit
        }
    }

    fn across_from(self, exit: Vec2) -> Vec2 {
        self.ball + (self.ball - exit)
    }
}

/// A point beyond the wall at either `x` goes to where the circle meets that wall, on its own side.
fn along_wall(point: Vec2, centre: Vec2, radius: f64, x: f64) -> Vec2 {
    if point.x.abs() <= x {
        return point;
    }
    let gap = x - centre.x.abs();
    let half_chord = (radius * radius - gap * gap).max(0.0).sqrt() + CLEAR;
    Vec2::new(
        x.copysign(point.x),
        centre.y + if point.y < centre.y { -half_chord } else { half_chord },
    )
}
