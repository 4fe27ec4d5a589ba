//! The map, indexed. It follows from a block that never changes, so a module may keep one between
//! phases and still lose nothing in a restart.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::area::Kind;
use crate::geometry::{self, Bounds, Segment};
use crate::index::Index;
use crate::{Area, Id, Map, Point};

pub struct Atlas {
    /// In the map's order.
    pub places: Vec<Place>,
    indices: HashMap<Id, usize>,
    tree: Index<usize>,
}

pub struct Place {
    pub id: Id,
    /// In the map's order.
    pub index: usize,
    pub kind: Kind,
    pub outline: Vec<Point>,
    /// One for each side.
    beyond: Vec<Option<Id>>,
    neighbours: Vec<usize>,
    /// It is inside.
    pub centre: Point,
    pub bounds: Bounds,
}

impl Atlas {
    pub fn new(map: &Map) -> Self {
        let indices: HashMap<_, _> = map.areas.iter().map(|area| area.id).zip(0..).collect();
        let places: Vec<_> =
            map.areas.iter().zip(0..).map(|(it, index)| Place::new(it, index, &indices)).collect();
        Self {
            indices,
            tree: Index::new(places.iter().map(|place| (place.bounds, place.index))),
            places,
        }
    }

    pub fn place(&self, id: Id) -> Option<&Place> {
        self.indices.get(&id).map(|&index| &self.places[index])
    }

    /// Those whose bounds touch these, by id.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &Place> {
        self.tree.touching(bounds).into_iter().map(|index| &self.places[index])
    }

    pub fn neighbours(&self, place: &Place) -> impl Iterator<Item = &Place> {
        place.neighbours.iter().map(|&index| &self.places[index])
    }

    /// For each place, the next on its way to the goal that is the fewest places away.
    /// A goal leads to itself.
    pub fn signposts(&self, is_goal: impl Fn(&Place) -> bool) -> Vec<Option<usize>> {
        let mut next = vec![None; self.places.len()];
        let goals = self.places.iter().filter(|place| is_goal(place));
        let mut frontier: BinaryHeap<_> =
            goals.map(|goal| Reverse((0, goal.index, goal.index))).collect();
        while let Some(Reverse((so_far, index, towards))) = frontier.pop() {
            if next[index].is_none() {
                next[index] = Some(towards);
                let here = &self.places[index];
                let entry = |from: &Place| Reverse((so_far + 1, from.index, index));
                frontier.extend(self.neighbours(here).map(entry));
            }
        }
        next
    }

    /// The places that signposts lead through, after `start`.
    pub fn follow(&self, posts: &[Option<usize>], start: &Place) -> impl Iterator<Item = &Place> {
        let onwards = |&index: &usize| posts[index].filter(|&next| next != index);
        std::iter::successors(Some(start.index), onwards).skip(1).map(|index| &self.places[index])
    }
}

impl Place {
    fn new(area: &Area, index: usize, indices: &HashMap<Id, usize>) -> Self {
        let outline = area.outline();
        Self {
            id: area.id,
            index,
            kind: area.kind(),
            beyond: area.edges.iter().map(|edge| edge.neighbour).collect(),
            neighbours: area
                .edges
                .iter()
                .filter_map(|it| indices.get(&it.neighbour?).copied())
                .collect(),
            centre: geometry::interior(&outline),
            bounds: Bounds::of(&outline),
            outline,
        }
    }

    /// Each with the neighbour beyond it.
    pub fn sides(&self) -> impl Iterator<Item = (Segment, Option<Id>)> {
        geometry::sides(&self.outline).zip(self.beyond.iter().copied())
    }

    pub fn walls(&self) -> impl Iterator<Item = Segment> {
        self.sides().filter_map(|(side, beyond)| beyond.is_none().then_some(side))
    }

    /// By their index, and once for each side.
    pub fn neighbours(&self) -> &[usize] {
        &self.neighbours
    }

    /// The first side that it shares with the neighbour.
    pub fn door_to(&self, neighbour: Id) -> Option<Segment> {
        self.sides().find(|side| side.1 == Some(neighbour)).map(|(side, _)| side)
    }

    pub fn opens_to(&self, neighbour: Id) -> bool {
        self.beyond.contains(&Some(neighbour))
    }
}
