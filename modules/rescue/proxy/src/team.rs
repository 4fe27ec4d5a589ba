//! A team that the proxy starts itself: first to precompute, if it does, and then to play.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use fuss_sdk::{Error, Result};

use crate::sessions::Sessions;

/// What a precomputation still gets once all its agents are through, since some never end.
const AFTERWORK: Duration = Duration::from_secs(5);
/// For a team to end by itself, once its agents have left or have been told to.
const GRACE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(5);
/// A team has failed if none of its platoon agents has acted in time in so many first steps.
const FIRST_STEPS: u32 = 10;

/// A shell command under way. Dropping it ends all that it has started.
pub trait Process: Sized + Send + Sync + 'static {
    fn start(command: &str) -> Result<Self>;

    /// How it has ended, if it has. The error completes a sentence about it.
    fn ending(&self) -> Option<std::result::Result<(), String>>;

    /// Whether anything of it is left, even in the background.
    fn is_running(&self) -> bool;
}

pub struct Team<P> {
    command: String,
    process: Option<P>,
    started: Instant,
    /// While it precomputes: the command that follows.
    to_play: Option<String>,
    through_since: Option<Instant>,
}

impl<P: Process> Team<P> {
    pub fn start(play: &str, precompute: Option<&str>, address: SocketAddr) -> Result<Self> {
        let host: IpAddr = match address.ip() {
            ip if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            ip => ip,
        };
        let filled = |command: &str| {
            command
                .replace("{host}", &host.to_string())
                .replace("{port}", &address.port().to_string())
        };
        Self::run(filled(precompute.unwrap_or(play)), precompute.map(|_| filled(play)))
    }

    fn run(command: String, to_play: Option<String>) -> Result<Self> {
        let process = Some(P::start(&command)?);
        Ok(Self { command, process, started: Instant::now(), to_play, through_since: None })
    }

    pub fn is_precomputing(&self) -> bool {
        self.to_play.is_some()
    }

    /// Before the first step. It fails if the command has, and ends a precomputation that is over.
    pub fn watch_start(&mut self, sessions: &mut Sessions) -> Result {
        let Some(process) = &self.process else { return Ok(()) };
        if let Some(Err(how)) = process.ending().filter(|_| sessions.is_empty()) {
            return Err(self.failure(&how));
        }
        let is_through = sessions.visitors.len() == sessions.seats();
        self.through_since = is_through.then(|| self.through_since.unwrap_or_else(Instant::now));
        let patience = Duration::from_millis(sessions.settings.proxy.connect_ms.into());
        let is_overdue = self.started.elapsed() >= patience;
        let is_over = |_: &mut _| {
            is_overdue
                || self.through_since.is_some_and(|it| it.elapsed() >= AFTERWORK)
                || process.ending() == Some(Ok(())) && !process.is_running()
        };
        if let Some(command) = self.to_play.take_if(is_over) {
            if is_overdue {
                tracing::warn!(
                    "the precomputation is ended, since kernel.startup.connect-time is over"
                );
            }
            self.process = None;
            sessions.free_all();
            *self = Self::run(command, None)?;
        }
        Ok(())
    }

    /// Before each step, since a run of resting agents would pass for the team's.
    pub async fn check(&self, sessions: &Sessions) -> Result {
        let how = if sessions.visitors.is_empty() {
            "has not connected. Its command must pass on {host} and {port}; if it is just slow, raise kernel.startup.connect-time".into()
        } else if sessions.is_empty() {
            let ending = self.let_end().await.and_then(|ending| ending.err());
            ending.unwrap_or("has left before the end of the run".into())
        } else if sessions.idle_start >= Some(FIRST_STEPS) {
            format!(
                "has not acted in time in its first {FIRST_STEPS} steps. If it is just slow, raise kernel.agents.think-time"
            )
        } else {
            return Ok(());
        };
        Err(self.failure(&how))
    }

    pub async fn let_end(&self) -> Option<std::result::Result<(), String>> {
        let (process, deadline) = (self.process.as_ref()?, Instant::now() + GRACE);
        while process.ending().is_none() && Instant::now() < deadline {
            tokio::time::sleep(POLL).await;
        }
        process.ending()
    }

    fn failure(&self, how: &str) -> Error {
        let who = if self.is_precomputing() { "the team's precomputation" } else { "the team" };
        format!("{who} {how}. The command was: {}", self.command).into()
    }
}
