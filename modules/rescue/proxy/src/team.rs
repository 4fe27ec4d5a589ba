//! A team that the proxy starts itself: first to precompute, if it does, and then to play.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use fuss_sdk::Result;

use crate::sessions::Sessions;

/// What a precomputation still gets once all its agents are through, since some never end.
const AFTERWORK: Duration = Duration::from_secs(5);

/// A shell command under way. Dropping it ends all that it has started.
pub trait Process: Sized + Send + 'static {
    fn start(command: &str) -> Result<Self>;

    /// How it has ended, if it has. The error completes a sentence about it.
    fn ending(&self) -> Option<std::result::Result<(), String>>;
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

    /// Fails if the team has failed, and moves on from a precomputation that is over.
    pub fn check(&mut self, sessions: &mut Sessions) -> Result {
        let (ending, is_empty) =
            (self.process.as_ref().and_then(P::ending), sessions.absent() == sessions.seats());
        if let Some(Err(how)) = ending.as_ref().filter(|_| is_empty) {
            return Err(format!("the team {how}. Its command was: {}", self.command).into());
        }
        let is_through = sessions.visitors.len() == sessions.seats();
        self.through_since = is_through.then(|| self.through_since.unwrap_or_else(Instant::now));
        // A script may end at once, and leave its agents running in the background.
        let has_left = ending.is_some() && is_empty && !sessions.visitors.is_empty();
        let patience = Duration::from_millis(sessions.settings.proxy.connect_ms.into());
        let is_overdue = self.started.elapsed() >= patience;
        let is_over = has_left
            || is_overdue
            || self.through_since.is_some_and(|it| it.elapsed() >= AFTERWORK);
        if let Some(command) = self.to_play.take_if(|_| is_over) {
            self.expect_visitors(sessions)?;
            if !is_through && !has_left {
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

    /// For when the time to connect is over. A run of resting agents would pass for the team's.
    pub fn expect_visitors(&self, sessions: &Sessions) -> Result {
        if !sessions.visitors.is_empty() {
            return Ok(());
        }
        Err(format!(
            "no agent of the team has connected. Its command must pass on {{host}} and {{port}}; \
             if it is just slow, raise kernel.startup.connect-time. The command was: {}",
            self.command
        )
        .into())
    }
}
