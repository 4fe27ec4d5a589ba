//! The hosts that one module lists, and when it moves from one to the next.

use std::sync::Arc;
use std::time::Duration;

use fskernel::Hub;
use humantime::format_duration;

use super::host::{Host, Standing};
use super::session::Session;
use crate::process::Exit;

/// With nowhere to move to, a module waits this many of its host's timeouts, as for a reboot.
const TIMEOUTS_TO_GIVE_UP: u32 = 60;
const POLL: Duration = Duration::from_millis(20);

pub struct Itinerary {
    /// The module's present one comes first.
    hosts: Vec<Arc<Host>>,
}

impl Itinerary {
    /// There is at least one.
    pub(super) fn new(hosts: Vec<Arc<Host>>) -> Self {
        Self { hosts }
    }

    pub fn host(&self) -> &str {
        &self.hosts[0].name
    }

    /// Starts a process for the module as soon as a host is there for it, and waits for its end. `None`
    /// if it is lost with that host.
    pub async fn run(&mut self, module: &str, hub: &Arc<Hub>) -> Result<Option<Exit>, String> {
        while hub.look(|kernel| kernel.ending().is_none()) {
            if let Some(session) = self.choose(module)? {
                return session.run(module, hub).await;
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(None)
    }

    fn choose(&mut self, module: &str) -> Result<Option<Arc<Session>>, String> {
        let (from, timeout) = (self.host().to_owned(), self.hosts[0].timeout());
        let (lost_for, fault) = match self.hosts[0].standing() {
            Standing::Up(session) => return Ok(Some(session)),
            Standing::Lost { since, fault } if since.elapsed() >= timeout => {
                (since.elapsed(), fault)
            }
            _ => return Ok(None),
        };
        let is_up = |host: &Arc<Host>| matches!(host.standing(), Standing::Up(_));
        if let Some(next) = self.hosts.iter().position(is_up) {
            self.hosts.rotate_left(next);
            let host = self.host();
            tracing::warn!(module, host, "module `{module}` moves from host `{from}` to `{host}`");
        } else if lost_for >= timeout * TIMEOUTS_TO_GIVE_UP {
            let patience = format_duration(timeout * TIMEOUTS_TO_GIVE_UP);
            return Err(format!(
                "module `{module}` has nowhere to run, and its host `{from}` has been lost for \
                 {patience}: {fault} A module may list more hosts to move to."
            ));
        }
        Ok(None)
    }
}
