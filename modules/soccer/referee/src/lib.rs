//! The referee: it sets the play mode, and moves players and ball as the rules demand. It knows no
//! sockets. Each rule is a file in `rules/`, and [`judge`] says in which order they are heard.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod court;
pub mod drill;
pub mod judge;
mod placing;
mod room;
mod rules;
pub mod steward;

use fuss_sdk::{Cycle, Declaration, Module, Result};
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::phases;

pub use crate::court::Court;

#[derive(serde::Deserialize)]
pub struct Referee;

impl Module for Referee {
    fn declare(&self, me: &mut Declaration) {
        for phase in [phases::REFEREE_BEFORE, phases::REFEREE, phases::REQUEST_REFEREE] {
            let member = me.join_phase(phases::placed(phase)).reads(SETTINGS).reads(PLAYS);
            let member = member.updates(WORLD).updates(NOTEBOOK).writes(NEWS).writes(KICK_OFFS);
            match phase {
                phases::REFEREE_BEFORE => member.wakes_on(PLAYS),
                phases::REQUEST_REFEREE => member.reads(REQUESTS),
                _ => member,
            };
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (world, notes) = (cycle.download(WORLD)?, cycle.download(NOTEBOOK)?);
        let plays = cycle.download(PLAYS)?;
        let mut court =
            judge::open(world.clone(), notes.clone(), cycle.download(SETTINGS)?, cycle.phase());
        match cycle.phase() {
            phases::REFEREE => judge::step(&mut court, &plays),
            phases::REFEREE_BEFORE => judge::plays(&mut court, &plays),
            _ => {
                judge::plays(&mut court, &plays);
                for request in cycle.download(REQUESTS)?.iter().filter_map(|r| r.kind.as_ref()) {
                    judge::request(&mut court, request);
                }
            }
        }
        if let Some(outcome) = court.outcome() {
            cycle.end_run(outcome);
        }
        court.kick_off.into_iter().try_for_each(|clock| cycle.upload(KICK_OFFS, clock))?;
        court.news.into_iter().try_for_each(|news| cycle.upload(NEWS, news))?;
        // In most cycles the referee only watches, and the world need not travel.
        if court.world != *world {
            cycle.upload(WORLD, court.world)?;
        }
        cycle.upload(NOTEBOOK, court.notes)
    }
}
