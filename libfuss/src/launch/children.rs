//! Modules as child processes. This is the only part of the launcher that is particular to Linux.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use fskernel::{Ending, Hub, Server};
use rustix::process::{Pid, Signal, getpgid, kill_process_group, set_parent_process_death_signal};
use tokio::process::{Child, Command};
use tokio::sync::watch;

use super::{HANDED_OVER_IN, KERNEL_VARIABLE, MODULE_VARIABLE};
use crate::Result;

/// How long a module that has left the run may take to exit.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// Whose program a child runs.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Ours,
    /// A scenario's `command`, which runs in this folder.
    Foreign(&'a Path),
}

/// Dropping this ends the processes, and waits for them.
pub struct Children {
    run_is_over: watch::Sender<bool>,
    /// Each child's watcher has a clone of the sender, so the receiver learns when all are gone.
    watchers: (Option<mpsc::Sender<()>>, mpsc::Receiver<()>),
}

impl Children {
    pub fn new() -> Self {
        let (alive, all_gone) = mpsc::channel();
        Self { run_is_over: watch::Sender::new(false), watchers: (Some(alive), all_gone) }
    }

    /// Call this on a thread that outlasts the run: the child dies with the thread that made it.
    pub fn spawn(&self, name: &str, words: &[OsString], origin: Origin, server: &Server) -> Result {
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null());
        command.env(KERNEL_VARIABLE, server.address.to_string()).env(MODULE_VARIABLE, name);
        command.env_remove(HANDED_OVER_IN);
        tie_to_launcher(&mut command, origin);
        let _context = server.runtime.enter();
        let child = command.spawn().map_err(|error| {
            format!("cannot start module `{name}` with {}: {error}", program.display())
        })?;
        let (hub, run_is_over) = (Arc::clone(&server.hub), self.run_is_over.subscribe());
        let (name, alive) = (name.to_owned(), self.watchers.0.clone());
        tokio::spawn(async move {
            watch_over(child, &name, &hub, run_is_over).await;
            drop(alive);
        });
        Ok(())
    }
}

impl Drop for Children {
    fn drop(&mut self) {
        self.run_is_over.send_replace(true);
        self.watchers.0 = None;
        self.watchers.1.recv().ok();
    }
}

async fn watch_over(mut child: Child, name: &str, hub: &Hub, mut over: watch::Receiver<bool>) {
    let pid = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
    let group = pid.filter(|&pid| getpgid(Some(pid)) == Ok(pid));
    let overdue = async {
        over.wait_for(|&over| over).await.ok();
        tokio::time::sleep(EXIT_PATIENCE).await;
    };
    tokio::select! {
        status = child.wait() => {
            let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
            let error = format!("the process of module `{name}` ended before the run did ({status})");
            hub.act(|kernel| {
                if kernel.ending().is_none() {
                    kernel.end(Ending::Failed(error));
                }
            });
        }
        () = overdue => drop(child.kill().await),
    }
    // A command that is a script may have started processes of its own.
    if let Some(group) = group {
        kill_process_group(group, Signal::KILL).ok();
    }
}

/// Ctrl-C and its like go to a whole process group, but only the launcher can end the run in good
/// order. So our own children ignore them, and stay in the group, where scripts expect them. A
/// foreign one would pass that deafness on to all it starts, and gets a group of its own instead.
/// Either is killed if the launcher dies.
#[allow(unsafe_code)]
fn tie_to_launcher(command: &mut Command, origin: Origin) {
    let ignored: &[_] = match origin {
        Origin::Ours => &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP],
        Origin::Foreign(folder) => {
            command.current_dir(folder).process_group(0);
            // Outside the terminal's own group, printing would stop it under `stty tostop`.
            &[libc::SIGTTOU]
        }
    };
    // SAFETY: between fork and exec this makes only system calls that are async-signal-safe.
    unsafe {
        command.pre_exec(move || {
            for &signal in ignored {
                libc::signal(signal, libc::SIG_IGN);
            }
            set_parent_process_death_signal(Some(Signal::KILL)).map_err(io::Error::from)
        });
    }
}
