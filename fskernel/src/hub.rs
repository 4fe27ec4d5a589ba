//! The kernel behind a lock, with a clock and its connections.
//!
//! The kernel has no thread: whoever brings it a message also moves it on. So a step inside one
//! process need not change threads, and a module that hangs never blocks a tool.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use fuss_proto::kernel::{from_module, to_module};
use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::kernel::{Checkpoint, Kernel};
use crate::report::Report;
use crate::store::{Keeper, Watcher};

/// How often the kernel looks for waits that last, and for saves that are due.
const WATCH_EVERY: Duration = Duration::from_millis(250);

/// Hands a message to a module. It is called under the kernel's lock, so it must only queue.
type Mailbox = Box<dyn Fn(to_module::Kind) + Send + Sync>;

pub struct Hub {
    core: Mutex<Core>,
    mailboxes: DashMap<Uuid, Mailbox, foldhash::fast::RandomState>,
    started: Instant,
    /// Signalled when the kernel wants to be woken sooner, or has ended.
    alarm_changed: Condvar,
    /// Signalled when the run has ended, and as each module leaves after that.
    winding_down: Condvar,
}

struct Core {
    kernel: Kernel,
    keeper: Keeper,
    now: Duration,
    /// When the clock's thread will next wake.
    alarm: Duration,
}

impl Hub {
    pub fn new(kernel: Kernel) -> Self {
        let (keeper, now, alarm) = Default::default();
        Self {
            core: Mutex::new(Core { kernel, keeper, now, alarm }),
            mailboxes: DashMap::default(),
            started: Instant::now(),
            alarm_changed: Condvar::new(),
            winding_down: Condvar::new(),
        }
    }

    /// Call this before anything has happened that the files would miss.
    pub fn keep_with(&self, keeper: Keeper) {
        self.core.lock().keeper = keeper;
    }

    /// Call this before anything has happened that the watcher would miss.
    pub fn watch_with(&self, watcher: Watcher) {
        let mut core = self.core.lock();
        core.kernel.start_watching();
        core.keeper.watcher = Some(watcher);
    }

    /// Opens a connection, and returns the identity of the instance behind it.
    pub fn connect(&self, mailbox: impl Fn(to_module::Kind) + Send + Sync + 'static) -> Uuid {
        let instance = Uuid::new_v4();
        self.mailboxes.insert(instance, Box::new(mailbox));
        instance
    }

    pub fn receive(&self, from: Uuid, message: from_module::Kind) {
        self.receive_at(from, message, Instant::now());
    }

    /// For one who has just read the clock, which costs a tenth of a brief phase.
    pub fn receive_at(&self, from: Uuid, message: from_module::Kind, now: Instant) {
        let mut core = self.core.lock();
        // Another thread may have been first with a later time.
        core.now = core.now.max(now - self.started);
        let Core { kernel, now, .. } = &mut *core;
        kernel.receive(from, message, *now);
        self.advance(&mut core);
    }

    pub fn disconnect(&self, instance: Uuid) {
        self.act(|kernel| {
            self.mailboxes.remove(&instance);
            kernel.disconnect(instance);
        });
    }

    /// Does something to the kernel, and then all that follows from it.
    pub fn act<R>(&self, action: impl FnOnce(&mut Kernel) -> R) -> R {
        let mut core = self.core.lock();
        let result = action(&mut core.kernel);
        core.now = self.started.elapsed();
        self.advance(&mut core);
        result
    }

    pub fn look<R>(&self, question: impl FnOnce(&Kernel) -> R) -> R {
        question(&self.core.lock().kernel)
    }

    /// The checkpoint comes once the phases under way are over, unless the run ends first.
    pub fn checkpoint(&self) -> Result<oneshot::Receiver<Arc<Checkpoint>>, String> {
        let next = self.core.lock().keeper.next_checkpoint();
        self.act(Kernel::ask_for_checkpoint).map(|()| next)
    }

    fn advance(&self, Core { kernel, keeper, now, alarm }: &mut Core) {
        kernel.advance(*now);
        for (instance, message) in kernel.outbox() {
            if let Some(mailbox) = self.mailboxes.get(&instance) {
                mailbox(message);
            }
        }
        keeper.collect(kernel);
        if let Some(sooner) = kernel.next_wake().filter(|wake| wake < alarm) {
            *alarm = sooner;
            self.alarm_changed.notify_one();
        }
        if kernel.ending().is_some() {
            self.alarm_changed.notify_one();
            self.winding_down.notify_all();
        }
    }

    /// Wakes the kernel when it asks, until the run ends. This takes a thread of its own, because
    /// tokio's timers round up to whole milliseconds.
    pub fn keep_time(&self) {
        let (mut core, mut next_watch) = (self.core.lock(), Duration::ZERO);
        while core.kernel.ending().is_none() {
            core.alarm = core.kernel.next_wake().map_or(next_watch, |wake| wake.min(next_watch));
            let alarm = self.started + core.alarm;
            self.alarm_changed.wait_until(&mut core, alarm);
            MutexGuard::bump(&mut core);
            let now = self.started.elapsed();
            core.now = now;
            if now >= next_watch {
                core.kernel.watch(now);
                core.keeper.flush_logs();
                next_watch = now + WATCH_EVERY;
            }
            self.advance(&mut core);
        }
    }

    /// Says whether the run has ended.
    pub fn wait_for_end(&self, patience: Duration) -> bool {
        let mut core = self.core.lock();
        self.winding_down.wait_while_for(&mut core, |c| c.kernel.ending().is_none(), patience);
        core.kernel.ending().is_some()
    }

    /// Waits for the modules of a run that has ended to finish their work and leave.
    pub fn wait_for_modules(&self, patience: Duration) {
        let is_anyone_left = |core: &mut Core| core.kernel.has_instances();
        self.winding_down.wait_while_for(&mut self.core.lock(), is_anyone_left, patience);
    }

    /// How the run went, once its files are written.
    pub fn report(&self) -> Result<Report, String> {
        let mut core = self.core.lock();
        let unsaved = core.keeper.close();
        core.kernel.report().map(|report| Report { unsaved: unsaved.or(report.unsaved), ..report })
    }
}
