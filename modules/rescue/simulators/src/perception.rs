//! What each agent sees: areas that its rays reach, and people with no wall before them.

use foldhash::HashMap;
use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::blocks::*;
use fuss_rescue_model::geometry::{Bounds, Segment, Vector, spokes};
use fuss_rescue_model::index::Index;
use fuss_rescue_model::{Id, Point, Sight, SightSettings, phases};
use fuss_sdk::{Cycle, Declaration, Module, Result};

#[derive(serde::Deserialize)]
pub struct Perception {
    #[serde(skip)]
    atlas: Option<Atlas>,
    /// Each agent's last, which holds for as long as it stands still.
    #[serde(skip)]
    views: HashMap<Id, View>,
}

struct View {
    of: Eye,
    walls: Vec<Segment>,
    areas: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq)]
struct Eye {
    area: Id,
    at: Point,
    settings: SightSettings,
}

impl Module for Perception {
    fn declare(&self, me: &mut Declaration) {
        let phase = me.join_phase(phases::placed(phases::PERCEIVE)).reads(SETTINGS).reads(MAP);
        phase.reads(PEOPLE).updates(SIGHTS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (map, people, settings) =
            (cycle.download(MAP)?, cycle.download(PEOPLE)?, cycle.download(SETTINGS)?.sight);
        let atlas = self.atlas.get_or_insert_with(|| Atlas::new(map));
        let crowd = Index::new(
            people
                .iter()
                .map(|(id, it)| (Bounds::around(it.at, 0.0), (id as Id, it.at.x, it.at.y))),
        );
        let rays: Vec<_> = spokes(settings.rays).map(|it| it * f64::from(settings.range)).collect();
        for agent in &map.agents {
            let body = people.get(agent.id.into()).map(|person| (person.area, person.at));
            let Some((area, at)) =
                body.or_else(|| Some((agent.area, atlas.place(agent.area)?.centre)))
            else {
                continue;
            };
            let eye = Eye { area, at, settings };
            if self.views.get(&agent.id).is_none_or(|view| view.of != eye) {
                self.views.insert(agent.id, View::new(atlas, eye, &rays));
            }
            let view = &self.views[&agent.id];
            let is_in_sight = |&(_, x, y): &(Id, i32, i32)| {
                let line = Segment::between(at, Point { x, y });
                !view.walls.iter().any(|&wall| line.pierces(wall))
            };
            let near = crowd.touching(Bounds::around(at, settings.range.into()));
            let people = near.into_iter().filter(is_in_sight).map(|(id, ..)| id).collect();
            cycle.upload_if_changed(
                SIGHTS,
                agent.id.into(),
                Sight { areas: view.areas.clone(), people },
            )?;
        }
        Ok(())
    }
}

impl View {
    fn new(atlas: &Atlas, eye: Eye, rays: &[Vector]) -> Self {
        let (from, square) = (eye.at.vector(), Bounds::around(eye.at, eye.settings.range.into()));
        let places: Vec<_> = atlas.near(square).collect();
        let is_near = |side: &Segment| side.bounds().touches(square);
        let buildings = places.iter().filter(|place| place.kind.is_building());
        let walls: Vec<_> =
            buildings.flat_map(|building| building.walls()).filter(is_near).collect();
        // As a share of the range.
        let mut depths = vec![1.0; rays.len()];
        for &wall in &walls {
            hits(from, rays, wall).for_each(|(ray, share)| depths[ray] = share.min(depths[ray]));
        }
        let is_hit = |side| hits(from, rays, side).any(|(ray, share)| share <= depths[ray]);
        let is_seen = |place: &&Place| {
            place.id == eye.area || place.sides().map(|(side, _)| side).filter(is_near).any(is_hit)
        };
        Self {
            of: eye,
            areas: places.into_iter().filter(is_seen).map(|place| place.id).collect(),
            walls,
        }
    }
}

/// The rays that meet a side, each with the share of its length at which it does.
fn hits(eye: Vector, rays: &[Vector], side: Segment) -> impl Iterator<Item = (usize, f64)> {
    let (mut first, mut last) = (side.from - eye, side.to - eye);
    if first.perp_dot(last) < 0.0 {
        (first, last) = (last, first);
    }
    let area = first.perp_dot(last);
    let is_between = move |ray: Vector| first.perp_dot(ray) >= 0.0 && ray.perp_dot(last) >= 0.0;
    let between = rays.iter().enumerate().filter(move |&(_, &ray)| area > 0.0 && is_between(ray));
    between.map(move |(index, ray)| (index, area / ray.perp_dot(last - first)))
}
