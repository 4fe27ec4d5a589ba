//! A team's start command, and every process that it starts.

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use libfuss::Result;
use libfuss::internal::{Guard, Reprieve};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

/// How long a team has after SIGINT. What a script starts with `&` ignores that, so SIGTERM follows.
const AFTER_INTERRUPT: Duration = Duration::from_secs(3);
/// How long it then has to save what it has learnt.
const AFTER_TERMINATE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(10);
const LABEL: &str = "team";

/// Dropping this ends the processes.
pub struct TeamProcess {
    /// Leads the team's process group. It is reaped only at the end, so that the group's number
    /// cannot pass to a stranger.
    shell: Child,
    guard: Guard,
    interrupted: Option<Instant>,
}

impl TeamProcess {
    /// Without an `output` file, the team prints where the launcher does.
    pub fn start(command: &str, output: Option<&File>) -> Result<Self> {
        Self::spawn(command, output)
            .map_err(|error| format!("cannot run `{command}` with /bin/sh: {error}").into())
    }

    fn spawn(command: &str, output: Option<&File>) -> io::Result<Self> {
        let mut start = Command::new("/bin/sh");
        // In a process group of its own, which Ctrl-C does not reach.
        start.arg("-c").arg(command).process_group(0);
        if let Some(file) = output {
            start.stdout(file.try_clone()?).stderr(file.try_clone()?);
        }
        let guard = Guard::new()?;
        guard.mark(&mut start, LABEL);
        let shell = start.stdin(Stdio::null()).spawn()?;
        guard.add_group(shell.id());
        Ok(Self { shell, guard, interrupted: None })
    }

    /// How the command has ended, if it has. Success says nothing, since most start scripts leave
    /// their players in the background.
    pub fn ending(&self) -> Option<std::result::Result<(), String>> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = process::waitid(WaitId::Pid(Pid::from_child(&self.shell)), peek).ok()??;
        Some(match status.exit_status() {
            Some(0) => Ok(()),
            Some(127) => {
                Err("ended with status 127, which means that a program was not found".into())
            }
            Some(code) => Err(format!("ended with status {code}")),
            None => Err("was ended by a signal".into()),
        })
    }

    /// Tells it that the match is over. Call this for all teams before any is dropped.
    pub fn interrupt(&mut self) {
        if self.interrupted.is_none() {
            self.interrupted = Some(Instant::now());
            self.guard.signal(self.shell.id(), LABEL, Signal::INT);
        }
    }

    fn ends_by(&self, deadline: Instant) -> bool {
        let is_there = || !self.guard.members(self.shell.id(), LABEL).is_empty();
        while Instant::now() < deadline && is_there() {
            thread::sleep(POLL);
        }
        !is_there()
    }
}

impl Drop for TeamProcess {
    fn drop(&mut self) {
        let _reprieve = Reprieve::begin();
        self.interrupt();
        if !self.ends_by(self.interrupted.unwrap_or_else(Instant::now) + AFTER_INTERRUPT) {
            self.guard.signal(self.shell.id(), LABEL, Signal::TERM);
            let deadline = Instant::now() + AFTER_TERMINATE;
            if !self.ends_by(Instant::now() + AFTER_INTERRUPT) {
                let seconds = AFTER_TERMINATE.as_secs();
                tracing::info!(
                    "a team is still running. It is killed {seconds} s after its SIGTERM."
                );
                self.ends_by(deadline);
            }
        }
        self.guard.end_group(self.shell.id());
        self.shell.wait().ok();
    }
}
