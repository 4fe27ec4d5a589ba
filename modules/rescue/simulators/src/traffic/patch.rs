//! One area with its rubble.

use fuss_rescue_model::Blockade;
use fuss_rescue_model::atlas::Place;
use fuss_rescue_model::geometry::{self, Bounds, Segment, Vector};

pub struct Patch {
    pub blockades: Vec<Blockade>,
    /// The walls, and then the sides of each blockade.
    barriers: Vec<(Bounds, Vec<Segment>)>,
}

impl Patch {
    pub fn new(place: &Place, blockades: &[Blockade]) -> Self {
        let heap =
            |it: &Blockade| (Bounds::of(&it.outline), geometry::sides(&it.outline).collect());
        let walls = (place.bounds, place.walls().collect());
        let barriers = std::iter::once(walls).chain(blockades.iter().map(heap)).collect();
        Self { blockades: blockades.into(), barriers }
    }

    /// All that touch the bounds, and some more.
    pub fn barriers_in(&self, bounds: Bounds) -> impl Iterator<Item = Segment> {
        let near = self.barriers.iter().filter(move |(own, _)| own.touches(bounds));
        near.flat_map(|(_, sides)| sides).copied().filter(move |side| side.bounds().touches(bounds))
    }

    pub fn bars(&self, line: Segment) -> bool {
        self.barriers_in(line.bounds()).any(|side| line.meets(side).is_some())
    }

    pub fn is_covered(&self, point: Vector) -> bool {
        let spot = Bounds::at(point);
        let mut heaps = self.barriers.iter().skip(1).zip(&self.blockades);
        heaps
            .any(|((bounds, _), it)| bounds.touches(spot) && geometry::contains(&it.outline, point))
    }
}
