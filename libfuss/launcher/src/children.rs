//! The modules that have processes of their own, on this machine or another.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use fskernel::Server;
use fuss_sdk::Result;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::guard::Guard;
use crate::supervisor::{Charge, Order, Supervisor};
use crate::warm::Warmth;

/// How long a process that has not joined the run may take to exit, once that is over.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// Dropping this ends the processes, and waits for them.
pub struct Children {
    /// Each child's supervisor hangs up when it is gone.
    supervisors: BTreeMap<String, UnboundedSender<Order>>,
    /// Each supervisor has a clone of the sender, so the receiver learns when all are gone.
    all_gone: (Option<mpsc::Sender<()>>, mpsc::Receiver<()>),
    guard: Option<Arc<Guard>>,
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
    pub fn spawn(&mut self, charge: Charge, server: &Server) -> Result {
        let _context = server.runtime.enter();
        let guard = self.guard.take().map_or_else(Guard::shared, Ok)?;
        let (guard, (sender, orders)) = (Arc::clone(self.guard.insert(guard)), unbounded_channel());
        self.supervisors.insert(charge.name.clone(), sender);
        let (supervisor, alive) =
            (Supervisor::start(charge, server, guard, orders)?, self.all_gone.0.clone());
        tokio::spawn(async move {
            supervisor.supervise().await;
            drop(alive);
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
