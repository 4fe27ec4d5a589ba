//! Finding things by where they are.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::geometry::Bounds;

pub struct Index<T>(RTree<GeomWithData<Rectangle<[f64; 2]>, T>>);

impl<T: Copy + Ord> Index<T> {
    pub fn new(things: impl Iterator<Item = (Bounds, T)>) -> Self {
        let entry = |(bounds, thing)| GeomWithData::new(envelope(bounds).into(), thing);
        Self(RTree::bulk_load(things.map(entry).collect()))
    }

    /// Sorted, since the tree's order must not reach the state.
    pub fn touching(&self, bounds: Bounds) -> Vec<T> {
        let found = self.0.locate_in_envelope_intersecting(envelope(bounds));
        let mut things: Vec<_> = found.map(|entry| entry.data).collect();
        things.sort_unstable();
        things
    }
}

fn envelope(bounds: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners(bounds.low.into(), bounds.high.into())
}
