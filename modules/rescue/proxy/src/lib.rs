//! Outside agents, over the league's TCP protocol. The proxy only translates: what an agent may
//! see, hear and do is decided by other modules, so it does not matter which proxy serves it.
//!
//! This crate is internal to `fuss`, and may change in any release.
#![doc(hidden)]

mod connection;
mod driver;
mod listener;
mod seat;
mod sessions;
mod team;
mod wire;

use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::phases::{OPEN_PORTS, SENSE, THINK, placed};
use fuss_rescue_model::selection::{Service, Share, select};
use fuss_rescue_model::senses::Senses;
use fuss_sdk::{Cycle, Declaration, Edge, Link, Phase, Result};
use serde::{Deserialize, Deserializer, de};

use crate::driver::Driver;
use crate::listener::Listener;
use crate::sessions::Sessions;
pub use crate::team::Process;
use crate::team::Team;
use crate::wire::Welcome;

/// The parameters that are shell commands.
pub const COMMANDS_IN: &[&str] = &["precompute", "start"];

/// `P` runs a team's commands, which takes more than a module may depend on.
#[derive(Deserialize)]
#[serde(default, bound = "")]
pub struct AgentProxy<P> {
    listen: IpAddr,
    port: u16,
    services: Vec<Service>,
    share: Share,
    /// How long it goes on listening once all have acted, since many speak after they act.
    #[serde(deserialize_with = "time")]
    linger: Duration,
    /// What agents are told is beyond a wall.
    wall_neighbour: i32,
    /// The team's commands, with `{host}` and `{port}` to fill in.
    start: Option<String>,
    precompute: Option<String>,
    #[serde(skip)]
    process: PhantomData<P>,
}

fn time<'de, D: Deserializer<'de>>(text: D) -> std::result::Result<Duration, D::Error> {
    let time = humantime::parse_duration(&String::deserialize(text)?);
    time.map_err(|error| de::Error::custom(format!("{error}. Give a time such as \"25ms\".")))
}

impl<P> Default for AgentProxy<P> {
    fn default() -> Self {
        Self {
            listen: Ipv4Addr::LOCALHOST.into(),
            port: 27931,
            services: Service::ALL.into(),
            share: Share::WHOLE,
            linger: Duration::from_millis(25),
            wall_neighbour: 0,
            start: None,
            precompute: None,
            process: PhantomData,
        }
    }
}

impl<P: Process> Edge for AgentProxy<P> {
    fn declare(&self, me: &mut Declaration) {
        for opening in [placed(OPEN_PORTS), Phase::named(Phase::LOAD)] {
            me.join_phase(opening).reads(SETTINGS).reads(MAP).reads(PEOPLE).reads(HEALTH);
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

impl<P: Process> AgentProxy<P> {
    fn open(&self, cycle: &mut Cycle) -> Result<Driver<P>> {
        if self.precompute.is_some() && self.start.is_none() {
            return Err("`precompute` needs the command `start`, which follows it.".into());
        }
        let (map, settings) = (cycle.download(MAP)?, cycle.download(SETTINGS)?);
        let (people, health) = (cycle.download(PEOPLE)?, cycle.download(HEALTH)?);
        let platoons = map.agents.iter().filter_map(|it| {
            Some((it.id, people.get(it.id.into())?.clone(), health.get(it.id.into())?.clone()))
        });
        let welcome = Welcome::new(map, settings, platoons.collect(), self.wall_neighbour);
        let sessions =
            Sessions::new(settings.clone(), welcome, select(map, &self.services, self.share));
        let listener = Listener::open((self.listen, self.port).into(), &sessions)?;
        // In a run that goes on, the team has precomputed already.
        let precompute = self.precompute.as_deref().filter(|_| cycle.phase() == OPEN_PORTS);
        let start = self.start.as_ref().filter(|_| sessions.seats() > 0);
        let team = start.map(|start| Team::start(start, precompute, listener.address()?));
        Ok(Driver::open(cycle, sessions, listener, team.transpose()?, self.linger))
    }
}
