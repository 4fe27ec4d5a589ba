//! A team's start command, and every process that it starts.

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use libfuss::Result;
use libfuss::internal::Guard;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

/// How long an interrupted team has to close its files.
const EXIT_PATIENCE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(10);

/// Dropping this ends the processes.
pub struct TeamProcess {
    /// Leads the team's process group. It is reaped only at the end, so that the group's number
    /// cannot pass to a stranger.
    shell: Child,
    guard: Option<Guard>,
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
        guard.mark(&mut start, "team");
        let shell = start.stdin(Stdio::null()).spawn()?;
        guard.add_group(shell.id());
        Ok(Self { shell, guard: Some(guard) })
    }

    /// Success says nothing, since most start scripts leave their players in the background.
    pub fn has_failed(&self) -> bool {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let ended = process::waitid(WaitId::Pid(Pid::from_child(&self.shell)), peek);
        ended.ok().flatten().is_some_and(|status| status.exit_status() != Some(0))
    }
}

impl Drop for TeamProcess {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.shell);
        let deadline = Instant::now() + EXIT_PATIENCE;
        process::kill_process_group(group, Signal::INT).ok();
        let is_there = || process::test_kill_process_group(group).is_ok();
        while self.shell.try_wait().is_ok() && is_there() && Instant::now() < deadline {
            thread::sleep(POLL);
        }
        self.guard = None;
        self.shell.kill().and_then(|()| self.shell.wait()).ok();
    }
}
