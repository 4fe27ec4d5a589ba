//! A host's launch command at work, and what it means when no outpost answers.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::Arc;
use std::time::Duration;

use fskernel::signals::LIFELINE_VARIABLE;
use fskernel::{LOG_FORMAT_VARIABLE, temporary_folder, with_advice};
use humantime::format_duration;

use super::route::{NO_FOLDER, NO_PROGRAM, REACHED, Route};
use crate::environment::cargo_variables;
use crate::guard::Guard;
use crate::last_lines::last_lines;
use crate::link::{GREETING, version};
use crate::process::detach_from_terminal;

/// How long logging in may take, unless the host's timeout is longer.
const LOGIN_PATIENCE: Duration = Duration::from_secs(10);
/// The program may be one that is compiled first.
const START_PATIENCE: Duration = Duration::from_mins(30);
const NAP: Duration = Duration::from_millis(100);
const MOST_LINE_BYTES: u64 = 4096;
/// What a login or a program may print before the greeting.
const MOST_LINES: usize = 10_000;

/// Dropping this kills the command.
pub struct Contact {
    /// Its standard input and output. Unlike a pipe, it can be shut under a thread that waits for it.
    pub socket: UnixStream,
    command: Child,
    guard: Arc<Guard>,
    complaints: File,
    /// How much of those came before the greeting.
    old_complaints: u64,
}

impl Contact {
    pub fn start(route: &Route, guard: &Arc<Guard>) -> Result<Self, String> {
        Self::spawn(route, guard)
            .map_err(|error| format!("cannot run `{}`: {}", route.typed, with_advice(&error)))
    }

    fn spawn(route: &Route, guard: &Arc<Guard>) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let complaints = tempfile::tempfile_in(temporary_folder())?;
        let mut command = Command::new(&route.launch[0]);
        command.args(&route.launch[1..]).arg("sh").current_dir(&route.here);
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs));
        command.stderr(complaints.try_clone()?);
        command.env_remove(LIFELINE_VARIABLE).env_remove(LOG_FORMAT_VARIABLE);
        cargo_variables().for_each(|name| _ = command.env_remove(name));
        detach_from_terminal(&mut command);
        let command = command.spawn()?;
        guard.add_group(command.id());
        Ok(Self { socket, command, guard: Arc::clone(guard), complaints, old_complaints: 0 })
    }

    /// Waits for the outpost's greeting, while that `is_wanted`. Gives all that follows it.
    pub fn greet(
        &mut self,
        route: &Route,
        timeout: Duration,
        is_wanted: impl Fn() -> bool,
    ) -> Result<BufReader<UnixStream>, String> {
        let failed = |error: io::Error| with_advice(&error);
        let mut input = BufReader::new(self.socket.try_clone().map_err(failed)?);
        self.socket.set_read_timeout(Some(NAP)).map_err(failed)?;
        // A command that has ended already says why below.
        self.socket.write_all(route.script().as_bytes()).ok();
        let (mut is_reached, mut patience) = (false, timeout.max(LOGIN_PATIENCE));
        for _ in 0..MOST_LINES {
            let line = match read_line(&mut input, patience, &is_wanted) {
                Err(error) if error.kind() == ErrorKind::TimedOut => {
                    return Err(silence(route, is_reached, patience));
                }
                Err(_) => break,
                Ok(line) => line,
            };
            match line.trim_end_matches('\n') {
                REACHED => (is_reached, patience) = (true, START_PATIENCE),
                NO_FOLDER => return Err(no_folder(route)),
                NO_PROGRAM => return Err(no_program(route)),
                line if line.strip_suffix('\r').is_some_and(|it| it.ends_with(REACHED)) => {
                    return Err(format!("`{}` gives it a terminal. Leave out -t.", route.typed));
                }
                line if let Some((_, theirs)) = line.split_once(GREETING) => {
                    check_version(theirs)?;
                    self.old_complaints = self.complaints.metadata().map_err(failed)?.len();
                    return self.socket.set_read_timeout(None).map(|()| input).map_err(failed);
                }
                _ => {}
            }
        }
        Err(no_outpost(route, is_reached, self.complaint()))
    }

    /// The line that says best why it has ended, of those that it has printed since the greeting.
    pub fn complaint(&self) -> Option<String> {
        let is_news = self.complaints.metadata().ok()?.len() > self.old_complaints;
        let lines = last_lines(&self.complaints).ok().filter(|_| is_news)?;
        let error = lines.iter().find(|line| line.starts_with("error"));
        let line = error.or(lines.iter().rfind(|line| !line.trim().is_empty()))?;
        Some(line.trim().trim_start_matches("error: ").trim_end_matches('.').into())
    }
}

impl Drop for Contact {
    fn drop(&mut self) {
        self.socket.shutdown(Shutdown::Both).ok();
        self.guard.end_group(self.command.id());
        self.command.wait().ok();
    }
}

fn read_line(
    input: &mut impl BufRead,
    patience: Duration,
    is_wanted: impl Fn() -> bool,
) -> io::Result<String> {
    let (mut line, mut waited) = (Vec::new(), Duration::ZERO);
    while waited < patience && is_wanted() {
        match input.take(MOST_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(_) => return Ok(String::from_utf8_lossy(&line).into()),
            Err(error) if error.kind() == ErrorKind::WouldBlock => waited += NAP,
            Err(error) => return Err(error),
        }
    }
    Err(ErrorKind::TimedOut.into())
}

fn check_version(theirs: &str) -> Result<(), String> {
    match version() {
        ours if ours == theirs => Ok(()),
        ours => Err(format!(
            "its FUSS is version {theirs}, and this one is {ours}. Install the same on both, or give \
             the host another `program`."
        )),
    }
}

fn silence(route: &Route, is_reached: bool, patience: Duration) -> String {
    let (launch, patience) = (&route.typed, format_duration(patience));
    match is_reached {
        true => {
            format!("its program has not started within {patience}. Check the host's `program`.")
        }
        false if route.is_in_cluster => {
            format!(
                "the cluster has not placed it within {patience}. It needs a node with a free CPU."
            )
        }
        false => format!(
            "`{launch}` has not reached it within {patience}. See that it is up, or give the host a \
             longer `timeout`."
        ),
    }
}

fn no_folder(route: &Route) -> String {
    let folder = &route.folders[0];
    format!(
        "it has no folder {folder}. Copy the scenario's folder there, or give the host its `folder`."
    )
}

fn no_program(route: &Route) -> String {
    let names = Vec::from_iter(route.programs.iter().map(|words| format!("`{}`", words[0])));
    let names = names.join(" or ");
    format!("it has no program {names}. Install that there, or give the host its `program`.")
}

fn no_outpost(route: &Route, is_reached: bool, complaint: Option<String>) -> String {
    let launch = &route.typed;
    match (is_reached, complaint) {
        (false, Some(complaint)) if route.is_in_cluster => format!("{complaint}."),
        (false, Some(complaint)) => format!(
            "`{launch}` has failed: {complaint}. See that `{launch} true` works here with no question."
        ),
        (false, None) => format!(
            "`{launch}` has ended without a word. It must run its arguments there, and pass standard \
             input on, as `kubectl exec` does with -i."
        ),
        (true, complaint) => format!(
            "its program cannot serve this run{}. Install the same version of FUSS there, or give the \
             host another `program`.",
            complaint.map(|it| format!(": {it}")).unwrap_or_default()
        ),
    }
}
