//! One of a match's two teams: starting it, and noticing when it lets the match down.

use std::fs::File;
use std::net::{IpAddr, SocketAddr};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::{io, mem};

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{Clock, PlayerId, Team};
use libfuss::Result;

use super::team_process::TeamProcess;

pub const BUILT_IN: &str = "builtin";

const MOST_BYTES_SHOWN: u64 = 2000;
const MOST_LINES_SHOWN: usize = 15;

/// Dropping this stops the team.
pub struct Contestant {
    /// `left` or `right`.
    side: &'static str,
    is_started: bool,
    kind: Kind,
}

enum Kind {
    BuiltIn(BuiltIn),
    Outside(Outside),
}

struct BuiltIn {
    server: SocketAddr,
    name: String,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

struct Outside {
    command: String,
    output: File,
    process: Option<TeamProcess>,
}

impl Contestant {
    /// `team` is [`BUILT_IN`], or a command with blanks to fill in.
    pub fn new(
        side: &'static str,
        team: &str,
        name: &str,
        host: IpAddr,
        server: &ServerOptions,
        run_dir: Option<&Path>,
    ) -> Result<Self> {
        let kind = if team == BUILT_IN {
            let server = SocketAddr::new(host, server.port.try_into()?);
            Kind::BuiltIn(BuiltIn { server, name: name.into(), stop: Arc::default(), thread: None })
        } else {
            let command = team
                .replace("{host}", &host.to_string())
                .replace("{port}", &server.port.to_string())
                .replace("{coach_port}", &server.olcoach_port.to_string())
                .replace("{name}", name);
            Kind::Outside(Outside { command, output: output_file(side, run_dir)?, process: None })
        };
        Ok(Self { side, is_started: false, kind })
    }

    /// Does nothing after the first time.
    pub fn start(&mut self) -> Result {
        if mem::replace(&mut self.is_started, true) {
            return Ok(());
        }
        match &mut self.kind {
            Kind::BuiltIn(team) => team.start(),
            Kind::Outside(team) => team.start(),
        }
    }

    /// Whether the other team may now join. A built-in team joins whole first, so that the order
    /// of the players is the same in every run.
    pub fn has_taken_side(&self, joined: &Team) -> bool {
        match self.kind {
            Kind::BuiltIn(_) => joined.size == u32::from(PlayerId::PER_SIDE),
            Kind::Outside(_) => joined.size > 0,
        }
    }

    /// `joined` is the server's record of this side.
    pub fn check(&mut self, joined: &Team, clock: Clock, run_has_ended: bool) -> Result {
        let fault = match &mut self.kind {
            // A team may well be surprised that the server has gone.
            Kind::BuiltIn(_) if run_has_ended => None,
            Kind::BuiltIn(team) => team.fault(),
            Kind::Outside(team) => team.fault(joined, clock),
        };
        fault.map_or(Ok(()), |fault| Err(format!("the {} team {fault}", self.side).into()))
    }
}

impl BuiltIn {
    fn start(&mut self) -> Result {
        let (server, name, stop) = (self.server, self.name.clone(), Arc::clone(&self.stop));
        let play = move || fuss_soccer_team::Team::join(server, &name)?.play(&stop);
        self.thread = Some(thread::Builder::new().name(self.name.clone()).spawn(play)?);
        Ok(())
    }

    fn fault(&mut self) -> Option<String> {
        match self.thread.take_if(|thread| thread.is_finished())?.join() {
            Ok(played) => played.err().map(|error| format!("could not play on: {error}")),
            Err(_) => Some("panicked".into()),
        }
    }
}

impl Drop for BuiltIn {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

impl Outside {
    fn start(&mut self) -> Result {
        self.process = Some(TeamProcess::start(&self.command, Some(&self.output))?);
        Ok(())
    }

    fn fault(&self, joined: &Team, clock: Clock) -> Option<String> {
        let what = if joined.size > 0 {
            return None;
        } else if self.process.as_ref().is_some_and(TeamProcess::has_failed) {
            "did not join, since its command failed."
        } else if clock.time > 0 {
            "did not join in time. Its command must pass on {host}, {port} and {name}; if it is \
             just slow, raise server::connect_wait."
        } else {
            return None;
        };
        let output = end_of(&self.output).unwrap_or_else(|error| error.to_string());
        let heading = if output.is_empty() { "It printed nothing." } else { "Its output ends:" };
        Some(format!("{what}\nThe command was: {}\n{heading}{output}", self.command))
    }
}

fn output_file(side: &str, run_dir: Option<&Path>) -> Result<File> {
    let Some(path) = run_dir.map(|folder| folder.join(format!("{side}-team.log"))) else {
        let refusal = |error| format!("cannot make a temporary file: {error}. Give a --run-dir.");
        return Ok(tempfile::tempfile().map_err(refusal)?);
    };
    let file = File::options().read(true).write(true).create(true).truncate(true).open(&path);
    Ok(file.map_err(|e| format!("cannot write {}: {e}. Give another --run-dir.", path.display()))?)
}

/// The last lines, each indented after a line break.
fn end_of(output: &File) -> io::Result<String> {
    let start = output.metadata()?.len().saturating_sub(MOST_BYTES_SHOWN);
    let mut bytes = [0; MOST_BYTES_SHOWN as usize];
    let length = output.read_at(&mut bytes, start)?;
    let text = String::from_utf8_lossy(&bytes[..length]);
    let skipped = text.lines().count().saturating_sub(MOST_LINES_SHOWN);
    let shown = |line: &str| format!("\n  {}", line.replace(char::is_control, " "));
    Ok(text.lines().skip(skipped).map(shown).collect())
}
