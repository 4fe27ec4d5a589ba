//! Everything that watches a match: monitors, logs, and the console.
//!
//! The proxy only observes, so the match never waits for a monitor or a disk. What a monitor asks
//! for goes to the other modules as a request.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod audience;
mod console;
mod log_file;
mod logs;
mod monitor;
mod proxy;
mod results;

use std::future::pending;
use std::net::{IpAddr, Ipv4Addr};

use fuss_sdk::{Declaration, Edge, Link, Phase, Result};
use fuss_soccer_model::blocks::{NEWS, REQUESTS, SETTINGS, SPEECH, TRANSCRIPTS, WORLD};
use fuss_soccer_model::phases::{OPEN_LOGS, PUBLISH, REPLY_MONITORS, placed};

use crate::proxy::Proxy;

#[derive(Debug, serde::Deserialize)]
#[serde(default)]
pub struct MonitorProxy {
    /// The address from which monitors are answered.
    listen: IpAddr,
    /// A port of its own for `dispinit`, besides those of the player proxies.
    port: Option<u16>,
    /// Print nothing.
    quiet: bool,
}

impl Default for MonitorProxy {
    fn default() -> Self {
        Self { listen: Ipv4Addr::LOCALHOST.into(), port: None, quiet: false }
    }
}

impl Edge for MonitorProxy {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(placed(OPEN_LOGS)).reads(SETTINGS).reads(WORLD);
        me.join_phase(Phase::named(Phase::LOAD)).reads(SETTINGS).reads(WORLD);
        let publish = me.join_phase(placed(PUBLISH)).observes();
        publish.reads(SETTINGS).reads(WORLD).reads(NEWS).reads(TRANSCRIPTS).reads(SPEECH);
        let reply = me.join_phase(placed(REPLY_MONITORS)).observes();
        reply.reads(SETTINGS).reads(WORLD).reads(NEWS).reads(REQUESTS);
        me.uploads(REQUESTS);
    }

    async fn run(self, link: &mut Link) -> Result {
        let mut proxy = None;
        let outcome = self.serve(&mut proxy, link).await;
        proxy.into_iter().flat_map(Proxy::finish).for_each(|fault| link.report_unsaved(fault));
        outcome
    }
}

impl MonitorProxy {
    /// The proxy opens in its first phase, which after a restart or a restore is not `OPEN_LOGS`.
    async fn serve(&self, proxy: &mut Option<Proxy>, link: &mut Link) -> Result {
        let name = link.name().to_owned();
        loop {
            let has_mail = async {
                match proxy {
                    Some(proxy) => proxy.has_mail().await,
                    None => pending().await,
                }
            };
            tokio::select! {
                // Phases go first, so that monitors are answered from the latest world.
                biased;
                due = link.next_phase() => {
                    let Some(due) = due else { return Ok(()) };
                    link.cycle(due, |cycle| match proxy {
                        Some(proxy) => proxy.cycle(cycle),
                        None => proxy.insert(Proxy::open(self, &name, cycle)?).cycle(cycle),
                    })?;
                }
                () = has_mail => {}
            }
            for request in proxy.iter_mut().flat_map(Proxy::read_mail) {
                link.upload(REQUESTS, request)?;
            }
        }
    }
}
