//! A city from a seed: a grid of streets, gently bent, with two rows of houses in each block.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use fuss_rescue_model::area::{Kind, Material};
use fuss_rescue_model::geometry::{self, METRE, Vector};
use fuss_rescue_model::{Area, Edge, Id, Point, Role};
use fuss_sdk::{Random, Result};

use crate::plan::Plan;

pub const FEWEST_BUILDINGS: u32 = 10;
pub const MOST_BUILDINGS: u32 = 100_000;

/// Along one side of a block.
const LOTS: usize = 3;
// In metres.
const STREET: f64 = 8.0;
const DOOR: f64 = 3.0;
const BEND: f64 = 22.0;
const BEND_LENGTH: f64 = 620.0;

/// How many buildings there are for each, about as on the league's maps.
const PEOPLE: [(Role, usize); 4] = [
    (Role::Civilian, 2),
    (Role::AmbulanceTeam, 14),
    (Role::FireBrigade, 14),
    (Role::PoliceForce, 14),
];
const BUILDINGS_PER_REFUGE: usize = 150;
const BUILDINGS_PER_HYDRANT: usize = 30;
const BEDS: u32 = 50;

/// `centres` is for each service.
pub fn generate(buildings: u32, centres: usize, seed: u64) -> Result<Plan> {
    if !(FEWEST_BUILDINGS..=MOST_BUILDINGS).contains(&buildings) {
        return Err(format!(
            "a generated city has {FEWEST_BUILDINGS} to {MOST_BUILDINGS} buildings"
        )
        .into());
    }
    let random = Random::new(seed, "city", 0, 0);
    let mut site = Site { shapes: Vec::new(), buildings_left: buildings as usize, random };
    site.lay_out();
    let mut areas = site.join();
    let people = populate(&mut areas, centres, &mut site.random);
    Ok(Plan { areas, people, ..Plan::default() })
}

/// Areas open to each other where they have a side in common.
struct Site {
    shapes: Vec<(Kind, Vec<Vector>)>,
    buildings_left: usize,
    random: Random,
}

impl Site {
    fn lay_out(&mut self) {
        let blocks = self.buildings_left.div_ceil(2 * LOTS);
        let columns = (blocks as f64 * 0.85).sqrt().ceil() as usize;
        let (xs, ys) =
            (self.spaced(columns, 75.0, 110.0), self.spaced(blocks.div_ceil(columns), 58.0, 80.0));
        for (row, &y) in ys.iter().enumerate() {
            let depth_to =
                |other: Option<&f64>| other.map(|other| ((other - y).abs() - STREET) / 2.0);
            let [south, north] =
                [row.checked_sub(1), Some(row + 1)].map(|row| depth_to(ys.get(row?)));
            for (column, &x) in xs.iter().enumerate() {
                self.rectangle(Vector::new(x, y), Vector::new(x, y) + STREET);
                if let Some(&next) = ys.get(row + 1) {
                    self.rectangle(Vector::new(x, y + STREET), Vector::new(x + STREET, next));
                }
                if let Some(&next) = xs.get(column + 1) {
                    self.street([x + STREET, next], y, south, north);
                }
            }
        }
    }

    fn spaced(&mut self, gaps: usize, least: f64, most: f64) -> Vec<f64> {
        let next = |&at: &f64| Some(at + self.random.uniform(least, most));
        std::iter::successors(Some(BEND), next).take(gaps + 1).collect()
    }

    /// From west to east, with lots of these depths on its sides.
    fn street(&mut self, [west, east]: [f64; 2], y: f64, south: Option<f64>, north: Option<f64>) {
        let border = |index: usize| {
            if index == LOTS { east } else { west + (east - west) * index as f64 / LOTS as f64 }
        };
        for lot in (0..LOTS).map(|index| [border(index), border(index + 1)]) {
            let mut outline = vec![Vector::new(lot[0], y)];
            outline
                .extend(south.and_then(|depth| self.house(lot, y, -depth)).into_iter().flatten());
            outline.extend([Vector::new(lot[1], y), Vector::new(lot[1], y + STREET)]);
            outline.extend(
                north
                    .and_then(|depth| self.house(lot, y + STREET, depth))
                    .into_iter()
                    .flatten()
                    .rev(),
            );
            outline.push(Vector::new(lot[0], y + STREET));
            self.shapes.push((Kind::Road, outline));
        }
    }

    /// With a path to its door. Returns where that meets the kerb.
    fn house(&mut self, [west, east]: [f64; 2], kerb: f64, depth: f64) -> Option<[Vector; 2]> {
        self.buildings_left = self.buildings_left.checked_sub(1)?;
        let mut margin = || self.random.uniform(1.5, 5.5);
        let (west, east) = (west + margin(), east - margin());
        let (front, back) =
            (kerb + margin().copysign(depth), kerb + depth - margin().copysign(depth));
        let left = self.random.uniform(west + 1.0, east - DOOR - 1.0);
        let right = left + DOOR;
        let walls = [
            (west, front),
            (left, front),
            (right, front),
            (east, front),
            (east, back),
            (west, back),
        ];
        self.shapes.push((Kind::Building, walls.map(Vector::from).into()));
        self.rectangle(Vector::new(left, kerb), Vector::new(right, front));
        Some([left, right].map(|x| Vector::new(x, kerb)))
    }

    fn rectangle(&mut self, one: Vector, other: Vector) {
        self.shapes.push((Kind::Road, vec![one, one.with_x(other.x), other, one.with_y(other.y)]));
    }

    fn join(&mut self) -> Vec<Area> {
        let shift = Vector::new(self.random.uniform(0.0, TAU), self.random.uniform(0.0, TAU));
        let bend = |&at: &Vector| {
            let angles = Vector::new(at.y, at.x) * TAU / BEND_LENGTH + shift;
            Point::nearest((at + angles.map(libm::sin) * BEND) * METRE)
        };
        let outlines: Vec<Vec<_>> =
            self.shapes.iter().map(|(_, corners)| corners.iter().map(bend).collect()).collect();
        let key = |(a, b): (Point, Point)| ((a.x, a.y).min((b.x, b.y)), (a.x, a.y).max((b.x, b.y)));
        let mut owners = BTreeMap::<_, Vec<Id>>::new();
        for (id, outline) in (1..).zip(&outlines) {
            geometry::pairs(outline).for_each(|side| owners.entry(key(side)).or_default().push(id));
        }
        let area = |((id, outline), (kind, _)): ((Id, &Vec<Point>), &(Kind, _))| {
            let edge = |side| Edge {
                neighbour: owners[&key(side)].iter().copied().find(|&it| it != id),
                start: side.0,
            };
            Area {
                id,
                kind: (*kind).into(),
                edges: geometry::pairs(outline).map(edge).collect(),
                ..Area::default()
            }
        };
        (1..).zip(&outlines).zip(&self.shapes).map(area).collect()
    }
}

fn populate(areas: &mut [Area], centres: usize, random: &mut Random) -> Vec<(Role, Id)> {
    let (mut buildings, mut roads): (Vec<_>, Vec<_>) =
        areas.iter_mut().partition(|area| area.kind().is_building());
    let (count, road_count) = (buildings.len(), roads.len());
    for building in &mut buildings {
        building.floors = [1, 1, 2, 3][random.below(4)];
        building.importance = 1;
        building.set_material(match random.below(20) {
            0 => Material::Concrete,
            1..5 => Material::Steel,
            _ => Material::Wood,
        });
    }
    random.shuffle(&mut buildings);
    let refuges = std::iter::repeat_n(Kind::Refuge, count.div_ceil(BUILDINGS_PER_REFUGE));
    let special = refuges
        .chain([Kind::AmbulanceCentre, Kind::FireStation, Kind::PoliceOffice].repeat(centres));
    for (building, kind) in buildings.iter_mut().zip(special) {
        building.set_kind(kind);
        building.beds = if kind == Kind::Refuge { BEDS } else { 0 };
    }
    for _ in 0..count.div_ceil(BUILDINGS_PER_HYDRANT) {
        roads[random.below(road_count)].set_kind(Kind::Hydrant);
    }
    buildings.retain(|building| building.kind() == Kind::Building);
    let roles = PEOPLE
        .into_iter()
        .flat_map(|(role, share)| std::iter::repeat_n(role, count.div_ceil(share)));
    let place = |role| {
        let places = if role == Role::Civilian { &buildings } else { &roads };
        (role, places[random.below(places.len())].id)
    };
    let mut people: Vec<_> = roles.map(place).collect();
    // Modules go through people by id, and neighbours need the same parts of the map in the cache.
    people.sort_by_key(|&(_, area)| area);
    people
}

#[cfg(test)]
mod tests {
    use fuss_rescue_model::Map;
    use fuss_rescue_model::atlas::Atlas;

    use super::*;

    #[test]
    fn a_city_has_the_buildings_asked_for_and_all_lead_to_a_refuge() {
        for (seed, buildings) in [10, 11, 37, 600].into_iter().enumerate() {
            let map =
                Map { areas: generate(buildings, 1, seed as u64).unwrap().areas, ..Map::default() };
            assert_eq!(map.buildings().count(), buildings as usize);
            let ways = Atlas::new(&map).signposts(|place| place.kind == Kind::Refuge);
            assert!(ways.iter().all(Option::is_some));
        }
    }
}
