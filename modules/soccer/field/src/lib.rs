//! The field: bodies, the ball and the clock. It reads the play mode, and judges nothing.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod act;
mod legs;
mod motion;
mod parameters;
mod roster;
mod step;
mod stride;
mod striking;

use fuss_sdk::{Cycle, Declaration, Module, Phase, Result};
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{Settings, World, phases};

pub use crate::act::act;
use crate::parameters::{Breakdown, Parameters};
pub use crate::roster::serve;
pub use crate::step::step;

#[derive(serde::Deserialize)]
#[serde(from = "Parameters")]
pub struct Field {
    options: Options,
    breakdowns: Vec<Breakdown>,
}

impl Field {
    pub fn options(&self) -> &Options {
        &self.options
    }
}

impl Module for Field {
    fn declare(&self, me: &mut Declaration) {
        let interval = self.options.server.cycle_length();
        me.join_phase(Phase::named(Phase::SETUP)).writes(SETTINGS).writes(WORLD);
        me.join_phase(Phase::named(Phase::RESTORE)).updates(SETTINGS);
        let act = me.join_phase(phases::placed(phases::ACT)).wakes_on(ACTIONS).reads(ORDERS);
        act.reads(SETTINGS).updates(WORLD).writes(PLAYS);
        let step = me.join_phase(Phase::timer(phases::FIELD, interval)).reads(ORDERS);
        step.reads(SETTINGS).updates(WORLD).writes(PLAYS).writes(CONTACTS);
        let request = me.join_phase(phases::placed(phases::REQUEST));
        request.reads(SETTINGS).updates(WORLD).writes(PLAYS).writes(NEWS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.phase() == Phase::SETUP {
            let mut settings = Settings::new(self.options.clone(), cycle.seed());
            settings.edition = cycle.edition();
            cycle.upload(WORLD, World::new(&settings))?;
            return cycle.upload(SETTINGS, settings);
        }
        let settings = cycle.download(SETTINGS)?;
        if cycle.phase() == Phase::RESTORE {
            return cycle.upload(SETTINGS, settings.restored(self.options.clone(), cycle.seed()));
        }
        let mut world = cycle.download(WORLD)?.clone();
        world.begin_cycle();
        let mut plays = Vec::new();
        match cycle.phase() {
            phases::REQUEST => {
                for request in cycle.download(REQUESTS)?.iter().filter_map(|r| r.kind.as_ref()) {
                    if let Some(answer) = serve(request, &mut world, settings, &mut plays) {
                        cycle.upload(NEWS, world.answer(answer))?;
                    }
                }
            }
            phase => {
                let table = cycle.download(ORDERS)?;
                let orders = std::array::from_fn(|index| table.get(index as u64));
                if phase == phases::ACT {
                    plays = act(&mut world, &cycle.download(ACTIONS)?, &orders, settings);
                } else {
                    let collisions = step(&mut world, &orders, settings);
                    plays = collisions.touches;
                    collisions.contacts.into_iter().try_for_each(|c| cycle.upload(CONTACTS, c))?;
                    self.breakdowns.iter().for_each(|breakdown| breakdown.apply(&mut world));
                }
            }
        }
        plays.into_iter().try_for_each(|play| cycle.upload(PLAYS, play))?;
        cycle.upload(WORLD, world)
    }
}
