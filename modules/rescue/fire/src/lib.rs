//! Fire: an add-on that no other module needs. Buildings ignite, warm their neighbours and burn
//! down, and fire brigades cool them.
//!
//! This crate is internal to `fuss`, and may change in any release.
#![doc(hidden)]

mod heat;
mod hoses;

use std::collections::BTreeMap;
use std::iter;

use foldhash::HashMap;
use fuss_rescue_model::area::Kind;
use fuss_rescue_model::atlas::Atlas;
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::geometry::Bounds;
use fuss_rescue_model::hazard::Cause;
use fuss_rescue_model::{Area, Hazard, Id, phases, step_of};
use fuss_sdk::{Cycle, Declaration, Module, Result};

use crate::heat::Exposure;

/// Of a city that names no fires, one building in so many starts to burn.
const BUILDINGS_PER_FIRE: usize = 200;

#[derive(serde::Deserialize)]
pub struct Burning {
    /// How many buildings ignite in step 1, in place of those that the map names.
    ignitions: Option<usize>,
    #[serde(skip)]
    atlas: Option<Atlas>,
    /// For each building that has burnt, those that it warms.
    #[serde(skip)]
    radiation: HashMap<Id, Vec<(Id, f64)>>,
}

impl Module for Burning {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::WORK)).reads(SETTINGS).reads(MAP);
        phase.reads(HEEDED).reads(PEOPLE).updates(FIRES).updates(WATER_USED).writes(HAZARDS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (map, settings) = (cycle.download(MAP)?, &cycle.download(SETTINGS)?.fire);
        let atlas = &*self.atlas.get_or_insert_with(|| Atlas::new(map));
        let fires = cycle.download(FIRES)?;
        let mut exposures = BTreeMap::<Id, Exposure>::new();
        for building in ignitions(cycle, self.ignitions)? {
            exposures.entry(building).or_default().is_lit = true;
        }
        for (building, litres) in hoses::spray(cycle, atlas)? {
            exposures.entry(building).or_default().litres += f64::from(litres);
        }
        for (key, fire) in fires.iter().filter(|(_, fire)| fire.temperature > 0.0) {
            exposures.entry(key as Id).or_default();
            let Some(place) = atlas.place(key as Id).filter(|_| fire.is_burning()) else {
                continue;
            };
            for &(other, share) in
                &*self.radiation.entry(place.id).or_insert_with(|| heat::radiation(atlas, place))
            {
                exposures.entry(other).or_default().warmth += share * fire.temperature;
            }
            if place.kind == Kind::GasStation && heat::has_just_caught(fire) {
                let range = settings.explosion_range.into();
                let near = atlas.near(Bounds::around(place.centre, range));
                for other in near.filter(|other| other.centre.distance(place.centre) < range) {
                    exposures.entry(other.id).or_default().is_lit = true;
                }
            }
        }
        for (id, exposure) in exposures {
            let can_burn = |area: &&Area| {
                area.kind().is_building() && !settings.fireproof.contains(&area.kind)
            };
            let Some(building) = map.area(id).filter(can_burn) else { continue };
            let before = fires.get(id.into()).copied().unwrap_or_default();
            let fire = heat::advance(before, exposure, building, settings);
            if fire.is_burning() {
                cycle.upload(
                    HAZARDS,
                    Hazard { building: id, cause: Cause::Fire.into(), brokenness_before: 0 },
                )?;
            }
            cycle.upload_if_changed(FIRES, id.into(), fire)?;
        }
        Ok(())
    }
}

fn ignitions(cycle: &Cycle, asked_for: Option<usize>) -> Result<Vec<Id>> {
    let (map, is_start) = (cycle.download(MAP)?, step_of(cycle) == 1);
    if is_start && asked_for.is_none() && !map.ignitions.is_empty() {
        return Ok(map.ignitions.clone());
    }
    let mut random = cycle.random("ignition", 0);
    // Poisson's distribution, by counting the waits that fit into one step.
    let later = |time: &f64| Some(time - libm::log(random.uniform(0.0, 1.0)));
    let rate = cycle.download(SETTINGS)?.fire.ignition_rate;
    let mut count = iter::successors(Some(0.0), later).skip(1).take_while(|&t| t < rate).count();
    if !is_start && count == 0 {
        return Ok(Vec::new());
    }
    let mut buildings: Vec<_> =
        map.buildings().filter(|it| it.kind() == Kind::Building).map(|it| it.id).collect();
    if is_start {
        count +=
            asked_for.unwrap_or(buildings.len().div_ceil(BUILDINGS_PER_FIRE)).min(buildings.len());
    }
    random.shuffle(&mut buildings);
    buildings.truncate(count);
    Ok(buildings)
}
