//! Outside agents, over the league's TCP protocol. The proxy only translates: what an agent may
//! see, hear and do is decided by other modules, so it does not matter which proxy serves it.
#![doc(hidden)]

mod connection;
mod desk;
mod switchboard;
mod wire;

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::phases::{OPEN_PORTS, SENSE, THINK, placed};
use fuss_rescue_model::selection::{Service, Share, select};
use fuss_rescue_model::senses::Senses;
use libfuss::{Cycle, Declaration, Due, Edge, Link, Phase, Result};
use tokio::time::{Instant, timeout_at};

use crate::desk::{Caller, Desk, Event};
use crate::switchboard::Switchboard;

#[derive(serde::Deserialize)]
#[serde(default)]
pub struct AgentProxy {
    listen: IpAddr,
    port: u16,
    services: Vec<Service>,
    share: Share,
    /// How long it goes on listening once all have acted, since many speak after they act.
    linger_ms: u32,
}

impl Default for AgentProxy {
    fn default() -> Self {
        let (services, share) = (Service::ALL.into(), Share::WHOLE);
        Self { listen: Ipv4Addr::LOCALHOST.into(), port: 27931, services, share, linger_ms: 25 }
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
        link.cycle(due, |cycle| self.open(cycle).map(|office| opened = Some(office)))?;
        let Some(mut office) = opened else { return Ok(()) };
        loop {
            tokio::select! {
                biased;
                due = link.next_phase() => match due {
                    Some(due) => office.serve(link, due).await?,
                    None => break,
                },
                (caller, event) = office.switchboard.next_event() => {
                    office.handle(caller, event);
                    office.update_hold(link);
                }
            }
        }
        office.switchboard.shut_down().await;
        Ok(())
    }
}

impl AgentProxy {
    fn open(&self, cycle: &mut Cycle) -> Result<Office> {
        let (map, settings, people) =
            (cycle.download(MAP)?, cycle.download(SETTINGS)?, cycle.download(PEOPLE)?);
        let platoons =
            map.agents.iter().filter_map(|it| Some((it.id, people.get(it.id.into())?.clone())));
        let desk = Desk::new(
            map.clone(),
            settings.clone(),
            platoons.collect(),
            select(map, &self.services, self.share),
        );
        let is_holding = desk.absent() > 0;
        if is_holding {
            cycle.hold(&waiting_for(&desk), Some(milliseconds(settings.proxy.connect_ms)));
        }
        let switchboard = Switchboard::open((self.listen, self.port).into(), &desk)?;
        Ok(Office {
            desk,
            switchboard,
            is_holding,
            linger: milliseconds(self.linger_ms),
            sensed_at: Instant::now(),
        })
    }
}

struct Office {
    desk: Desk,
    switchboard: Switchboard,
    is_holding: bool,
    linger: Duration,
    sensed_at: Instant,
}

impl Office {
    async fn serve(&mut self, link: &mut Link, due: Due) -> Result {
        if link.phase_of(&due) == THINK {
            self.collect().await;
            let mut commands = self.desk.close_step().into_iter();
            return link.cycle(due, |cycle| commands.try_for_each(|it| cycle.upload(COMMANDS, it)));
        }
        link.cycle(due, |cycle| {
            if cycle.phase() == SENSE {
                if std::mem::take(&mut self.is_holding) {
                    tracing::warn!("the run goes on, though {}", waiting_for(&self.desk));
                }
                for (caller, frame) in self.desk.open_step(&Senses::download(cycle)?) {
                    self.switchboard.send(caller, frame);
                }
                self.sensed_at = Instant::now();
            }
            Ok(())
        })
    }

    /// Until the think time is over, or all have acted and the proxy has lingered.
    async fn collect(&mut self) {
        let mut deadline = self.sensed_at + milliseconds(self.desk.settings.proxy.think_ms);
        let mut is_awaiting = self.desk.is_anyone_awaited();
        if !is_awaiting && self.desk.absent() == self.desk.seats() {
            return;
        }
        while Instant::now() < deadline {
            if !is_awaiting {
                deadline = deadline.min(Instant::now() + self.linger);
            }
            let Ok((caller, event)) = timeout_at(deadline, self.switchboard.next_event()).await
            else {
                return;
            };
            self.handle(caller, event);
            is_awaiting = is_awaiting && self.desk.is_anyone_awaited();
        }
    }

    fn handle(&mut self, caller: Caller, event: Event) {
        if let Some(answer) = self.desk.handle(caller, event) {
            self.switchboard.send(caller, answer);
        }
    }

    fn update_hold(&mut self, link: &mut Link) {
        if self.is_holding && self.desk.absent() == 0 {
            self.is_holding = false;
            link.release();
        } else if self.is_holding {
            link.explain_hold(waiting_for(&self.desk));
        }
    }
}

fn waiting_for(desk: &Desk) -> String {
    format!("some agents have not connected ({})", desk.describe_absent())
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}
