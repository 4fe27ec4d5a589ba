//! One of a match's two teams: starting it, and noticing when it lets the match down.

use std::fs::File;
use std::net::{IpAddr, SocketAddr};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, mem};

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{PlayMode, PlayerId, Side, World};
use libfuss::Result;
use libfuss::internal::Run;

use super::team_process::TeamProcess;

pub const BUILT_IN: &str = "builtin";

const MOST_BYTES_SHOWN: u64 = 2000;
const MOST_LINES_SHOWN: usize = 15;

/// Dropping this stops the team.
pub struct Contestant {
    side: Side,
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
        side: Side,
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
    pub fn has_taken_side(&self, world: &World) -> bool {
        match self.kind {
            Kind::BuiltIn(_) => world[self.side].size == u32::from(PlayerId::PER_SIDE),
            Kind::Outside(_) => world[self.side].size > 0,
        }
    }

    pub fn check(&mut self, run: &Run, world: &World) -> Result {
        let fault = match &mut self.kind {
            // A team may well be surprised that the server has gone.
            Kind::BuiltIn(team) => team.fault().filter(|_| !run.has_ended(Duration::ZERO)),
            Kind::Outside(_) if world[self.side].size > 0 => None,
            Kind::Outside(team) => team.reason_for_absence(world),
        };
        fault.map_or(Ok(()), |fault| Err(format!("the {} team {fault}", word(self.side)).into()))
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
            Ok(Ok(())) => Some("left, having heard nothing from the server for too long".into()),
            Ok(Err(error)) => Some(format!("could not play: {error}")),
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

    /// Nothing, as long as it may still come.
    fn reason_for_absence(&self, world: &World) -> Option<String> {
        let what = if self.process.as_ref().is_some_and(TeamProcess::has_failed) {
            "did not join, since its command failed."
        } else if world.clock.time > 0 || world.mode != PlayMode::BeforeKickOff {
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

fn word(side: Side) -> &'static str {
    side.pick("left", "right")
}

fn output_file(side: Side, run_dir: Option<&Path>) -> Result<File> {
    let Some(path) = run_dir.map(|folder| folder.join(format!("{}-team.log", word(side)))) else {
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
