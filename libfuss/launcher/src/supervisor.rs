//! Seeing to one module's processes: when one ends before the run does, another takes its place.

use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::time::Duration;

use fskernel::{Hub, Server};
use fskernel_core::Ending;
use fuss_grpc::Address;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::guard::Guard;
use crate::hosts::Itinerary;
use crate::process::{Exit, Process, ProcessSpec};

/// The module that a supervisor sees to.
pub struct Charge {
    pub name: String,
    pub place: Place,
    pub restarts: u32,
    pub is_fmu: bool,
}

pub enum Place {
    Here(ProcessSpec),
    OnHosts(Itinerary),
}

#[derive(Clone, Copy)]
pub enum Order {
    /// Kill it and start it again, which is not counted as a restart.
    Restart,
    Kill,
}

/// What has become of one process.
enum Fate {
    Exited(Exit),
    Ordered(Order),
    /// With the host of this name.
    Lost(String),
}

pub struct Supervisor {
    charge: Charge,
    hub: Arc<Hub>,
    kernel: Address,
    guard: Arc<Guard>,
    orders: UnboundedReceiver<Order>,
    first: Option<Process>,
    /// The virtual time of an FMU's last crash.
    last_crash: Option<Duration>,
    restarts: u32,
}

impl Supervisor {
    /// The first process on this machine is started at once, by the caller's thread.
    pub fn start(
        mut charge: Charge,
        server: &Server,
        guard: Arc<Guard>,
        orders: UnboundedReceiver<Order>,
    ) -> Result<Self, String> {
        let (hub, kernel, mut first) = (Arc::clone(&server.hub), server.address.clone(), None);
        if let Place::Here(spec) = &mut charge.place {
            if charge.is_fmu {
                let (module, hub) = (charge.name.clone(), Arc::clone(&hub));
                spec.show = Some(Arc::new(move |line| show_with_time(&module, &hub, line)));
            }
            first = Some(Process::start(spec, &kernel, &guard)?);
        }
        Ok(Self { charge, hub, kernel, guard, orders, first, last_crash: None, restarts: 0 })
    }

    pub async fn supervise(mut self) {
        if let Err(reason) = self.keep_alive().await {
            self.hub.act(|kernel| kernel.give_up_on(&self.charge.name, reason));
        }
    }

    /// Starts the module again each time its process ends, until the run does or it is no use.
    async fn keep_alive(&mut self) -> Result<(), String> {
        loop {
            match self.run_one().await? {
                Fate::Ordered(Order::Kill) => return Ok(()),
                Fate::Ordered(Order::Restart) => {}
                Fate::Exited(exit) if self.is_done_with(&exit) => return Ok(()),
                Fate::Exited(exit) => {
                    self.check_crash(&exit)?;
                    let ended = self.check_start(&exit)?;
                    self.allow_restart(ended)?;
                }
                Fate::Lost(_) if self.hub.look(|kernel| kernel.ending().is_some()) => return Ok(()),
                Fate::Lost(host) => {
                    let name = &self.charge.name;
                    self.allow_restart(format!("module `{name}` was lost with host `{host}`"))?;
                }
            }
        }
    }

    async fn run_one(&mut self) -> Result<Fate, String> {
        let (name, order) =
            (&self.charge.name, async { self.orders.recv().await.unwrap_or(Order::Kill) });
        match &mut self.charge.place {
            Place::Here(spec) => {
                let again = || {
                    self.guard.end_marked(name);
                    Process::start(spec, &self.kernel, &self.guard)
                };
                let process = self.first.take().map_or_else(again, Ok)?;
                Ok(process.run_until(order).await.map_or_else(Fate::Ordered, Fate::Exited))
            }
            Place::OnHosts(itinerary) => tokio::select! {
                exit = itinerary.run(name, &self.hub) => {
                    Ok(exit?.map_or_else(|| Fate::Lost(itinerary.host().into()), Fate::Exited))
                }
                order = order => Ok(Fate::Ordered(order)),
            },
        }
    }

    /// Whether the process has ended because its part in the run had.
    fn is_done_with(&self, exit: &Exit) -> bool {
        let name = &self.charge.name;
        if self.hub.look(|kernel| kernel.was_replaced(name, exit.pid)) {
            tracing::info!(module = name, "another process has taken over as module `{name}`");
            return true;
        }
        let Some(ending) = self.hub.look(|kernel| kernel.ending().cloned()) else { return false };
        // Above those, a shell says that a signal has ended its command.
        if let (Ending::Completed(_), Some(code @ 1..128)) = (ending, exit.status().code()) {
            let fault = format!("its process ended with status {code} after the run");
            self.hub.act(|kernel| kernel.note_bad_closing(name, &fault));
        }
        true
    }

    /// An FMU that has crashed by itself twice at one time would do so for ever.
    fn check_crash(&mut self, exit: &Exit) -> Result<(), String> {
        let (time, status) = (self.hub.look(|kernel| kernel.progress().1), exit.status());
        let is_its_own = self.charge.is_fmu
            && ![Some(libc::SIGKILL), Some(libc::SIGTERM)].contains(&status.signal());
        if !is_its_own {
            return Ok(());
        }
        let is_first_here = self.last_crash.replace(time) != Some(time);
        if is_first_here && self.charge.restarts > 0 {
            return Ok(());
        }
        let said = if exit.last_lines.is_empty() {
            String::new()
        } else {
            format!(" The last that it printed:\n{}", exit.last_lines.join("\n"))
        };
        let (name, time) = (&self.charge.name, humantime::format_duration(time));
        Err(format!("the FMU of module `{name}` has crashed at time {time} ({status}).{said}"))
    }

    /// One that exits by itself before it has ever joined is a mistake. Gives the words for an accident.
    fn check_start(&self, exit: &Exit) -> Result<String, String> {
        let (name, status) = (&self.charge.name, exit.status());
        let (on, advice) = match &self.charge.place {
            Place::Here(_) => (String::new(), ""),
            Place::OnHosts(itinerary) => (
                format!(" on host `{}`", itinerary.host()),
                " For Python, the host's `program` should be the `fuss` of the right environment.",
            ),
        };
        let ended =
            format!("the process of module `{name}`{on} ended before the run did ({status})");
        if status.signal().is_none() && !self.hub.look(|kernel| kernel.has_joined(name)) {
            return Err(format!(
                "{ended}, and had never joined it. See what it printed, and that it connects: in \
                 Python, with its class's `main()`.{advice}"
            ));
        }
        Ok(ended)
    }

    fn allow_restart(&mut self, ended: String) -> Result<(), String> {
        self.restarts += 1;
        let (Charge { name, restarts, .. }, restart) = (&self.charge, self.restarts);
        if !self.hub.act(|kernel| kernel.note_exit(name)) || *restarts == 0 {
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

/// An FMU knows nothing of the run, so each line that it prints gets its name and the time.
fn show_with_time(module: &str, hub: &Hub, line: &str) -> Duration {
    let time = humantime::format_duration(hub.look(|kernel| kernel.progress().1));
    tracing::info!(module, "module `{module}` at time {time}: {line}");
    Duration::ZERO
}
