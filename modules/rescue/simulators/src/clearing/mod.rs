//! The police clear blockades: one by its id, or a strip through all in their way.

mod strip;

use std::collections::BTreeMap;

use fuss_rescue_model::atlas::Atlas;
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::geometry::{self, Bounds, METRE, Segment};
use fuss_rescue_model::{Blockade, ClearingSettings, Id, Point, Role, Rubble, phases};
use fuss_sdk::{Cycle, Declaration, Module, Result, Rows};

use self::strip::{Strip, area_up_to, longest_cut};
use crate::{blockades, clipping};

#[derive(serde::Deserialize)]
pub struct Clearing {
    #[serde(skip)]
    atlas: Option<Atlas>,
}

impl Module for Clearing {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::WORK)).wakes_on(HEEDED);
        phase.reads(SETTINGS).reads(MAP).reads(PEOPLE).updates(RUBBLE).updates(LAST_ID);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (map, people) = (cycle.download(MAP)?, cycle.download(PEOPLE)?);
        let mut site = Site {
            atlas: self.atlas.get_or_insert_with(|| Atlas::new(map)),
            settings: cycle.download(SETTINGS)?.clearing,
            before: cycle.download(RUBBLE)?,
            after: BTreeMap::new(),
            last_id: *cycle.download(LAST_ID)?,
        };
        for command in cycle.download(HEEDED)? {
            let police =
                || people.get(command.agent.into()).filter(|p| p.role() == Role::PoliceForce);
            match command.order {
                Some(Order::Clear(target)) if let Some(agent) = police() => {
                    site.shrink(agent.at, target)
                }
                Some(Order::ClearTowards(to)) if let Some(agent) = police() => {
                    site.cut(Segment::between(agent.at, to))?;
                }
                _ => {}
            }
        }
        for (road, blockades) in site.after {
            match blockades.is_empty() {
                true => cycle.remove(RUBBLE, road.into())?,
                false => cycle.upload_if_changed(RUBBLE, road.into(), Rubble { blockades })?,
            }
        }
        cycle.upload(LAST_ID, site.last_id)
    }
}

/// The roads, as a step's work goes on.
struct Site<'a> {
    atlas: &'a Atlas,
    settings: ClearingSettings,
    before: Rows<'a, Rubble>,
    after: BTreeMap<Id, Vec<Blockade>>,
    last_id: i64,
}

impl Site<'_> {
    /// Reach is judged before anybody's work, so that two police do twice as much.
    fn shrink(&mut self, from: Point, target: Id) {
        let (reach, rate) = (f64::from(self.settings.reach), self.settings.rate);
        let is_target = |it: &Blockade| {
            it.id == target && geometry::distance(&it.outline, from.vector()) <= reach
        };
        let has_target = |road: &Id| {
            self.before.get((*road).into()).is_some_and(|it| it.blockades.iter().any(is_target))
        };
        let Some(road) = self.roads_in(Bounds::around(from, reach)).into_iter().find(has_target)
        else {
            return;
        };
        let blockades = self.blockades(road);
        blockades.retain(|blockade| blockade.id != target || blockade.repair_cost > rate);
        if let Some(Blockade { outline, repair_cost, .. }) =
            blockades.iter_mut().find(|it| it.id == target)
        {
            let (centre, scale) = (
                geometry::centroid(outline).vector(),
                1.0 - f64::from(rate) / f64::from(*repair_cost),
            );
            outline.iter_mut().for_each(|at| *at = Point::nearest(centre.lerp(at.vector(), scale)));
            *repair_cost -= rate;
        }
    }

    fn cut(&mut self, aim: Segment) -> Result {
        let Some(along) = aim.span().try_normalize() else { return Ok(()) };
        let strip = Strip { origin: aim.from, along, half_width: self.settings.half_width.into() };
        let longest = aim.length().min(self.settings.reach.into());
        let roads = self.roads_in(Bounds::of(&strip.outline(longest)));
        let mut in_the_way = Vec::new();
        for &road in &roads {
            in_the_way.extend(self.blockades(road).iter().map(|it| strip.part_of(&it.outline)));
        }
        let length =
            longest_cut(&in_the_way, longest, f64::from(self.settings.rate) * METRE * METRE);
        for road in roads {
            let mut left = Vec::new();
            for blockade in std::mem::take(self.blockades(road)) {
                if area_up_to(&strip.part_of(&blockade.outline), length) < 1.0 {
                    left.push(blockade);
                    continue;
                }
                let parts = clipping::remainders(&blockade.outline, &strip.outline(length));
                let mut pieces = blockades::of(parts);
                let is_whole = pieces.len() == 1;
                for piece in &mut pieces {
                    piece.id =
                        if is_whole { blockade.id } else { blockades::new_id(&mut self.last_id)? };
                }
                left.extend(pieces);
            }
            *self.blockades(road) = left;
        }
        Ok(())
    }

    fn roads_in(&self, bounds: Bounds) -> Vec<Id> {
        let ids = self.atlas.near(bounds).map(|place| place.id);
        ids.filter(|&id| self.before.get(id.into()).is_some()).collect()
    }

    fn blockades(&mut self, road: Id) -> &mut Vec<Blockade> {
        let before = || self.before.get(road.into()).cloned().unwrap_or_default().blockades;
        self.after.entry(road).or_insert_with(before)
    }
}
