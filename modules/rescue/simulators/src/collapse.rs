//! The earthquake and its aftershocks break buildings, whose walls fall on the roads.

use std::collections::BTreeMap;

use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::geometry::{self, Bounds, Segment, Vector};
use fuss_rescue_model::hazard::Cause;
use fuss_rescue_model::{Area, CollapseSettings, Hazard, Id, Point, Rubble, Ruin, phases, step_of};
use fuss_sdk::{Cycle, Declaration, Module, Random, Result};

use crate::clipping::{self, Outline};
use crate::{blockades, chance};

/// Of the polygon that stands for the round heap at a corner.
const HEAP_CORNERS: u32 = 16;

#[derive(serde::Deserialize)]
pub struct Collapse;

impl Module for Collapse {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::COLLAPSE)).reads(SETTINGS).reads(MAP);
        phase.updates(RUINS).updates(RUBBLE).updates(LAST_ID).writes(HAZARDS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (map, step) = (cycle.download(MAP)?, step_of(cycle));
        let intensity = match map.aftershocks.iter().find(|shock| shock.step == step) {
            _ if step == 1 => 1.0,
            Some(shock) => shock.intensity,
            None => return Ok(()),
        };
        let (settings, atlas) = (&cycle.download(SETTINGS)?.collapse, Atlas::new(map));
        let mut heaps = BTreeMap::<Id, Vec<Outline>>::new();
        for (building, place) in map.areas.iter().zip(&atlas.places) {
            if place.kind.is_building() {
                let reach = shake(cycle, building, settings, intensity)?;
                for (road, parts) in fall(&atlas, place, reach) {
                    heaps.entry(road).or_default().extend(parts);
                }
            }
        }
        let mut last_id = *cycle.download(LAST_ID)?;
        for (road, parts) in heaps {
            let mut rubble = cycle.download(RUBBLE)?.get(road.into()).cloned().unwrap_or_default();
            for mut blockade in blockades::of(parts) {
                blockade.id = blockades::new_id(&mut last_id)?;
                rubble.blockades.push(blockade);
            }
            if rubble != Rubble::default() {
                cycle.upload_if_changed(RUBBLE, road.into(), rubble)?;
            }
        }
        cycle.upload(LAST_ID, last_id)
    }
}

/// Returns how far the building's rubble reaches.
fn shake(
    cycle: &mut Cycle,
    building: &Area,
    settings: &CollapseSettings,
    intensity: f64,
) -> Result<f64> {
    let key = building.id.into();
    let before = cycle.download(RUINS)?.get(key).copied().unwrap_or_default();
    let mut random = cycle.random("collapse", key);
    let brokenness = draw_brokenness(building, settings, &mut random).max(before.brokenness);
    if brokenness == 0 {
        return Ok(0.0);
    }
    if brokenness > before.brokenness {
        let (cause, brokenness_before) = (Cause::Collapse.into(), before.brokenness);
        cycle.upload(HAZARDS, Hazard { building: building.id, cause, brokenness_before })?;
    }
    let extent = random.uniform(settings.least_extent, settings.most_extent);
    let falls = (1.0 - before.fallen) * f64::from(brokenness) / 100.0 * intensity * extent;
    cycle.upload_if_changed(
        RUINS,
        key,
        Ruin { brokenness, fallen: (before.fallen + falls).min(1.0) },
    )?;
    let height = f64::from(building.floors) * settings.floor_height;
    Ok(if settings.drops_rubble { height * falls } else { 0.0 })
}

fn draw_brokenness(building: &Area, settings: &CollapseSettings, random: &mut Random) -> u32 {
    let material = building.material() as usize;
    let chances = settings.degrees.iter().map(|it| it.chances.get(material).unwrap_or(&0.0));
    let spread = chance::pick(chances, random).map(|degree| settings.degrees[degree].brokenness);
    spread.map_or(0, |it| random.normal(it.mean, it.deviation) as u32).min(100)
}

/// What is within `reach` of the building's walls, on each road.
fn fall(atlas: &Atlas, building: &Place, reach: f64) -> Vec<(Id, Vec<Outline>)> {
    if reach < 1.0 {
        return Vec::new();
    }
    let shapes = geometry::sides(&building.outline)
        .flat_map(|wall| [heap(wall.from, reach), bank(wall, reach)]);
    let shapes: Vec<_> = shapes.map(|shape| (Bounds::of(&shape), shape)).collect();
    let on_road = |road: &Place| {
        let near = shapes.iter().filter(|(bounds, _)| bounds.touches(road.bounds));
        let near: Vec<_> = near.map(|(_, shape)| shape.clone()).collect();
        (road.id, clipping::common_parts(&near, &road.outline))
    };
    let around = atlas.near(building.bounds.grown(reach));
    around.filter(|place| !place.kind.is_building()).map(on_road).collect()
}

fn heap(corner: Vector, reach: f64) -> Outline {
    geometry::spokes(HEAP_CORNERS).map(|spoke| Point::nearest(corner + spoke * reach)).collect()
}

fn bank(wall: Segment, reach: f64) -> Outline {
    let left = wall.span().normalize_or_zero().perp() * reach;
    [wall.from - left, wall.to - left, wall.to + left, wall.from + left].map(Point::nearest).into()
}
