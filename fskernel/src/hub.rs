//! The kernel behind a lock, with a clock and its connections.
//!
//! The kernel has no thread: whoever brings it a message also moves it on. So a step inside one
//! process need not change threads, and a module that hangs never blocks a tool.

use std::time::{Duration, Instant};

use dashmap::DashMap;
use fuss_proto::kernel::{from_module, to_module};
use parking_lot::{Condvar, Mutex, MutexGuard};
use uuid::Uuid;

use crate::kernel::Kernel;

/// Hands a message to a module. It is called under the kernel's lock, so it must only queue.
type Mailbox = Box<dyn Fn(to_module::Kind) + Send + Sync>;

pub struct Hub {
    kernel: Mutex<Kernel>,
    mailboxes: DashMap<Uuid, Mailbox>,
    started: Instant,
    /// Signalled when the kernel wants to be woken at another time, or has ended.
    alarm_changed: Condvar,
    /// Signalled when the run has ended, and as each module leaves after that.
    winding_down: Condvar,
}

impl Hub {
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel: Mutex::new(kernel),
            mailboxes: DashMap::new(),
            started: Instant::now(),
            alarm_changed: Condvar::new(),
            winding_down: Condvar::new(),
        }
    }

    /// Opens a connection, and returns the identity of the instance behind it.
    pub fn connect(&self, mailbox: impl Fn(to_module::Kind) + Send + Sync + 'static) -> Uuid {
        let instance = Uuid::new_v4();
        self.mailboxes.insert(instance, Box::new(mailbox));
        instance
    }

    pub fn receive(&self, from: Uuid, message: from_module::Kind) {
        self.act(|kernel| kernel.receive(from, message, self.started.elapsed()));
    }

    pub fn disconnect(&self, instance: Uuid) {
        self.act(|kernel| {
            self.mailboxes.remove(&instance);
            kernel.disconnect(instance);
        });
    }

    /// Does something to the kernel, and then all that follows from it.
    pub fn act<R>(&self, action: impl FnOnce(&mut Kernel) -> R) -> R {
        let mut kernel = self.kernel.lock();
        let alarm = kernel.next_wake();
        let result = action(&mut kernel);
        self.advance(&mut kernel);
        if kernel.next_wake().is_some_and(|wake| Some(wake) != alarm) {
            self.alarm_changed.notify_one();
        }
        result
    }

    pub fn look<R>(&self, question: impl FnOnce(&Kernel) -> R) -> R {
        question(&self.kernel.lock())
    }

    fn advance(&self, kernel: &mut Kernel) {
        kernel.advance(self.started.elapsed());
        for (instance, message) in kernel.outbox() {
            if let Some(mailbox) = self.mailboxes.get(&instance) {
                mailbox(message);
            }
        }
        if kernel.ending().is_some() {
            self.alarm_changed.notify_one();
            self.winding_down.notify_all();
        }
    }

    /// Wakes the kernel when it asks, until the run ends. This takes a thread of its own, because
    /// tokio's timers round up to whole milliseconds.
    pub fn keep_time(&self) {
        let mut kernel = self.kernel.lock();
        while kernel.ending().is_none() {
            match kernel.next_wake().and_then(|wake| self.started.checked_add(wake)) {
                Some(wake) => _ = self.alarm_changed.wait_until(&mut kernel, wake),
                None => self.alarm_changed.wait(&mut kernel),
            }
            MutexGuard::bump(&mut kernel);
            self.advance(&mut kernel);
        }
    }

    /// Says whether the run has ended.
    pub fn wait_for_end(&self, patience: Duration) -> bool {
        let mut kernel = self.kernel.lock();
        self.winding_down.wait_while_for(&mut kernel, |k| k.ending().is_none(), patience);
        kernel.ending().is_some()
    }

    /// Waits for the modules of a run that has ended to finish their work and leave.
    pub fn wait_for_modules(&self, patience: Duration) {
        let mut kernel = self.kernel.lock();
        self.winding_down.wait_while_for(&mut kernel, |_| !self.mailboxes.is_empty(), patience);
    }
}
