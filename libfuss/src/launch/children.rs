//! Modules as child processes. This is the only part of the launcher that is particular to Linux.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use fskernel::{Address, CREDENTIALS_VARIABLE, Hub, LOG_FORMAT_VARIABLE, Server, logs_are_json};
use rustix::process::{Signal, set_parent_process_death_signal};
use tokio::process::{Child, Command};
use tokio::sync::watch;

use super::{
    GroupGuard, HANDED_OVER_IN, KERNEL_VARIABLE, LAUNCHED, MODULE_VARIABLE, cargo_variables,
};
use crate::Result;

/// How long a module that has left the run may take to exit.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// How to start a module's process.
pub struct Launch {
    pub name: String,
    pub words: Vec<OsString>,
    /// Where a scenario's `command` runs. `None` for this program itself.
    pub folder: Option<PathBuf>,
    pub restarts: u32,
}

struct Process {
    child: Child,
    /// A command that is a script may start processes of its own.
    _group: Option<GroupGuard>,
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
    pub fn spawn(&self, launch: Launch, server: &Server) -> Result {
        let _context = server.runtime.enter();
        let first = launch.start(&server.address)?;
        let (hub, address) = (Arc::clone(&server.hub), server.address.clone());
        let (run_is_over, alive) = (self.run_is_over.subscribe(), self.watchers.0.clone());
        tokio::spawn(async move {
            if let Err(reason) = launch.keep_alive(first, &hub, &address, run_is_over).await {
                hub.act(|kernel| kernel.give_up_on(&launch.name, reason));
            }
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

impl Launch {
    fn start(&self, kernel: &Address) -> std::result::Result<Process, String> {
        let Self { name, words, folder, .. } = self;
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null());
        command
            .env(KERNEL_VARIABLE, kernel.to_string())
            .env(MODULE_VARIABLE, name)
            .env(LAUNCHED, "1");
        command.env(LOG_FORMAT_VARIABLE, if logs_are_json() { "json" } else { "text" });
        command.env_remove(HANDED_OVER_IN).env_remove(CREDENTIALS_VARIABLE);
        cargo_variables().for_each(|name| _ = command.env_remove(name));
        tie_to_launcher(&mut command, folder.as_deref());
        let started = command.spawn().and_then(|child| {
            let group = child.id().filter(|_| folder.is_some()).map(GroupGuard::new).transpose()?;
            Ok(Process { child, _group: group })
        });
        started.map_err(|e| format!("cannot start module `{name}` with {}: {e}", program.display()))
    }

    /// Starts the module again each time its process ends, until the run does or it is no use.
    async fn keep_alive(
        &self,
        mut process: Process,
        hub: &Hub,
        kernel: &Address,
        mut run_is_over: watch::Receiver<bool>,
    ) -> std::result::Result<(), String> {
        let Self { name, restarts, .. } = self;
        for restart in 1.. {
            let pid = process.child.id().unwrap_or_default();
            let Some(status) = process.ended(&mut run_is_over).await else { break };
            if hub.look(|kernel| kernel.was_replaced(name, pid)) {
                tracing::info!(module = name, "another process has taken over as module `{name}`");
                break;
            }
            let ended =
                format!("the process of module `{name}` ended before the run did ({status})");
            // One that exits by itself before it has ever joined is a mistake, and no accident.
            let was_working =
                status.signal().is_some() || hub.look(|kernel| kernel.has_joined(name));
            if !was_working {
                return Err(format!(
                    "{ended}, and had never joined it. See what it printed, and that it connects: \
                     in Python, with its class's `main()`."
                ));
            } else if !hub.act(|kernel| kernel.note_exit(name)) || *restarts == 0 {
                return Err(ended);
            } else if restart > *restarts {
                return Err(format!(
                    "{ended}, and it has been restarted {restarts} times. Mend it, or allow more \
                     with `restarts` in its section of the scenario."
                ));
            }
            tracing::warn!(
                module = name,
                "{ended}. Restart {restart} of at most {restarts} follows."
            );
            process = self.start(kernel)?;
        }
        Ok(())
    }
}

impl Process {
    /// `None` if it outlasted the run, and had to be killed.
    async fn ended(mut self, run_is_over: &mut watch::Receiver<bool>) -> Option<ExitStatus> {
        let overdue = async {
            run_is_over.wait_for(|&over| over).await.ok();
            tokio::time::sleep(EXIT_PATIENCE).await;
        };
        tokio::select! {
            status = self.child.wait() => status.ok(),
            () = overdue => self.child.kill().await.ok().and(None),
        }
    }
}

/// Ctrl-C and its like go to a whole process group, but only the launcher can end the run in good
/// order. So our own children ignore them, and stay in the group, where scripts expect them. A
/// foreign one would pass that deafness on to all it starts, and gets a group of its own instead.
/// Either is killed if the launcher dies.
#[allow(unsafe_code)]
fn tie_to_launcher(command: &mut Command, folder: Option<&Path>) {
    let ignored: &[_] = match folder {
        None => &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP],
        Some(folder) => {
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
