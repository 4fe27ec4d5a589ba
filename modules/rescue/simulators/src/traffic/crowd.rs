//! All bodies through one step. They push each other from where all stood at the start of a beat,
//! so their order does not matter.

use std::ops::Range;

use foldhash::HashMap;
use fuss_rescue_model::atlas::Atlas;
use fuss_rescue_model::geometry::{METRE, Vector};
use fuss_rescue_model::{Id, Point};
use fuss_sdk::Random;

use super::body::{Body, TICKS};
use super::ground::Ground;

/// In ticks: how often pushes are worked out, neighbours are listed, and a point of the trail is taken.
const BEAT: u32 = 5;
const LISTING: u32 = 30;
const TRAIL: u32 = 60;
/// What two bodies that touch add to each other's velocity in a tick. No crowd adds more.
const MOST_PUSH: f64 = 1.0;
/// The push falls by a factor of e with each such gap, and is left out beyond the range.
const FALLOFF: f64 = METRE;
const RANGE: f64 = 7.0 * METRE;
/// What two bodies can come nearer between two listings.
const CLOSING: f64 = 5.0 * METRE;
/// Further push for each millimetre of overlap.
const STIFFNESS: f64 = 0.1;
/// The most velocity, along each axis, with which bodies on one spot scatter.
const SCATTER: f64 = 10.0;
/// Of each area, so that time grows with the size of a crowd and not with its square.
const MOST_NEIGHBOURS: usize = 64;
/// A body that has got no further than this between two points of its trail lies still...
const STILL: f64 = 15.0;
/// ...until the push on it changes by this much.
const WAKING_PUSH: f64 = 0.04;

/// What others need to know of a body. It is small, so that a large city's fit the cache.
#[derive(Clone, Copy)]
struct Disc {
    at: Vector,
    radius: f64,
    place: usize,
    push: Vector,
    is_still: bool,
}

/// For each body, the others that can come within range before the next listing.
#[derive(Default)]
struct Neighbours {
    all: Vec<usize>,
    ranges: Vec<Range<usize>>,
}

pub fn run<'a>(bodies: &mut [Body<'a>], ground: &mut Ground<'a>, random: impl Fn(Id) -> Random) {
    scatter(bodies, random);
    let disc = |it: &Body| Disc {
        at: it.at,
        radius: it.radius,
        place: it.place.index,
        push: Vector::ZERO,
        is_still: false,
    };
    let mut discs: Vec<_> = bodies.iter().map(disc).collect();
    let (mut neighbours, mut group) = (Neighbours::default(), Vec::new());
    for tick in (0..TICKS).step_by(LISTING as usize) {
        if tick % TRAIL == 0 {
            bodies.iter_mut().zip(&mut discs).for_each(|(body, disc)| mark_trail(body, disc));
        }
        if discs.iter().all(|disc| disc.is_still) {
            continue;
        }
        neighbours.list(&discs, ground.atlas);
        // Groups do not meet, so each can go through all its beats while it is in the cache.
        let mut is_taken = vec![false; discs.len()];
        for first in 0..discs.len() {
            if !discs[first].is_still && !is_taken[first] {
                neighbours.gather(first, &mut is_taken, &mut group);
                (0..LISTING / BEAT)
                    .for_each(|_| beat(&group, &neighbours, &mut discs, bodies, ground));
            }
        }
    }
}

fn beat<'a>(
    group: &[usize],
    neighbours: &Neighbours,
    discs: &mut [Disc],
    bodies: &mut [Body<'a>],
    ground: &mut Ground<'a>,
) {
    for &index in group {
        let Disc { at, radius, push: before, is_still, .. } = discs[index];
        let others = neighbours.of(index).iter().map(|&it| &discs[it]);
        let pushes = others.map(|other| push(at - other.at, radius + other.radius));
        let push = pushes.sum::<Vector>().clamp_length_max(MOST_PUSH);
        if !is_still || push.distance(before) > WAKING_PUSH {
            (discs[index].push, discs[index].is_still) = (push, false);
        }
    }
    for &index in group {
        let (disc, body) = (&mut discs[index], &mut bodies[index]);
        if !disc.is_still {
            body.advance(BEAT, disc.push, ground);
            (disc.at, disc.place) = (body.at, body.place.index);
        }
    }
}

/// People start at the centres of their areas, where a push would have no direction.
fn scatter(bodies: &mut [Body], random: impl Fn(Id) -> Random) {
    let spot = |body: &Body| (body.at.x as i64, body.at.y as i64);
    let mut order: Vec<_> = bodies.iter_mut().collect();
    order.sort_by_key(|body| spot(body));
    for heap in order.chunk_by_mut(|one, next| spot(one) == spot(next)) {
        for body in &mut heap[1..] {
            let mut random = random(body.id);
            body.velocity += Vector::from([(); 2].map(|()| random.uniform(-SCATTER, SCATTER)));
        }
    }
}

fn mark_trail(body: &mut Body, disc: &mut Disc) {
    if body.trail.last().is_some_and(|last| last.vector().distance(body.at) < STILL) {
        (disc.is_still, body.velocity) = (true, Vector::ZERO);
    }
    body.trail.push(Point::nearest(body.at));
}

impl Neighbours {
    /// Only those in the same area or the next count.
    fn list(&mut self, discs: &[Disc], atlas: &Atlas) {
        let mut by_place: Vec<_> = discs.iter().map(|disc| disc.place).zip(0..).collect();
        by_place.sort_unstable();
        let residents: HashMap<_, _> =
            by_place.chunk_by(|one, next| one.0 == next.0).map(|it| (it[0].0, it)).collect();
        self.all.clear();
        self.ranges.clear();
        for (index, disc) in discs.iter().enumerate() {
            let (first, beyond) = (self.all.len(), atlas.places[disc.place].neighbours());
            let places =
                beyond.iter().enumerate().filter(|&(rank, it)| !beyond[..rank].contains(it));
            let places =
                places.map(|(_, it)| it).filter(|&&it| it != disc.place).chain([&disc.place]);
            for there in places.filter_map(|place| residents.get(place)) {
                let is_near =
                    |&it: &usize| it != index && discs[it].at.distance(disc.at) < RANGE + CLOSING;
                self.all.extend(there.iter().take(MOST_NEIGHBOURS).map(|it| it.1).filter(is_near));
            }
            self.ranges.push(first..self.all.len());
        }
    }

    fn of(&self, body: usize) -> &[usize] {
        &self.all[self.ranges[body].clone()]
    }

    /// The first with its neighbours, and theirs, and so on.
    fn gather(&self, first: usize, is_taken: &mut [bool], group: &mut Vec<usize>) {
        group.clear();
        group.push(first);
        is_taken[first] = true;
        let mut done = 0;
        while let Some(&next) = group.get(done) {
            group.extend(
                self.of(next).iter().filter(|&&it| !std::mem::replace(&mut is_taken[it], true)),
            );
            done += 1;
        }
    }
}

/// On a body that is `offset` from another, with which it touches at `touching`.
fn push(offset: Vector, touching: f64) -> Vector {
    let distance = offset.length();
    if distance == 0.0 || distance > RANGE {
        return Vector::ZERO;
    }
    let overlap = touching - distance;
    offset * ((MOST_PUSH * libm::exp(overlap / FALLOFF) + STIFFNESS * overlap.max(0.0)) / distance)
}
