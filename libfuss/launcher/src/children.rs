//! Modules as child processes. This and their guard are the launcher's parts that need Linux.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use fskernel::{Hub, LOG_FORMAT_VARIABLE, Server, logs_are_json, with_advice};
use fskernel_core::Ending;
use fuss_client::environment::{
    DEBUG_VARIABLE, KERNEL_VARIABLE, LAUNCHED_VARIABLE, MODULE_VARIABLE,
};
use fuss_grpc::{Address, CREDENTIALS_VARIABLE};
use fuss_sdk::Result;
use rustix::process::{Signal, set_parent_process_death_signal};
use tokio::process::{Child, Command};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::environment::{HANDED_OVER_IN, cargo_variables};
use crate::guard::Guard;
use crate::printed::Printed;
use crate::warm::{Forked, WARM_VARIABLE, Warmth};

/// How long a process that has not joined the run may take to exit, once that is over.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// How to start a module's process.
pub struct ProcessSpec {
    pub name: String,
    pub words: Vec<OsString>,
    /// Where a scenario's `command` runs. `None` for this program itself.
    pub folder: Option<PathBuf>,
    pub restarts: u32,
    pub has_terminal: bool,
    /// Where it may be kept warm.
    pub warm_socket: Option<PathBuf>,
    pub is_fmu: bool,
}

enum Process {
    Started(Child),
    Forked(Forked),
}

#[derive(Clone, Copy)]
pub enum Order {
    /// Kill it and start it again, which is not counted as a restart.
    Restart,
    Kill,
}

/// Dropping this ends the processes, and waits for them.
pub struct Children {
    /// Each child's supervisor hangs up when it is gone.
    supervisors: BTreeMap<String, UnboundedSender<Order>>,
    /// Each supervisor has a clone of the sender, so the receiver learns when all are gone.
    all_gone: (Option<mpsc::Sender<()>>, mpsc::Receiver<()>),
    guard: Option<Arc<Guard>>,
}

/// Sees to one module's processes.
struct Supervisor {
    spec: ProcessSpec,
    hub: Arc<Hub>,
    kernel: Address,
    guard: Arc<Guard>,
    orders: UnboundedReceiver<Order>,
}

impl Children {
    pub fn new(warmth: Option<&Warmth>) -> Self {
        let (alive, all_gone) = mpsc::channel();
        Self {
            supervisors: BTreeMap::new(),
            all_gone: (Some(alive), all_gone),
            guard: warmth.map(|it| Arc::clone(&it.guard)),
        }
    }

    /// Call this on a thread that outlasts the run: the child dies with the thread that made it.
    pub fn spawn(&mut self, spec: ProcessSpec, server: &Server) -> Result {
        let _context = server.runtime.enter();
        let guard = self.guard.take().map_or_else(|| Guard::new().map(Arc::new), Ok);
        let guard = guard.map_err(|e| format!("cannot start /bin/sh: {}", with_advice(&e)))?;
        let (guard, (sender, orders)) = (Arc::clone(self.guard.insert(guard)), unbounded_channel());
        self.supervisors.insert(spec.name.clone(), sender);
        let (hub, kernel) = (Arc::clone(&server.hub), server.address.clone());
        let mut supervisor = Supervisor { spec, hub, kernel, guard, orders };
        let (first, alive) = (supervisor.start()?, self.all_gone.0.clone());
        tokio::spawn(async move {
            if let Err(reason) = supervisor.keep_alive(first).await {
                supervisor.hub.act(|kernel| kernel.give_up_on(&supervisor.spec.name, reason));
            }
            drop((supervisor, alive));
        });
        Ok(())
    }

    pub fn is_running(&self, name: &str) -> bool {
        self.supervisors.get(name).is_some_and(|supervisor| !supervisor.is_closed())
    }

    pub fn order(&self, name: &str, order: Order) {
        self.supervisors.get(name).map(|supervisor| supervisor.send(order));
    }
}

impl Drop for Children {
    fn drop(&mut self) {
        self.all_gone.0 = None;
        self.all_gone.1.recv_timeout(EXIT_PATIENCE).ok();
        self.supervisors.clear();
        self.all_gone.1.recv().ok();
    }
}

impl Process {
    fn id(&self) -> u32 {
        match self {
            Self::Started(child) => child.id().unwrap_or_default(),
            Self::Forked(forked) => forked.pid,
        }
    }

    async fn wait(&mut self) -> io::Result<ExitStatus> {
        match self {
            Self::Started(child) => child.wait().await,
            Self::Forked(forked) => Ok(forked.wait().await),
        }
    }
}

impl Supervisor {
    fn start(&self) -> std::result::Result<Process, String> {
        let ProcessSpec { name, words, folder, has_terminal, warm_socket, is_fmu, .. } = &self.spec;
        if let Some(Ok(forked)) = warm_socket.as_ref().map(|it| Forked::ask(it, &self.kernel)) {
            self.guard.add_group(forked.pid);
            return Ok(Process::Forked(forked));
        }
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(if *has_terminal { Stdio::inherit() } else { Stdio::null() });
        command.env_remove(DEBUG_VARIABLE).envs(has_terminal.then_some((DEBUG_VARIABLE, "1")));
        command
            .env(KERNEL_VARIABLE, self.kernel.to_string())
            .env(MODULE_VARIABLE, name)
            .env(LAUNCHED_VARIABLE, "1");
        command.env(LOG_FORMAT_VARIABLE, if logs_are_json() { "json" } else { "text" });
        if *is_fmu {
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).env("PYTHONUNBUFFERED", "1");
        }
        command.env_remove(WARM_VARIABLE).envs(warm_socket.iter().map(|it| (WARM_VARIABLE, it)));
        command.env_remove(HANDED_OVER_IN).env_remove(CREDENTIALS_VARIABLE);
        cargo_variables().for_each(|name| _ = command.env_remove(name));
        folder.iter().for_each(|folder| _ = command.current_dir(folder));
        // Only the launcher's own group may read the terminal.
        let has_own_group = folder.is_some() && !has_terminal;
        tie_to_launcher(&mut command, has_own_group);
        self.guard.mark(command.as_std_mut(), name);
        let child = command.spawn().map_err(|error| {
            let (program, error) = (program.display(), with_advice(&error));
            format!("cannot start module `{name}` with {program}: {error}")
        })?;
        child.id().filter(|_| has_own_group).inspect(|&leader| self.guard.add_group(leader));
        Ok(Process::Started(child))
    }

    /// Starts the module again each time its process ends, until the run does or it is no use.
    async fn keep_alive(&mut self, mut child: Process) -> std::result::Result<(), String> {
        let (mut restarts, mut last_crash) = (0, None);
        loop {
            let pid = child.id();
            let printed = match &mut child {
                Process::Started(child) => Printed::of(child, &self.spec.name, &self.hub),
                Process::Forked(_) => Printed::default(),
            };
            let ended = tokio::select! {
                status = child.wait() => status.map_err(|_| Order::Kill),
                order = self.orders.recv() => Err(order.unwrap_or(Order::Kill)),
            };
            if let Process::Started(child) = &mut child {
                child.kill().await.ok();
            }
            self.guard.end_group(pid);
            let last_lines = printed.last_lines().await;
            match ended {
                Err(Order::Kill) => return Ok(()),
                Err(Order::Restart) => {}
                Ok(status) if self.is_done_with(status, pid) => return Ok(()),
                Ok(status) => {
                    restarts += 1;
                    self.check_crash(status, &mut last_crash, &last_lines)?;
                    self.allow_restart(status, restarts)?;
                }
            }
            self.guard.end_marked(&self.spec.name);
            child = self.start()?;
        }
    }

    /// Whether the process has ended because its part in the run had.
    fn is_done_with(&self, status: ExitStatus, pid: u32) -> bool {
        let name = &self.spec.name;
        if self.hub.look(|kernel| kernel.was_replaced(name, pid)) {
            tracing::info!(module = name, "another process has taken over as module `{name}`");
            return true;
        }
        let Some(ending) = self.hub.look(|kernel| kernel.ending().cloned()) else { return false };
        // Above those, a shell says that a signal has ended its command.
        if let (Ending::Completed(_), Some(code @ 1..128)) = (ending, status.code()) {
            let fault = format!("its process ended with status {code} after the run");
            self.hub.act(|kernel| kernel.note_bad_closing(name, &fault));
        }
        true
    }

    /// An FMU that has crashed by itself twice at one time would do so for ever.
    fn check_crash(
        &self,
        status: ExitStatus,
        last: &mut Option<Duration>,
        last_lines: &[String],
    ) -> std::result::Result<(), String> {
        let time = self.hub.look(|kernel| kernel.progress().1);
        let is_its_own = self.spec.is_fmu
            && ![Some(libc::SIGKILL), Some(libc::SIGTERM)].contains(&status.signal());
        if !is_its_own || last.replace(time) != Some(time) && self.spec.restarts > 0 {
            return Ok(());
        }
        let said = if last_lines.is_empty() {
            String::new()
        } else {
            format!(" The last that it printed:\n{}", last_lines.join("\n"))
        };
        let (name, time) = (&self.spec.name, humantime::format_duration(time));
        Err(format!("the FMU of module `{name}` has crashed at time {time} ({status}).{said}"))
    }

    fn allow_restart(&self, status: ExitStatus, restart: u32) -> std::result::Result<(), String> {
        let ProcessSpec { name, restarts, .. } = &self.spec;
        let ended = format!("the process of module `{name}` ended before the run did ({status})");
        // One that exits by itself before it has ever joined is a mistake, and no accident.
        if status.signal().is_none() && !self.hub.look(|kernel| kernel.has_joined(name)) {
            return Err(format!(
                "{ended}, and had never joined it. See what it printed, and that it connects: in \
                 Python, with its class's `main()`."
            ));
        } else if !self.hub.act(|kernel| kernel.note_exit(name)) || *restarts == 0 {
            return Err(ended);
        } else if restart > *restarts {
            return Err(format!(
                "{ended}, and it has been restarted {restarts} times. Mend it, or allow more with \
                 `restarts` in its section of the scenario."
            ));
        }
        tracing::warn!(module = name, "{ended}. Restart {restart} of at most {restarts} follows.");
        Ok(())
    }
}

/// Ctrl-C and its like go to a whole process group, but only the launcher can end the run in good
/// order. So our own children ignore them, and stay in the group, where scripts expect them. A
/// foreign one would pass that deafness on to all it starts, and gets a group of its own instead.
/// Either is killed if the launcher dies.
#[allow(unsafe_code)]
fn tie_to_launcher(command: &mut Command, has_own_group: bool) {
    let ignored: &[_] = match has_own_group {
        false => &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP],
        true => {
            command.process_group(0);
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
