//! A run on the street, whose people and blockades are placed by hand. Lengths are in metres.

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{Blockade, Command, Health, Id, Move, Person, Point, Rubble};
use libfuss::Trial;

use crate::rescue::{street, trial};

/// The first of the cast, the second, and so on.
pub const A: Id = 16;
pub const B: Id = 17;
pub const C: Id = 18;
pub const D: Id = 19;
pub const BLOCKADE: Id = 1000;

pub struct Drill {
    pub trial: Trial,
}

pub fn point(x: f64, y: f64) -> Point {
    Point { x: (x * 1000.0).round() as i32, y: (y * 1000.0).round() as i32 }
}

pub fn go(areas: impl IntoIterator<Item = Id>) -> Order {
    Order::Move(Move { areas: areas.into_iter().collect(), to: None })
}

impl Drill {
    /// It is at step 3, the first whose commands count.
    pub fn new(cast: &str) -> Self {
        Self::with(1, cast, "", "").after(2)
    }

    pub fn with(seed: u64, cast: &str, settings: &str, modules: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        street::write(folder.path(), cast, settings);
        Self { trial: trial(seed, &format!("folder = {:?}", folder.path()), modules).unwrap() }
    }

    pub fn after(self, steps: u64) -> Self {
        self.wait(steps);
        self
    }

    pub fn wait(&self, steps: u64) {
        self.trial.step(steps).unwrap();
    }

    /// One step with these commands.
    pub fn step(&self, orders: impl IntoIterator<Item = (Id, Order)>) {
        for (agent, order) in orders {
            self.trial.upload(COMMANDS, Command { agent, order: Some(order) }).unwrap();
        }
        self.wait(1);
    }

    pub fn person(&self, id: Id) -> Person {
        self.trial.download(PEOPLE).unwrap().remove(&id.into()).unwrap()
    }

    pub fn x(&self, id: Id) -> f64 {
        f64::from(self.person(id).at.x) / 1000.0
    }

    /// Somewhere on the street.
    pub fn put(&self, id: Id, x: f64, y: f64) {
        let person = Person { area: x as u32 / 30 + 1, at: point(x, y), ..self.person(id) };
        self.trial.upload(PEOPLE, (id.into(), person)).unwrap();
    }

    pub fn health(&self, id: Id) -> Health {
        self.trial.download(HEALTH).unwrap().remove(&id.into()).unwrap()
    }

    /// `harm` is that of the collapse, and that of the burial.
    pub fn hurt(&self, id: Id, hp: u32, buriedness: u32, harm: [f64; 2]) {
        self.trial
            .upload(HEALTH, (id.into(), Health { hp, buriedness, harm: harm.into() }))
            .unwrap();
    }

    /// On the first road.
    pub fn block(&self, [west, east]: [f64; 2], [south, north]: [f64; 2]) {
        let repair_cost = ((east - west) * (north - south)).round() as u32;
        self.heap(&[(west, south), (east, south), (east, north), (west, north)], repair_cost);
    }

    pub fn heap(&self, corners: &[(f64, f64)], repair_cost: u32) {
        let outline = corners.iter().map(|&(x, y)| point(x, y)).collect();
        let blockades = vec![Blockade { id: BLOCKADE, outline, repair_cost }];
        self.trial.upload(RUBBLE, (1, Rubble { blockades })).unwrap();
    }

    pub fn blockades(&self) -> Vec<Blockade> {
        self.trial
            .download(RUBBLE)
            .unwrap()
            .into_values()
            .flat_map(|rubble| rubble.blockades)
            .collect()
    }

    pub fn costs(&self) -> Vec<u32> {
        self.blockades().iter().map(|blockade| blockade.repair_cost).collect()
    }
}
