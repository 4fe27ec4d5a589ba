//! A way round the blockades of one area. The free ground is cut into slices by a diagonal chord
//! from each corner of a blockade, and the way leads from the middle of one chord to the next. It
//! takes no account of a body's width, so it can lead into a gap that is too narrow.

use foldhash::HashMap;
use fuss_rescue_model::atlas::Place;
use fuss_rescue_model::geometry::{self, Segment, Vector};
use pathfinding::prelude::bfs;

use super::patch::Patch;

/// The longest chord.
const DIAGONAL: Vector = Vector::splat(10_000.0);
/// A way with fewer is left to sliding along the blockade.
const FEWEST_CHORDS: usize = 3;
/// The work grows with the cube of their number.
const MOST_CHORDS: usize = 600;

pub struct Passages {
    /// In their order across the area.
    chords: Vec<Segment>,
    /// By the first and the last chord.
    known: HashMap<(usize, usize), Option<Vec<Vector>>>,
}

impl Passages {
    pub fn new(place: &Place, patch: &Patch) -> Self {
        let corners = patch.blockades.iter().flat_map(|it| &it.outline).map(|it| it.vector());
        let rays = corners
            .flat_map(|from| [DIAGONAL, -DIAGONAL].map(|it| Segment { from, to: from + it }));
        let shortened = |ray: Segment| {
            let sides = patch.barriers_in(ray.bounds()).chain(geometry::sides(&place.outline));
            let others = sides.filter(|side| side.from != ray.from && side.to != ray.from);
            Segment {
                to: ray.at(others.filter_map(|side| ray.meets(side)).fold(1.0, f64::min)),
                ..ray
            }
        };
        let is_free = |chord: &Segment| {
            geometry::contains(&place.outline, chord.at(0.5)) && !patch.is_covered(chord.at(0.5))
        };
        let mut chords: Vec<_> = rays.map(shortened).filter(is_free).take(MOST_CHORDS).collect();
        chords.sort_by_key(|chord| chord.from.perp_dot(DIAGONAL) as i64);
        Self { chords, known: HashMap::default() }
    }

    pub fn between(&mut self, patch: &Patch, start: Vector, end: Vector) -> Option<Vec<Vector>> {
        let chords = &self.chords;
        let nearest =
            |point| (0..chords.len()).min_by_key(|&it| chords[it].distance_to(point) as u64);
        let (first, last) = (nearest(start)?, nearest(end)?);
        let adjoin = |one: usize, other: usize| {
            let link = Segment { from: chords[one].at(0.5), to: chords[other].at(0.5) };
            let mut between = one.min(other) + 1..one.max(other);
            one != other && between.all(|it| link.meets(chords[it]).is_none()) && !patch.bars(link)
        };
        let search = || {
            let onwards = |&one: &usize| (0..chords.len()).filter(move |&other| adjoin(one, other));
            let way =
                bfs(&first, onwards, |&it| it == last).filter(|it| it.len() >= FEWEST_CHORDS)?;
            Some(way.into_iter().map(|it| chords[it].at(0.5)).collect())
        };
        self.known.entry((first, last)).or_insert_with(search).clone()
    }
}
