//! One area as a body of some radius finds it: the points at which a shortest way can turn or
//! leave, and which straight lines are free.

use foldhash::HashMap;

use super::Stop;
use crate::atlas::{Atlas, Place};
use crate::geometry::{self, Bounds, SLACK, Segment, Vector};
use crate::{Blockade, Id, Point};

/// Kept from a wall's corner. It is less than a body's radius, since maps have narrow doors.
const WALL_MARGIN: f64 = 100.0;
/// Between the points at which a half-blocked opening is tried.
const PROBE: f64 = 250.0;
const MOST_PROBES: f64 = 400.0;

pub struct Room {
    radius: f64,
    /// All that is within a radius of the area.
    surroundings: Bounds,
    roads_around: Vec<Id>,
    blockades: Vec<(Bounds, Vec<Point>)>,
    is_convex: bool,
    corners: Vec<Point>,
    /// Points on its openings, each with the area beyond.
    gates: Vec<(Id, Point)>,
    known_lines: HashMap<(Point, Point), bool>,
}

impl Room {
    pub fn new<'a>(
        atlas: &Atlas,
        place: &Place,
        radius: f64,
        rubble_on: &impl Fn(Id) -> &'a [Blockade],
    ) -> Self {
        let surroundings = place.bounds.grown(radius);
        let roads = atlas.near(surroundings).filter(|other| !other.kind.is_building());
        let mut room = Self {
            radius,
            surroundings,
            roads_around: roads.map(|road| road.id).collect(),
            blockades: Vec::new(),
            is_convex: true,
            corners: Vec::new(),
            gates: Vec::new(),
            known_lines: HashMap::default(),
        };
        let owned = |outline: &[Point]| (Bounds::of(outline), outline.to_vec());
        room.blockades = room.rubble(rubble_on).map(owned).collect();
        let nooks = ways_round(&place.outline, -WALL_MARGIN);
        room.is_convex = nooks.is_empty();
        let has_room =
            |&corner: &Vector| place.walls().all(|wall| wall.distance_to(corner) >= radius);
        let round_rubble =
            room.blockades.iter().flat_map(|(_, outline)| ways_round(outline, radius + SLACK));
        let inside = |corner: &Vector| geometry::contains(&place.outline, *corner);
        let corners =
            round_rubble.filter(inside).filter(has_room).chain(nooks.into_iter().filter(inside));
        room.corners = corners.filter(|&at| room.is_free(at)).map(Point::nearest).collect();
        for (side, beyond) in place.sides().filter_map(|(side, beyond)| Some((side, beyond?))) {
            room.gates.extend(room.gates_in(side).into_iter().map(|at| (beyond, at)));
        }
        room
    }

    pub fn is_current<'a>(&self, rubble_on: &impl Fn(Id) -> &'a [Blockade]) -> bool {
        self.rubble(rubble_on).eq(self.blockades.iter().map(|(_, outline)| &outline[..]))
    }

    pub fn gates_to(&self, neighbour: Id) -> impl Iterator<Item = Point> {
        self.gates.iter().filter(move |(beyond, _)| *beyond == neighbour).map(|&(_, at)| at)
    }

    /// The exits that can be walked to, and corners too unless that is all of them.
    pub fn onwards(
        &mut self,
        place: &Place,
        from: Stop,
        is_start: bool,
        exits: Vec<Stop>,
    ) -> Vec<Stop> {
        let count = exits.len();
        let mut stops = exits;
        // Starts and goals can be anywhere, so they would fill the memory.
        stops.retain(|exit| {
            self.can_walk(place, from.at, exit.at, !is_start && exit.leg > from.leg)
        });
        if stops.len() == count {
            return stops;
        }
        for index in 0..self.corners.len() {
            let at = self.corners[index];
            if at != from.at && self.can_walk(place, from.at, at, !is_start) {
                stops.push(Stop { at, ..from });
            }
        }
        stops
    }

    /// To the millimetre, until the body touches a blockade.
    pub fn advance(&self, line: Segment) -> Point {
        let is_clear = |share| self.is_clear(Segment { to: line.at(share), ..line });
        let (mut free, mut blocked) = (0.0, 1.0);
        if is_clear(1.0) {
            free = 1.0;
        } else if !is_clear((10.0 * SLACK / line.length()).min(1.0)) {
            blocked = 0.0;
        }
        while (blocked - free) * line.length() > 0.5 {
            let middle = f64::midpoint(free, blocked);
            *(if is_clear(middle) { &mut free } else { &mut blocked }) = middle;
        }
        Point::nearest(line.at(free))
    }

    fn rubble<'a>(
        &self,
        rubble_on: &impl Fn(Id) -> &'a [Blockade],
    ) -> impl Iterator<Item = &'a [Point]> {
        let outlines =
            self.roads_around.iter().flat_map(|&road| rubble_on(road)).map(|b| &b.outline[..]);
        outlines.filter(|outline| Bounds::of(outline).touches(self.surroundings))
    }

    /// The middle of each stretch of an opening that is wide enough.
    fn gates_in(&self, opening: Segment) -> Vec<Point> {
        let end = (self.radius / opening.length()).min(0.5);
        let probes = ((1.0 - 2.0 * end) * opening.length() / PROBE).ceil().clamp(1.0, MOST_PROBES);
        let at = |index: usize| opening.at(end + (1.0 - 2.0 * end) * index as f64 / probes);
        if self.is_free(opening.from) && self.is_clear(opening) {
            return vec![Point::nearest(opening.at(0.5))];
        }
        let tried: Vec<_> = (0..=probes as usize).map(|i| (at(i), self.is_free(at(i)))).collect();
        let stretches = tried.chunk_by(|one, next| one.1 == next.1).filter(|stretch| stretch[0].1);
        stretches.map(|stretch| Point::nearest(stretch[stretch.len() / 2].0)).collect()
    }

    fn can_walk(&mut self, place: &Place, from: Point, to: Point, remember: bool) -> bool {
        if let Some(&known) = self.known_lines.get(&(from, to)) {
            return known;
        }
        let line = Segment::between(from, to);
        let stays_inside = || {
            !place.sides().any(|(side, _)| line.pierces(side))
                && geometry::distance(&place.outline, line.at(0.5)) <= SLACK
        };
        let answer = self.is_clear(line) && (self.is_convex || stays_inside());
        if remember {
            self.known_lines.insert((from, to), answer);
        }
        answer
    }

    fn is_free(&self, point: Vector) -> bool {
        let body = Bounds::at(point).grown(self.radius);
        let mut near = self.blockades.iter().filter(|(bounds, _)| bounds.touches(body));
        near.all(|(_, outline)| geometry::distance(outline, point) >= self.radius)
    }

    /// Who starts too near a blockade may go on, but no nearer. Who starts in one may not.
    fn is_clear(&self, line: Segment) -> bool {
        let swept = line.bounds().grown(self.radius);
        self.blockades.iter().filter(|(bounds, _)| bounds.touches(swept)).all(|(_, outline)| {
            let mut near = geometry::sides(outline).filter(|side| side.bounds().touches(swept));
            let is_passed = |side: Segment| {
                let gap = line.gap_to(side);
                gap >= self.radius - SLACK || gap > 0.0 && gap >= side.distance_to(line.from) - 1e-6
            };
            near.all(is_passed) && !geometry::contains(outline, line.from)
        })
    }
}

/// Points beside the corners that stick out, `margin` from both their sides. With a negative
/// margin, those that stick in, seen from inside.
fn ways_round(outline: &[Point], margin: f64) -> Vec<Vector> {
    let outwards = -geometry::signed_area(outline).signum() * margin.signum();
    let sides: Vec<_> = geometry::sides(outline).filter(|side| side.length() > 0.0).collect();
    let mut points = Vec::new();
    for (before, after) in geometry::pairs(&sides) {
        let [inward, onward] = [before, after].map(|side| side.span().normalize());
        let [first, second] = [inward, onward].map(|along| along.perp() * outwards);
        let offset = |by: Vector| after.from + by * margin.abs();
        // A corner that is straight but for rounding hides nothing.
        if first.dot(onward) * before.length().min(after.length()) > -SLACK / 2.0 {
            continue;
        } else if inward.dot(onward) > -0.2 {
            points.push(offset((first + second) / (1.0 + inward.dot(onward))));
        } else {
            points.extend([offset(first + inward), offset(second - onward)]);
        }
    }
    points
}
