//! Ending a group of processes, even if this one is killed first.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A shell that kills a process group as soon as its input closes: when this is dropped, or when
/// this process dies.
pub struct GroupGuard(Child);

impl GroupGuard {
    pub fn new(group: u32) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").arg(format!("read -r _; kill -s KILL -- -{group}"));
        // In a group of its own, which Ctrl-C does not reach.
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self)
    }
}

impl Drop for GroupGuard {
    fn drop(&mut self) {
        // This closes its input first.
        self.0.wait().ok();
    }
}
