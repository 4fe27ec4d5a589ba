//! What stands in people's way, area by area.

use foldhash::HashMap;
use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::geometry::{self, Bounds, Segment, Vector};
use fuss_rescue_model::{Blockade, Rubble};
use fuss_sdk::Rows;

use super::detour::Passages;

/// It follows from the map and the rubble, so it may be kept between steps.
#[derive(Default)]
pub struct Patches {
    by_place: HashMap<usize, Patch>,
    round: u64,
}

/// The city in one step.
pub struct Ground<'a> {
    pub atlas: &'a Atlas,
    rubble: Rows<'a, Rubble>,
    patches: &'a mut Patches,
}

/// One area with its rubble.
#[derive(Default)]
pub struct Patch {
    pub blockades: Vec<Blockade>,
    /// The walls, and then the sides of each blockade.
    barriers: Vec<(Bounds, Vec<Segment>)>,
    pub passages: Option<Passages>,
    /// In which it was last compared with the rubble.
    round: u64,
}

impl<'a> Ground<'a> {
    pub fn new(atlas: &'a Atlas, rubble: Rows<'a, Rubble>, patches: &'a mut Patches) -> Self {
        patches.round += 1;
        Self { atlas, rubble, patches }
    }

    pub fn patch(&mut self, place: &Place) -> &mut Patch {
        let patch = self.patches.by_place.entry(place.index).or_default();
        if patch.round != self.patches.round {
            let blockades = self.rubble.get(place.id.into()).map_or(&[][..], |it| &it.blockades);
            if patch.barriers.is_empty() || patch.blockades != blockades {
                *patch = Patch::new(place, blockades);
            }
            patch.round = self.patches.round;
        }
        patch
    }

    /// The area that holds the point, which is most likely the given one or a neighbour.
    pub fn locate(&self, point: Vector, last: &'a Place) -> Option<&'a Place> {
        let holds = |place: &&Place| geometry::contains(&place.outline, point);
        let nearby = std::iter::once(last).chain(self.atlas.neighbours(last)).find(holds);
        nearby.or_else(|| self.atlas.near(Bounds { low: point, high: point }).find(holds))
    }
}

impl Patch {
    fn new(place: &Place, blockades: &[Blockade]) -> Self {
        let heap =
            |it: &Blockade| (Bounds::of(&it.outline), geometry::sides(&it.outline).collect());
        let walls = (place.bounds, place.walls().collect());
        let barriers = std::iter::once(walls).chain(blockades.iter().map(heap)).collect();
        Self { blockades: blockades.into(), barriers, passages: None, round: 0 }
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
        let spot = Bounds { low: point, high: point };
        let mut heaps = self.barriers.iter().skip(1).zip(&self.blockades);
        heaps
            .any(|((bounds, _), it)| bounds.touches(spot) && geometry::contains(&it.outline, point))
    }
}
