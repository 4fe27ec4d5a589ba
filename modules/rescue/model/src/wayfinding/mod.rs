//! The shortest way for a round body through a row of areas, round their corners and blockades.

mod room;

use foldhash::HashMap;
use pathfinding::prelude::dijkstra_reach;

use self::room::Room;
use crate::atlas::{Atlas, Place};
use crate::geometry::{METRE, Segment};
use crate::{Blockade, Id, Point};

/// How far past a step's walk the way is planned, so that it leads into no dead end.
const FORESIGHT: f64 = 20.0 * METRE;
const MOST_LEGS: usize = 100;

/// It remembers what it has worked out of each area, for as long as the rubble there stays.
pub struct Wayfinder {
    radius: f64,
    rooms: HashMap<Id, Room>,
}

/// A point on a way, in its `leg`th area. A point on the edge between two is in the second.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Stop {
    pub leg: usize,
    pub at: Point,
}

pub struct Way {
    /// From the start on.
    pub stops: Vec<Stop>,
    /// Then it ends where it enters the last area that it can reach.
    pub is_blocked: bool,
}

/// Where somebody wants to go.
#[derive(Clone, Copy)]
pub struct Journey<'a> {
    pub start: Stop,
    /// Each is a neighbour of the one before.
    pub legs: &'a [&'a Place],
    /// In the last of them.
    pub goal: Point,
    /// The way is needed for this far.
    pub reach: f64,
}

impl Wayfinder {
    pub fn new(radius: f64) -> Self {
        Self { radius, rooms: HashMap::default() }
    }

    pub fn find<'a>(
        &mut self,
        atlas: &Atlas,
        rubble_on: &impl Fn(Id) -> &'a [Blockade],
        journey: Journey,
    ) -> Way {
        let Journey { start, legs, goal, .. } = journey;
        let (horizon, end) = (journey.horizon(), Stop { leg: legs.len() - 1, at: goal });
        let mut refreshed = start.leg;
        let successors = |&Stop { leg, at }: &Stop| {
            // Stops are reached leg after leg, and an area that is not reached costs nothing.
            if leg == refreshed {
                self.refresh(atlas, legs[leg], rubble_on);
                refreshed += 1;
            }
            let Some(room) = self.rooms.get_mut(&legs[leg].id) else { return Vec::new() };
            let exits = match legs.get(leg + 1) {
                Some(next) => room.gates_to(next.id).map(|at| Stop { leg: leg + 1, at }).collect(),
                None => vec![end],
            };
            let stops = room.onwards(legs[leg], Stop { leg, at }, at == start.at, exits);
            stops.into_iter().map(|stop| (stop, stop.at.distance(at) as u64)).collect()
        };
        let (mut parents, mut furthest, mut is_blocked) = (HashMap::default(), start, true);
        for reached in dijkstra_reach(&start, successors) {
            parents.insert(reached.node, reached.parent);
            is_blocked = reached.node != end && reached.node.leg < horizon;
            if !is_blocked || reached.node.leg > furthest.leg {
                furthest = reached.node;
            }
            if !is_blocked {
                break;
            }
        }
        let back = std::iter::successors(Some(furthest), |stop| *parents.get(stop)?);
        let mut stops: Vec<_> = back.collect();
        stops.reverse();
        Way { stops, is_blocked }
    }

    /// How far a body gets on a straight line in an area that `find` has just been through.
    pub fn advance(&self, area: Id, from: Point, to: Point) -> Point {
        self.rooms.get(&area).map_or(from, |room| room.advance(Segment::between(from, to)))
    }

    fn refresh<'a>(
        &mut self,
        atlas: &Atlas,
        place: &Place,
        rubble_on: &impl Fn(Id) -> &'a [Blockade],
    ) {
        if !self.rooms.get(&place.id).is_some_and(|room| room.is_current(rubble_on)) {
            self.rooms.insert(place.id, Room::new(atlas, place, self.radius, rubble_on));
        }
    }
}

impl Journey<'_> {
    /// The first leg that is surely out of reach.
    fn horizon(&self) -> usize {
        let at = self.start.at.vector();
        let is_far = |place: &&Place| {
            at.clamp(place.bounds.low, place.bounds.high).distance(at) > self.reach + FORESIGHT
        };
        let ahead = self.legs[self.start.leg..].iter().take(MOST_LEGS);
        self.start.leg + ahead.take_while(|place| !is_far(place)).count().max(1)
    }
}

/// For a way that minds only walls.
pub fn no_rubble(_road: Id) -> &'static [Blockade] {
    &[]
}
