//! One person as a disc that is drawn to its waypoint, pushed by others and stopped by barriers.
//! This is Helbing's social force model with the league's figures. Time is in ticks of 0.1 s.

use fuss_rescue_model::atlas::Place;
use fuss_rescue_model::geometry::{Bounds, METRE, Segment, Vector};
use fuss_rescue_model::{Id, Person, Point, Role};

use super::ground::Ground;
use super::route::{Route, Waypoint};
use super::{CIVILIAN_RADIUS, PLATOON_RADIUS};

pub const TICKS: u32 = 600;
/// The share of what its velocity lacks that a body makes up in a tick: on a route, and without.
const EAGERNESS: f64 = 0.02;
const FRICTION: f64 = 0.01;
/// Near its goal, it wants to cover this share of the rest in a tick.
const APPROACH: f64 = 0.1;
/// A barrier stops a body at its rim, and throws it back the harder the deeper it has come.
const HARDNESS: f64 = 0.7;
/// How far it goes before it looks again which barriers are near.
const SKIN: f64 = 2.0 * METRE;
/// A body that ends a step with less of its top speed has stopped.
const GOING: f64 = 0.2;

pub struct Body<'a> {
    pub id: Id,
    pub place: &'a Place,
    pub at: Vector,
    pub velocity: Vector,
    pub radius: f64,
    top_speed: f64,
    route: Option<Route<'a>>,
    waypoint: Option<Waypoint>,
    /// Where it steers while the waypoint is hidden.
    diversion: Option<Vector>,
    surveyed_at: Vector,
    barriers: Vec<Segment>,
    contacts: Vec<Contact>,
    doors: Vec<Segment>,
    /// How far it can surely go with no barrier and no door to mind.
    leeway: f64,
    pub trail: Vec<Point>,
}

/// Where a barrier touches a body.
#[derive(Clone, Copy)]
struct Contact {
    barrier: Segment,
    point: Vector,
    distance: f64,
    is_corner: bool,
}

impl<'a> Body<'a> {
    pub fn new(id: Id, person: &Person, place: &'a Place, route: Option<Route<'a>>) -> Self {
        let radius = if person.role() == Role::Civilian { CIVILIAN_RADIUS } else { PLATOON_RADIUS };
        Self {
            id,
            place,
            at: person.at.vector(),
            velocity: person.velocity.unwrap_or_default().vector() / f64::from(TICKS),
            radius,
            top_speed: (f64::from(person.pace) / f64::from(TICKS)).min(radius),
            route,
            waypoint: None,
            diversion: None,
            surveyed_at: Vector::INFINITY,
            barriers: Vec::new(),
            contacts: Vec::new(),
            doors: Vec::new(),
            leeway: 0.0,
            trail: Vec::new(),
        }
    }

    pub fn leave(self, person: &mut Person) {
        let at = Point::nearest(self.at);
        let velocity = Point::nearest(self.velocity * f64::from(TICKS));
        person.velocity = Some(velocity).filter(|&it| it != Point::default());
        person.has_momentum = self.velocity.length() > GOING * self.top_speed;
        person.trail = if self.trail.iter().all(|&it| it == at) { Vec::new() } else { self.trail };
        (person.area, person.at) = (self.place.id, at);
    }

    /// `push` is what the others add to its velocity in each tick.
    pub fn advance(&mut self, ticks: u32, push: Vector, ground: &mut Ground<'a>) {
        self.take_bearings(ground);
        for _ in 0..ticks {
            let mut velocity = self.velocity + self.drive() + push;
            self.leeway -= self.top_speed;
            let is_confined = self.leeway < 0.0;
            let is_at_door = is_confined && self.feel(ground);
            if is_confined {
                velocity += self.rebound(velocity);
            }
            self.velocity = velocity.clamp_length_max(self.top_speed);
            let stride = Segment { from: self.at, to: self.at + self.velocity };
            let is_hit =
                |it: &Contact| it.distance <= self.top_speed && stride.meets(it.barrier).is_some();
            let place =
                if is_at_door { ground.locate(stride.to, self.place) } else { Some(self.place) };
            let Some(place) = place.filter(|_| !(is_confined && self.contacts.iter().any(is_hit)))
            else {
                self.velocity = Vector::ZERO;
                continue;
            };
            if place.id != self.place.id {
                (self.place, self.surveyed_at) = (place, Vector::INFINITY);
            }
            self.at = stride.to;
            if self.diversion.is_none() && self.waypoint.is_some_and(|it| it.is_passed_by(stride)) {
                self.waypoint = None;
                self.take_bearings(ground);
            }
        }
    }

    fn take_bearings(&mut self, ground: &mut Ground) {
        let Some(route) = &mut self.route else { return };
        let (from, waypoint) = (self.at, *self.waypoint.get_or_insert_with(|| route.next(ground)));
        let is_forwards = |instead: &Vector| (instead - from).dot(waypoint.at - from) >= 0.0;
        self.diversion = waypoint
            .instead
            .filter(is_forwards)
            .filter(|&instead| !self.sees(waypoint.at) && self.sees(instead));
    }

    /// Only near barriers count, as in the league.
    fn sees(&self, to: Vector) -> bool {
        self.barriers.iter().all(|&barrier| Segment { from: self.at, to }.meets(barrier).is_none())
    }

    fn survey(&mut self, ground: &mut Ground<'a>) {
        let (at, range) = (self.at, SKIN + self.radius);
        let around = Bounds::at(at).grown(range);
        self.barriers.clear();
        for place in std::iter::once(self.place).chain(ground.atlas.neighbours(self.place)) {
            if place.bounds.touches(around) {
                let near = ground.patch(place).barriers_in(around);
                self.barriers.extend(near.filter(|side| side.distance_to(at) < range));
            }
        }
        let doors = self.place.sides().filter_map(|(side, beyond)| beyond.and(Some(side)));
        self.doors.clear();
        self.doors.extend(doors.filter(|door| door.distance_to(at) < range));
        self.surveyed_at = at;
    }

    fn drive(&self) -> Vector {
        let Some(waypoint) = self.waypoint else { return -FRICTION * self.velocity };
        let offset = self.diversion.unwrap_or(waypoint.at) - self.at;
        let wanted = match waypoint.is_goal {
            true => (offset * APPROACH).clamp_length_max(self.top_speed),
            false => offset.normalize_or_zero() * self.top_speed,
        };
        EAGERNESS * (wanted - self.velocity)
    }

    /// Finds the contacts and the leeway, and says whether a door is within a stride.
    fn feel(&mut self, ground: &mut Ground<'a>) -> bool {
        if self.at.distance(self.surveyed_at) > SKIN - self.top_speed {
            self.survey(ground);
        }
        self.contacts.clear();
        let mut nearest = f64::INFINITY;
        for &barrier in &self.barriers {
            let share = barrier.foot_of(self.at);
            let (point, is_corner) = (barrier.at(share), share == 0.0 || share == 1.0);
            let squared = point.distance_squared(self.at);
            nearest = nearest.min(squared);
            if 0.0 < squared && squared < self.radius * self.radius {
                self.contacts.push(Contact { barrier, point, distance: squared.sqrt(), is_corner });
            }
        }
        let door =
            self.doors.iter().map(|it| it.distance_to(self.at)).fold(f64::INFINITY, f64::min);
        let surveyed = SKIN - self.at.distance(self.surveyed_at);
        self.leeway = (nearest.sqrt() - self.radius).min(door.min(surveyed) - self.top_speed);
        door <= self.top_speed
    }

    /// What the barriers add to a velocity. The two sides at a corner each give half.
    fn rebound(&self, velocity: Vector) -> Vector {
        let (contacts, mut sum) = (&self.contacts, Vector::ZERO);
        for (index, it) in contacts.iter().enumerate() {
            let (away, reach) =
                ((self.at - it.point) / it.distance, Segment { from: self.at, to: it.point });
            let is_before = |(rank, other): (usize, &Contact)| {
                let Segment { from, to } = other.barrier;
                (other.distance, rank) < (it.distance, index)
                    && it.point != from
                    && it.point != to
                    && Segment { to: reach.at(1.0 + 1e-9), ..reach }.meets(other.barrier).is_some()
            };
            let impact = -velocity.dot(away);
            if impact > 0.0 && !contacts.iter().enumerate().any(is_before) {
                let share = if it.is_corner { 0.5 } else { 1.0 };
                sum +=
                    away * impact * share * libm::exp(HARDNESS * (1.0 - it.distance / self.radius));
            }
        }
        sum
    }
}
