//! Ending a group of processes, even if this one is killed first.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// Kills a process group when it is dropped, or when this process dies.
pub struct GroupGuard {
    group: Pid,
    /// Kills the group as soon as its input closes.
    shell: Child,
}

impl GroupGuard {
    pub fn new(group: u32) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").arg(format!("read -r _; kill -s KILL -- -{group}"));
        // In a group of its own, which Ctrl-C does not reach.
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let group = Pid::from_raw(group.cast_signed()).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(Self { group, shell: shell.spawn()? })
    }
}

impl Drop for GroupGuard {
    fn drop(&mut self) {
        // Not left to the shell: Ctrl-C ends that if it comes before the shell has left our group.
        kill_process_group(self.group, Signal::KILL).ok();
        self.shell.kill().and_then(|()| self.shell.wait()).ok();
    }
}

#[test]
fn the_group_is_killed_even_if_the_shell_has_died() -> io::Result<()> {
    let mut sleeper = Command::new("sleep").arg("20").process_group(0).spawn()?;
    let mut guard = GroupGuard::new(sleeper.id())?;
    guard.shell.kill()?;
    drop(guard);
    assert!(!sleeper.wait()?.success());
    Ok(())
}
