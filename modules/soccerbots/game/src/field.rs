//! The module that moves all, and keeps the score and the time.

use std::num::NonZeroU16;
use std::time::Duration;

use fuss_sdk::{Cycle, Declaration, Module, Phase, Result};

use crate::model::blocks::{GAME, ORDERS};
use crate::model::{Game, Order, PER_SIDE, STEP, phases};
use crate::physics;

const MINUTES: NonZeroU16 = NonZeroU16::new(10).unwrap();

#[derive(serde::Deserialize)]
#[serde(default)]
pub struct Field {
    minutes: NonZeroU16,
}

impl Default for Field {
    fn default() -> Self {
        Self { minutes: MINUTES }
    }
}

impl Module for Field {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(Phase::named(Phase::SETUP)).writes(GAME);
        me.join_phase(phases::placed(phases::FIELD)).reads(ORDERS).updates(GAME);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let mut random = cycle.random("field", 0);
        if cycle.phase() == Phase::SETUP {
            let mut game = Game::default();
            physics::kick_off(&mut game, &mut random);
            return cycle.upload(GAME, game);
        }
        let (mut game, teams) = (cycle.download(GAME)?.clone(), cycle.download(ORDERS)?);
        // A robot that has no order stands still.
        let orders: [Order; 2 * PER_SIDE] = std::array::from_fn(|index| {
            let team = teams.get((index / PER_SIDE) as u64);
            team.and_then(|it| it.robots.get(index % PER_SIDE)).copied().unwrap_or_default()
        });
        physics::step(&mut game, &orders, &mut random);
        if cycle.time() + STEP >= Duration::from_mins(self.minutes.get().into()) {
            cycle.end_run(format!("left {} - {} right", game.left_score, game.right_score));
        }
        cycle.upload(GAME, game)
    }
}
