//! Built-in ambulance teams, fire brigades, police and centres. Each knows the map, its own senses and
//! what it is told by radio, as an outside agent would. Their memories are in a table.
//!
//! This crate is internal to `fuss`, and may change in any release.
#![doc(hidden)]

mod ambulance;
mod briefing;
mod brigade;
mod bulletin;
mod centre;
mod mind;
mod police;
mod search;
mod travel;
mod turn;

use fuss_rescue_model::blocks::COMMANDS;
use fuss_rescue_model::selection::{Service, Share, select};
use fuss_rescue_model::senses::Senses;
use fuss_rescue_model::wayfinding::Wayfinder;
use fuss_rescue_model::{Command, phases};
use fuss_sdk::{Cycle, Declaration, Module, Result, Table, protobuf_data};

use crate::briefing::Briefing;
use crate::bulletin::Bulletins;
use crate::centre::Centre;
use crate::schema::Mind;
use crate::turn::Turn;

mod schema {
    include!(concat!(env!("OUT_DIR"), "/fuss.rescue.agents.v1.rs"));
}

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors"));
protobuf_data!(DESCRIPTORS, "fuss.rescue.agents.v1": Mind);
const MINDS: Table<Mind> = Table::new("rescue.minds");

#[derive(serde::Deserialize)]
#[serde(default)]
pub struct Agents {
    services: Vec<Service>,
    share: Share,
    #[serde(skip)]
    briefing: Option<Briefing>,
    #[serde(skip)]
    wayfinder: Wayfinder,
}

impl Default for Agents {
    fn default() -> Self {
        Self {
            services: Service::ALL.into(),
            share: Share::WHOLE,
            briefing: None,
            wayfinder: Wayfinder::new(0.0),
        }
    }
}

impl Module for Agents {
    fn declare(&self, me: &mut Declaration) {
        Senses::declare(me.join_phase(phases::placed(phases::THINK)))
            .updates(MINDS)
            .writes(COMMANDS);
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let (senses, minds) = (Senses::download(cycle)?, cycle.download(MINDS)?);
        if senses.step < senses.settings.first_heeded_step {
            return Ok(());
        }
        let briefing = self.briefing.get_or_insert_with(|| {
            let mut briefing = Briefing::new(senses.map, &senses.settings.radio);
            briefing.posts.retain(|_, _| senses.has_bodies);
            briefing
        });
        let mut bulletins = Bulletins::default();
        for agent in select(senses.map, &self.services, self.share) {
            let mind = minds.get(agent.id.into()).cloned().unwrap_or_default();
            let played = if agent.role().is_centre() {
                Centre::new(briefing, &senses, agent, mind).map(|it| it.play(&mut bulletins))
            } else {
                Turn::new(briefing, &senses, agent, mind)
                    .map(|it| it.play(&mut bulletins, &mut self.wayfinder))
            };
            let Some((mind, orders)) = played else { continue };
            for order in orders {
                cycle.upload(COMMANDS, Command { agent: agent.id, order: Some(order) })?;
            }
            cycle.upload_if_changed(MINDS, agent.id.into(), mind)?;
        }
        Ok(())
    }
}
