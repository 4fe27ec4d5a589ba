//! Outside agents, over the league's TCP protocol. The proxy only translates: what an agent may
//! see, hear and do is decided by other modules, so it does not matter which proxy serves it.
//!
//! This crate is internal to `fuss`, and may change in any release.
#![doc(hidden)]

mod connection;
mod driver;
mod listener;
mod sessions;
mod wire;

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::phases::{OPEN_PORTS, SENSE, THINK, placed};
use fuss_rescue_model::selection::{Service, Share, select};
use fuss_rescue_model::senses::Senses;
use fuss_sdk::{Cycle, Declaration, Edge, Link, Phase, Result};
use serde::{Deserialize, Deserializer, de};

use crate::driver::Driver;
use crate::sessions::Sessions;

#[derive(Deserialize)]
#[serde(default)]
pub struct AgentProxy {
    listen: IpAddr,
    port: u16,
    services: Vec<Service>,
    share: Share,
    /// How long it goes on listening once all have acted, since many speak after they act.
    #[serde(deserialize_with = "time")]
    linger: Duration,
}

fn time<'de, D: Deserializer<'de>>(text: D) -> std::result::Result<Duration, D::Error> {
    let time = humantime::parse_duration(&String::deserialize(text)?);
    time.map_err(|error| de::Error::custom(format!("{error}. Give a time such as \"25ms\".")))
}

impl Default for AgentProxy {
    fn default() -> Self {
        let (services, share) = (Service::ALL.into(), Share::WHOLE);
        let linger = Duration::from_millis(25);
        Self { listen: Ipv4Addr::LOCALHOST.into(), port: 27931, services, share, linger }
    }
}

impl Edge for AgentProxy {
    fn declare(&self, me: &mut Declaration) {
        for opening in [placed(OPEN_PORTS), Phase::named(Phase::LOAD)] {
            me.join_phase(opening).reads(SETTINGS).reads(MAP).reads(PEOPLE);
        }
        Senses::declare(me.join_phase(placed(SENSE)));
        me.join_phase(placed(THINK)).writes(COMMANDS);
    }

    /// It opens in its first phase, which after a restart or a restore is not `OPEN_PORTS`.
    async fn run(self, link: &mut Link) -> Result {
        let Some(due) = link.next_phase().await else { return Ok(()) };
        let mut opened = None;
        link.cycle(due, |cycle| self.open(cycle).map(|driver| opened = Some(driver)))?;
        match opened {
            Some(driver) => driver.run(link).await,
            None => Ok(()),
        }
    }
}

impl AgentProxy {
    fn open(&self, cycle: &mut Cycle) -> Result<Driver> {
        let (map, settings, people) =
            (cycle.download(MAP)?, cycle.download(SETTINGS)?, cycle.download(PEOPLE)?);
        let platoons =
            map.agents.iter().filter_map(|it| Some((it.id, people.get(it.id.into())?.clone())));
        let sessions = Sessions::new(
            map.clone(),
            settings.clone(),
            platoons.collect(),
            select(map, &self.services, self.share),
        );
        Driver::open(cycle, sessions, (self.listen, self.port).into(), self.linger)
    }
}
