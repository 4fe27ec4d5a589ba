//! Trips and crowds, beside the steps that the league's traffic simulator took for the same ones:
//! it was given the same blockades, starts, top speeds and paths.

use std::collections::{BTreeMap, VecDeque};

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::{Command, Health, Id, Map, Person, Role, geometry};
use libfuss::{Random, Trial};

use crate::rescue::drill::go;
use crate::support::shared;

/// Those of people whom a test adds, from here on.
const FIRST_ID: Id = 1_000_000;
/// A trip that takes longer counts for this many steps.
const GIVE_UP: u32 = 20;

struct Town {
    trial: Trial,
    map: Map,
}

#[derive(Clone, Copy)]
struct Trip {
    role: Role,
    from: Id,
    to: Id,
    pace: u32,
}

fn path(signposts: &BTreeMap<Id, Id>, from: Id) -> impl Iterator<Item = Id> {
    std::iter::successors(Some(from), |area| signposts.get(area).copied().filter(|it| it != area))
}

impl Town {
    /// The test map after the earthquake, with nobody in it. Low floors drop less rubble.
    fn new(seed: u64, floor_height: f64) -> Option<Self> {
        let folder = shared("rescue/test")?;
        let scenario = format!(
            "seed = {seed}\n[modules]\ndispatch = {{}}\ntraffic = {{}}\ncollapse = {{}}\n\
             [modules.city.parameters]\nfolder = {folder:?}\nsettings.'collapse.floor-height' = {floor_height}"
        );
        let trial = Trial::start(&fuss_sim::program(), &scenario).unwrap();
        trial.step(2).unwrap();
        Some(Self { map: trial.download(MAP).unwrap(), trial })
    }

    /// For each area, the next on the way through the fewest. Lower ids go first.
    fn signposts(&self, goal: Id) -> BTreeMap<Id, Id> {
        let (mut next, mut queue) = (BTreeMap::from([(goal, goal)]), VecDeque::from([goal]));
        while let Some(area) = queue.pop_front() {
            let edges = &self.map.area(area).unwrap().edges;
            let mut neighbours = Vec::from_iter(edges.iter().filter_map(|edge| edge.neighbour));
            neighbours.sort_unstable();
            for neighbour in neighbours {
                next.entry(neighbour).or_insert_with(|| {
                    queue.push_back(neighbour);
                    area
                });
            }
        }
        next
    }

    fn areas_between(&self, from: Id, to: Id) -> usize {
        path(&self.signposts(to), from).count()
    }

    fn roads(&self) -> Vec<Id> {
        let roads = self.map.areas.iter().filter(|it| !it.kind().is_building());
        roads.filter(|it| it.ground_area() > 30.0).map(|it| it.id).collect()
    }

    /// All set off together, and ask for their whole path in each step. Returns the steps of each.
    fn race(&self, trips: &[Trip]) -> Vec<u32> {
        for id in self.trial.download(PEOPLE).unwrap().into_keys() {
            self.trial.upload(HEALTH, (id, Health::default())).unwrap();
        }
        for (id, &Trip { role, from, pace, .. }) in (FIRST_ID.into()..).zip(trips) {
            let at = geometry::interior(&self.map.area(from).unwrap().outline());
            let person = Person { role: role.into(), area: from, at, pace, ..Person::default() };
            self.trial.upload(PEOPLE, (id, person)).unwrap();
            self.trial.upload(HEALTH, (id, Health::unhurt())).unwrap();
        }
        let signposts = Vec::from_iter(trips.iter().map(|trip| self.signposts(trip.to)));
        let mut took = vec![GIVE_UP; trips.len()];
        for step in 0..GIVE_UP {
            let people = self.trial.download(PEOPLE).unwrap();
            for ((agent, posts), took) in (FIRST_ID..).zip(&signposts).zip(&mut took) {
                let area = people[&agent.into()].area;
                *took = if posts[&area] == area { step.min(*took) } else { *took };
                let order = Some(go(path(posts, area)));
                self.trial.upload(COMMANDS, Command { agent, order }).unwrap();
            }
            self.trial.step(1).unwrap();
            if took.iter().all(|&it| it <= step) {
                break;
            }
        }
        took
    }
}

/// Between roads, since the least rubble shuts a door.
fn trips(floor_height: f64, most_areas: usize) -> Option<Vec<u32>> {
    let mut steps = Vec::new();
    for seed in 1..=10 {
        let town = Town::new(seed, floor_height)?;
        let (roads, mut random) = (town.roads(), Random::new(seed, "trips", 0, 0));
        let ends = std::iter::repeat_with(|| [(); 2].map(|()| roads[random.below(roads.len())]));
        for [from, to] in ends
            .filter(|&[from, to]| (2..=most_areas).contains(&town.areas_between(from, to)))
            .take(20)
        {
            steps.extend(town.race(&[Trip { role: Role::PoliceForce, from, to, pace: 42_000 }]));
        }
    }
    Some(steps)
}

/// Into each of nine buildings from the nearest wide road, and out again.
fn crowds(role: Role, pace: [f64; 2]) -> Option<Vec<u32>> {
    let (town, mut steps) = (Town::new(1, 0.0)?, Vec::new());
    for building in town.map.buildings().filter(|it| it.beds == 0).step_by(4).map(|it| it.id) {
        let road =
            town.roads().into_iter().min_by_key(|&road| town.areas_between(road, building))?;
        for (from, to) in [(road, building), (building, road)] {
            let mut random = Random::new(building.into(), "pace", 0, 0);
            let trip = |_| Trip { role, from, to, pace: random.normal(pace[0], pace[1]) as u32 };
            steps.extend(town.race(&Vec::from_iter((0..40).map(trip))));
        }
    }
    Some(steps)
}

/// The league's figures are the steps of all, and the number that arrived.
fn assert_like_the_league(steps: &[u32], league: [u32; 2]) {
    let ours = [steps.iter().sum(), steps.iter().filter(|&&it| it < GIVE_UP).count() as u32];
    println!("{ours:?} beside the league's {league:?}");
    assert!(ours.iter().zip(league).all(|(ours, league)| ours.abs_diff(league) * 10 <= league));
}

#[test]
fn trips_through_rubble_take_the_leagues_steps() {
    for (floor_height, most_areas, league) in
        [(0.0, 10, [577, 200]), (1.5, 10, [745, 190]), (3.5, 6, [2377, 89]), (7.0, 4, [3232, 41])]
    {
        let Some(steps) = trips(floor_height, most_areas) else { return };
        assert_like_the_league(&steps, league);
    }
}

#[test]
fn forty_at_one_door_take_the_leagues_steps() {
    for (role, pace, league) in [
        (Role::PoliceForce, [42_000.0, 6000.0], [937, 718]),
        (Role::Civilian, [12_000.0, 120.0], [3391, 679]),
    ] {
        let Some(steps) = crowds(role, pace) else { return };
        assert_like_the_league(&steps, league);
    }
}
