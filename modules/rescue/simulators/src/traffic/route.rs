//! The points at which somebody steers on the way through a row of areas. As in the league, they
//! lie at the middle of each door, and only a plainly barred way is planned round rubble.

use std::collections::VecDeque;

use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::geometry::{self, Bounds, METRE, Segment, Vector};
use fuss_rescue_model::{Id, Move, Person};

use super::ground::Ground;
use super::patch::Patch;

/// A waypoint is done with when the body is this near.
const REACHED: f64 = METRE;
/// A waypoint that is nearer to a barrier calls for a detour.
const CRAMPED: f64 = 250.0;

pub struct Route<'a> {
    legs: Vec<&'a Place>,
    /// How many of them have had their waypoints laid.
    laid: usize,
    start: Vector,
    goal: Vector,
    ahead: VecDeque<Waypoint>,
}

#[derive(Clone, Copy)]
pub struct Waypoint {
    pub at: Vector,
    /// Crossing it is as good as reaching the point.
    door: Option<Segment>,
    /// Where to steer while the point is hidden.
    pub instead: Option<Vector>,
    /// The body slows down for it, and never is done with it.
    pub is_goal: bool,
}

impl Waypoint {
    fn plain(at: Vector) -> Self {
        Self { at, door: None, instead: None, is_goal: false }
    }

    pub fn is_passed_by(&self, stride: Segment) -> bool {
        let is_near = stride.to.distance_squared(self.at) < REACHED * REACHED;
        !self.is_goal && (is_near || self.door.is_some_and(|door| stride.meets(door).is_some()))
    }
}

impl<'a> Route<'a> {
    /// The order's point may lie anywhere, even outside its last area.
    pub fn new(atlas: &'a Atlas, person: &Person, order: &Move) -> Option<Self> {
        let legs = legs(atlas, person.area, &order.areas)?;
        let goal = match order.to {
            Some(_) if order.areas.is_empty() => return None,
            given => given.unwrap_or(legs.last()?.centre).vector(),
        };
        Some(Self { legs, laid: 0, start: person.at.vector(), goal, ahead: VecDeque::new() })
    }

    pub fn next(&mut self, ground: &mut Ground) -> Waypoint {
        if self.ahead.is_empty()
            && let Some(exit) = self.door(self.laid, self.laid + 1)
        {
            let place = self.legs[self.laid];
            let entry = self.laid.checked_sub(1).and_then(|before| self.door(before, self.laid));
            self.lay(place, ground, entry, exit);
            self.laid += 1;
        }
        self.ahead.pop_front().unwrap_or(Waypoint { is_goal: true, ..Waypoint::plain(self.goal) })
    }

    fn door(&self, from: usize, to: usize) -> Option<Segment> {
        self.legs.get(from)?.door_to(self.legs.get(to)?.id)
    }

    fn lay(&mut self, place: &Place, ground: &mut Ground, entry: Option<Segment>, exit: Segment) {
        let (centre, threshold) = (Some(place.centre.vector()), inside(place, exit));
        let through = |at| Waypoint { door: Some(exit), ..Waypoint::plain(at) };
        self.ahead.extend(entry.and_then(|door| inside(place, door)).map(Waypoint::plain));
        let door = entry.and(Some(exit));
        self.ahead.extend(threshold.map(|at| Waypoint {
            door,
            instead: centre,
            ..Waypoint::plain(at)
        }));
        self.ahead.push_back(Waypoint { instead: threshold.or(centre), ..through(exit.at(0.5)) });
        let start = entry.map_or(self.start, |door| door.at(0.5));
        if !is_open(ground.patch(place), self.ahead.make_contiguous())
            && let Some(turns) = ground.detour(place, start, exit.at(0.5))
        {
            self.ahead =
                [start].into_iter().chain(turns).chain([exit.at(0.5)]).map(through).collect();
        }
    }
}

/// Nothing, if the path jumps.
pub fn legs<'a>(atlas: &'a Atlas, start: Id, path: &[Id]) -> Option<Vec<&'a Place>> {
    let mut legs = vec![atlas.place(start)?];
    for &id in path {
        match legs.last()? {
            last if last.id == id => {}
            last if last.opens_to(id) => legs.push(atlas.place(id)?),
            _ => return None,
        }
    }
    Some(legs)
}

/// Half a metre from the middle of a door, or less in a narrow area.
fn inside(place: &Place, door: Segment) -> Option<Vector> {
    let across = door.span().try_normalize()?.perp();
    let depths = [500.0, 400.0, 300.0, 200.0, 100.0].into_iter().flat_map(|depth| [depth, -depth]);
    depths
        .map(|depth| door.at(0.5) + across * depth)
        .find(|&at| geometry::contains(&place.outline, at))
}

fn is_open(patch: &Patch, waypoints: &[Waypoint]) -> bool {
    let has_room = |&Waypoint { at, .. }: &Waypoint| {
        let mut near = patch.barriers_in(Bounds::at(at).grown(CRAMPED));
        near.all(|side| side.distance_to(at) >= CRAMPED) && !patch.is_covered(at)
    };
    let is_barred = |pair: &[Waypoint]| patch.bars(Segment { from: pair[0].at, to: pair[1].at });
    waypoints.iter().all(has_room) && !waypoints.windows(2).any(is_barred)
}
