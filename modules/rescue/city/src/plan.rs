//! From a city's plan, loaded or generated, to its map and people. Here the seed has its say.

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::geometry::{METRE, interior};
use fuss_rescue_model::{Aftershock, Agent, Area, Id, Map, Person, Role};
use fuss_sdk::{Random, Result};

use crate::config::Config;

/// The mean and the deviation of what a person goes in a step, in metres.
const CIVILIAN_PACE: (f64, f64) = (12.0, 0.12);
const PLATOON_PACE: (f64, f64) = (42.0, 6.0);

#[derive(Default)]
pub struct Plan {
    /// By id.
    pub areas: Vec<Area>,
    /// Each with its area.
    pub people: Vec<(Role, Id)>,
    pub ignitions: Vec<Id>,
    pub aftershocks: Vec<Aftershock>,
}

impl Plan {
    /// People get the ids after the last area's, in their order.
    pub fn build(self, config: &mut Config, seed: u64) -> Result<(Map, Vec<(Id, Person)>)> {
        let Self { mut areas, people, ignitions, aftershocks } = self;
        vary_buildings(&mut areas, config, seed)?;
        let agents = areas.iter().filter_map(centre_in).collect();
        let first_id = areas.last().map_or(1, |area| area.id + 1);
        let mut map = Map { areas, agents, aftershocks, ignitions };
        let mut placed = Vec::new();
        for (id, (role, area)) in (first_id..).zip(people) {
            let (mean, deviation) =
                if role == Role::Civilian { CIVILIAN_PACE } else { PLATOON_PACE };
            let pace = Random::new(seed, "pace", id.into(), 0).normal(mean, deviation) * METRE;
            let at = map.area(area).map(|area| interior(&area.outline())).unwrap_or_default();
            placed.push((
                id,
                Person { role: role.into(), area, at, pace: pace as u32, ..Person::default() },
            ));
            map.agents.extend((role != Role::Civilian).then_some(Agent {
                id,
                role: role.into(),
                area,
            }));
        }
        Ok((map, placed))
    }
}

fn centre_in(area: &Area) -> Option<Agent> {
    let role = match area.kind() {
        Kind::AmbulanceCentre => Role::AmbulanceCentre,
        Kind::FireStation => Role::FireStation,
        Kind::PoliceOffice => Role::PoliceOffice,
        _ => return None,
    };
    Some(Agent { id: area.id, role: role.into(), area: area.id })
}

fn vary_buildings(areas: &mut [Area], config: &mut Config, seed: u64) -> Result {
    let most_floors = config.number("gis.map.max-floor", 3, 1..=200)?;
    let last_material = config.number("gis.map.max-building-code", 2, 0..=2)?;
    let floors = Lottery::read(config, "floor", "floor", 1..=most_floors, &[0, 2, 1, 1])?;
    let materials =
        Lottery::read(config, "building-code", "code", 0..=last_material, &[75, 20, 5])?;
    for building in areas.iter_mut().filter(|area| area.kind().is_building()) {
        let mut random = Random::new(seed, "building", building.id.into(), 0);
        building.floors = floors.draw(&mut random).unwrap_or(building.floors.min(most_floors));
        building.material =
            materials.draw(&mut random).unwrap_or((building.material() as u32).min(last_material))
                as i32;
    }
    Ok(())
}

/// Values with their weights. With none, the map's own stand.
struct Lottery(Vec<(u32, usize)>);

impl Lottery {
    fn read(
        config: &mut Config,
        subject: &str,
        rate: &str,
        values: impl Iterator<Item = u32>,
        defaults: &[usize],
    ) -> Result<Self> {
        let switch = format!("gis.map.{subject}-placement.random");
        let is_on = config.flag(&switch, false)?;
        let weigh = |value: u32| {
            let default = defaults.get(value as usize).copied().unwrap_or(0);
            let weight =
                config.number(&format!("{switch}.{rate}-rate.{value}"), default, 0..=1_000_000)?;
            Ok((value, if is_on { weight } else { 0 }))
        };
        values.map(weigh).collect::<Result<_>>().map(Self)
    }

    fn draw(&self, random: &mut Random) -> Option<u32> {
        let lot = random.below(self.0.iter().map(|(_, weight)| weight).sum());
        let mut so_far = 0;
        let drawn = self.0.iter().find(|(_, weight)| {
            so_far += weight;
            so_far > lot
        });
        drawn.map(|&(value, _)| value)
    }
}
