//! What a sweep and its workers say to each other, as lines of JSON over a socket.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use fuss_study::sweep::{Outcome, Plan, RunName};
use rustix::net::{RecvFlags, recv};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const LOOK_UP_EVERY: Duration = Duration::from_millis(50);

/// The first that a worker gets. Its paths are relative where they can be, so that they may hold on
/// another host.
#[derive(Clone, Deserialize, Serialize)]
pub struct Brief {
    pub plan: Plan,
    /// The sweep's current folder.
    pub here: PathBuf,
    /// The scenario's `program` if the worker has to be that, and the folder in which it starts.
    pub program: Option<(Vec<String>, PathBuf)>,
    pub shows_output: bool,
    /// The worker does one run, itself, and ends.
    pub is_for_one_run: bool,
}

#[derive(Deserialize, Serialize)]
pub struct Job {
    #[serde(flatten)]
    pub run: RunName,
    pub values: Vec<String>,
    /// For its logs, if any are kept.
    pub folder: Option<PathBuf>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    /// To the brief.
    Ready,
    /// The sweep cannot go on.
    Refusal(String),
    /// With what Python makes its `Report` of.
    Done { outcome: Outcome, report: Option<serde_json::Value> },
}

pub enum Silence {
    Closed,
    /// The one who waited has stopped doing so.
    GivenUp,
}

pub struct Line(BufReader<UnixStream>);

impl Line {
    pub fn new(socket: UnixStream) -> io::Result<Self> {
        socket.set_read_timeout(Some(LOOK_UP_EVERY))?;
        Ok(Self(BufReader::new(socket)))
    }

    /// If the other end is gone, the next [`Self::receive`] says so.
    pub fn send(&self, message: &impl Serialize) {
        let mut line = serde_json::to_vec(message).unwrap_or_default();
        line.push(b'\n');
        self.0.get_ref().write_all(&line).ok();
    }

    pub fn receive<T: DeserializeOwned>(
        &mut self,
        mut keeps_waiting: impl FnMut() -> bool,
    ) -> Result<T, Silence> {
        let mut line = Vec::new();
        loop {
            match self.0.read_until(b'\n', &mut line).map_err(|error| error.kind()) {
                Err(ErrorKind::WouldBlock) if keeps_waiting() => {}
                Err(ErrorKind::WouldBlock) => return Err(Silence::GivenUp),
                _ => return serde_json::from_slice(&line).map_err(|_| Silence::Closed),
            }
        }
    }

    pub fn close(&self) {
        self.0.get_ref().shutdown(Shutdown::Both).ok();
    }

    pub fn is_closed(&self) -> bool {
        matches!(
            recv(self.0.get_ref(), &mut [0], RecvFlags::PEEK | RecvFlags::DONTWAIT),
            Ok((_, 0))
        )
    }
}
