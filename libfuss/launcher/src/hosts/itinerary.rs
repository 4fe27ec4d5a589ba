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
            Standing::Lost { since, fault } => (since.elapsed(), fault),
            Standing::Sought | Standing::Refused(_) => return Ok(None),
        };
        let is_up = |host: &Arc<Host>| matches!(host.standing(), Standing::Up(_));
        match course(lost_for, timeout, self.hosts.iter().position(is_up)) {
            Course::Wait => {}
            Course::MoveTo(next) => {
                self.hosts.rotate_left(next);
                let host = self.host();
                tracing::warn!(
                    module,
                    host,
                    "module `{module}` moves from host `{from}` to `{host}`"
                );
            }
            Course::GiveUp => {
                let patience = format_duration(timeout * TIMEOUTS_TO_GIVE_UP);
                return Err(format!(
                    "module `{module}` has nowhere to run, and its host `{from}` has been lost for \
                     {patience}: {fault} A module may list more hosts to move to."
                ));
            }
        }
        Ok(None)
    }
}

#[derive(Debug, PartialEq)]
enum Course {
    Wait,
    MoveTo(usize),
    GiveUp,
}

/// For a module whose host is lost. `next` is the first of its list that is up.
fn course(lost_for: Duration, timeout: Duration, next: Option<usize>) -> Course {
    match next {
        Some(next) if lost_for >= timeout => Course::MoveTo(next),
        None if lost_for >= timeout * TIMEOUTS_TO_GIVE_UP => Course::GiveUp,
        _ => Course::Wait,
    }
}

#[test]
fn a_module_moves_after_one_timeout_and_gives_up_after_sixty() {
    let after = |seconds, next| course(Duration::from_secs(seconds), Duration::from_secs(10), next);
    assert_eq!([after(9, Some(2)), after(10, Some(2))], [Course::Wait, Course::MoveTo(2)]);
    assert_eq!([after(599, None), after(600, None)], [Course::Wait, Course::GiveUp]);
}
