//! The kernel behind a lock, with a clock and its connections.
//!
//! The kernel has no thread: whoever brings it a message also moves it on. So a step inside one
//! process need not change threads, and a module that hangs never blocks a tool. Nothing that
//! is done under the lock waits for a file, a pipe or another process.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use fskernel_core::{Checkpoint, Error, Kernel, Report, RunError};
use fuss_proto::kernel::status::{Link, Transport};
use fuss_proto::kernel::{Status, from_module, to_module};
use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::clock::Clock;
use crate::store::{Dispatcher, Inputs, Watcher};

/// Hands a message to a module. It is called under the kernel's lock, so it must only queue.
pub type Mailbox = Box<dyn Fn(to_module::Kind) + Send + Sync>;

pub struct Hub {
    core: Mutex<Core>,
    /// Signalled when the kernel wants to be woken sooner, or has ended.
    alarm_changed: Condvar,
    ended: Condvar,
    links: OnceLock<Box<dyn Fn() -> Vec<Link> + Send + Sync>>,
}

struct Core {
    kernel: Kernel,
    dispatcher: Dispatcher,
    clock: Clock,
    mailboxes: HashMap<Uuid, (Transport, Mailbox)>,
}

impl Hub {
    pub fn new(kernel: Kernel) -> Self {
        let (dispatcher, clock) = (Dispatcher::default(), Clock::new(Instant::now()));
        Self {
            core: Mutex::new(Core { kernel, dispatcher, clock, mailboxes: HashMap::default() }),
            alarm_changed: Condvar::new(),
            ended: Condvar::new(),
            links: OnceLock::new(),
        }
    }

    /// Call this before anything has happened that the files would miss.
    pub fn dispatch_with(&self, dispatcher: Dispatcher) {
        self.core.lock().dispatcher = dispatcher;
    }

    /// Call this before anything has happened that the watcher would miss.
    pub fn watch_with(&self, watcher: Watcher) {
        let mut core = self.core.lock();
        core.kernel.start_watching();
        core.dispatcher.watcher = Some(watcher);
    }

    /// For the status.
    pub fn ask_for_links_with(&self, links: impl Fn() -> Vec<Link> + Send + Sync + 'static) {
        self.links.get_or_init(|| Box::new(links));
    }

    /// Opens a connection, and returns the identity of the instance behind it.
    pub fn connect(&self, transport: Transport, mailbox: Mailbox) -> Uuid {
        let instance = Uuid::new_v4();
        self.core.lock().mailboxes.insert(instance, (transport, mailbox));
        instance
    }

    pub fn receive(&self, from: Uuid, message: from_module::Kind) {
        self.receive_at(from, message, Instant::now());
    }

    /// For one who has just read the clock, which costs a tenth of a brief phase.
    pub fn receive_at(&self, from: Uuid, message: from_module::Kind, now: Instant) {
        let mut core = self.core.lock();
        let now = core.clock.read(now);
        core.kernel.receive(from, message, now);
        if !core.kernel.only_awaits_answers() {
            self.advance(&mut core, now);
        }
    }

    pub fn disconnect(&self, instance: Uuid) {
        self.act_on_core(|core| {
            core.mailboxes.remove(&instance);
            core.kernel.disconnect(instance);
        });
    }

    /// Does something to the kernel, and then all that follows from it.
    pub fn act<R>(&self, action: impl FnOnce(&mut Kernel) -> R) -> R {
        self.act_on_core(|core| action(&mut core.kernel))
    }

    fn act_on_core<R>(&self, action: impl FnOnce(&mut Core) -> R) -> R {
        let mut core = self.core.lock();
        let result = action(&mut core);
        let now = core.clock.read(Instant::now());
        self.advance(&mut core, now);
        result
    }

    pub fn look<R>(&self, question: impl FnOnce(&Kernel) -> R) -> R {
        question(&self.core.lock().kernel)
    }

    /// The kernel's, with what only its shell knows.
    pub fn status(&self) -> Status {
        let links = self.links.get().map(|links| links()).unwrap_or_default();
        let core = self.core.lock();
        let mut status = Status { pid: std::process::id(), links, ..core.kernel.status() };
        for module in &mut status.modules {
            let mailbox =
                module.instance.parse::<Uuid>().ok().and_then(|it| core.mailboxes.get(&it));
            module.set_transport(mailbox.map_or(Transport::Unspecified, |it| it.0));
        }
        status
    }

    /// The checkpoint comes once the phases under way are over, unless the run ends first.
    pub fn checkpoint(&self) -> Result<oneshot::Receiver<Arc<Checkpoint>>, Error> {
        let next = self.core.lock().dispatcher.next_checkpoint();
        self.act(Kernel::ask_for_checkpoint).map(|()| next)
    }

    /// The files that no output may replace.
    pub fn inputs(&self) -> Inputs {
        let core = self.core.lock();
        core.dispatcher.inputs.clone().with(core.kernel.possible_inputs())
    }

    fn advance(&self, core: &mut Core, now: Duration) {
        let Core { kernel, dispatcher, clock, mailboxes } = core;
        dispatcher.steer(kernel);
        kernel.advance(now);
        for (instance, message) in kernel.outbox() {
            if let Some((_, mailbox)) = mailboxes.get(&instance) {
                mailbox(message);
            }
        }
        dispatcher.collect(kernel);
        if let Some(sooner) = kernel.next_wake().filter(|&wake| Some(wake) < clock.alarm) {
            clock.alarm = Some(sooner);
            self.alarm_changed.notify_one();
        }
        if kernel.ending().is_some() {
            self.alarm_changed.notify_one();
            self.ended.notify_all();
        }
    }

    /// Wakes the kernel when it asks, until the run ends. This takes a thread of its own, because
    /// tokio's timers round up to whole milliseconds.
    pub fn keep_time(&self) {
        let (mut core, mut next_watch) = (self.core.lock(), Duration::ZERO);
        while core.kernel.ending().is_none() {
            let alarm = core.kernel.next_wake().map_or(next_watch, |wake| wake.min(next_watch));
            core.clock.alarm = Some(alarm);
            let moment = core.clock.moment_of(alarm);
            self.alarm_changed.wait_until(&mut core, moment);
            MutexGuard::bump(&mut core);
            let now = core.clock.read(Instant::now());
            if now >= next_watch {
                core.kernel.watch(now);
                core.dispatcher.flush();
                next_watch = now + Kernel::WATCH_EVERY;
            }
            self.advance(&mut core, now);
        }
    }

    /// Says whether the run has ended.
    pub fn wait_for_end(&self, patience: Duration) -> bool {
        let mut core = self.core.lock();
        self.ended.wait_while_for(&mut core, |c| c.kernel.ending().is_none(), patience);
        core.kernel.ending().is_some()
    }

    /// The file that is being written, until the run has ended and all are.
    pub fn file_in_work(&self) -> Option<String> {
        self.core.lock().dispatcher.file_in_work()
    }

    /// How the run went.
    pub fn report(&self) -> Result<Report, RunError> {
        let core = self.core.lock();
        core.kernel.report(core.dispatcher.unsaved())
    }
}
