//! A worker, as the one who gives it runs has it.

use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, thread};

use fskernel::signals::LIFELINE_VARIABLE;
use rustix::process::{Pid, Signal, kill_process_group};

use super::line::Line;
use crate::environment::cargo_variables;

const EXIT_PATIENCE: Duration = Duration::from_secs(2);

pub struct Worker {
    pub line: Line,
    /// `None` if it is the caller's.
    process: Option<Child>,
}

impl Worker {
    pub fn through(socket: &Path) -> io::Result<Self> {
        Ok(Self { line: Line::new(UnixStream::connect(socket)?)?, process: None })
    }

    pub fn start(words: &[OsString], folder: Option<&Path>) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = worker_command(words, theirs)?;
        folder.inspect(|folder| _ = command.current_dir(folder));
        Ok(Self { process: Some(command.spawn()?), line: Line::new(ours)? })
    }

    pub fn end(&mut self) -> Option<ExitStatus> {
        self.line.close();
        let (mut process, deadline) = (self.process.take()?, Instant::now() + EXIT_PATIENCE);
        while process.try_wait().ok()?.is_none() {
            if Instant::now() > deadline {
                kill_process_group(Pid::from_child(&process), Signal::KILL).ok();
            }
            thread::sleep(Duration::from_millis(1));
        }
        process.wait().ok()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

/// In a group of its own, so that Ctrl-C makes no failed runs. It ends when its socket closes.
pub fn worker_command(words: &[OsString], socket: UnixStream) -> io::Result<Command> {
    let mut command = Command::new(words.first().ok_or(io::ErrorKind::NotFound)?);
    command.args(&words[1..]).arg("sweep-worker").process_group(0);
    command.stdin(OwnedFd::from(socket)).stdout(io::stderr()).env_remove(LIFELINE_VARIABLE);
    cargo_variables().for_each(|name| _ = command.env_remove(name));
    Ok(command)
}
