//! What stands in people's way, area by area.

use foldhash::HashMap;
use fuss_rescue_model::Rubble;
use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::geometry::{self, Bounds, Vector};
use fuss_sdk::Rows;

use super::detour::Passages;
use super::patch::Patch;

/// It follows from the map and the rubble, so it may be kept between steps.
#[derive(Default)]
pub struct Patches {
    by_place: HashMap<usize, Known>,
    round: u64,
}

/// The city in one step.
pub struct Ground<'a> {
    pub atlas: &'a Atlas,
    rubble: Rows<'a, Rubble>,
    patches: &'a mut Patches,
}

struct Known {
    patch: Patch,
    passages: Option<Passages>,
    /// In which it was last compared with the rubble.
    round: u64,
}

impl<'a> Ground<'a> {
    pub fn new(atlas: &'a Atlas, rubble: Rows<'a, Rubble>, patches: &'a mut Patches) -> Self {
        patches.round += 1;
        Self { atlas, rubble, patches }
    }

    pub fn patch(&mut self, place: &Place) -> &Patch {
        &self.known(place).patch
    }

    /// The points between the start and the end at which a way round the area's rubble turns.
    pub fn detour(&mut self, place: &Place, start: Vector, end: Vector) -> Option<Vec<Vector>> {
        let Known { patch, passages, .. } = self.known(place);
        passages.get_or_insert_with(|| Passages::new(place, patch)).between(patch, start, end)
    }

    fn known(&mut self, place: &Place) -> &mut Known {
        let (rubble, round) = (self.rubble, self.patches.round);
        let blockades = || rubble.get(place.id.into()).map_or(&[][..], |it| &it.blockades);
        let fresh = || Known { patch: Patch::new(place, blockades()), passages: None, round };
        let known = self.patches.by_place.entry(place.index).or_insert_with(fresh);
        if std::mem::replace(&mut known.round, round) != round
            && known.patch.blockades != blockades()
        {
            *known = fresh();
        }
        known
    }

    /// The area that holds the point, which is most likely the given one or a neighbour.
    pub fn locate(&self, point: Vector, last: &'a Place) -> Option<&'a Place> {
        let holds = |place: &&Place| geometry::contains(&place.outline, point);
        let nearby = std::iter::once(last).chain(self.atlas.neighbours(last)).find(holds);
        nearby.or_else(|| self.atlas.near(Bounds::at(point)).find(holds))
    }
}
