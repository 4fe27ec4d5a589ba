//! Modules inside the kernel's process. They get the same messages as over gRPC, unencoded.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use fskernel::Hub;
use fuss_client::environment::host_name;
use fuss_proto::kernel::{from_module, to_module};
use fuss_sdk::Result;
use fuss_sdk::hosting::{Catalogue, Connection, Hosted, Maker};
use fuss_stepper::spawn_edge;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use uuid::Uuid;

use crate::pool::{Job, LONG, Pool};

/// How many phases of others an edge runs after a release, before it goes back to its sockets.
const MOST_PHASES_FOR_AN_EDGE: usize = 16;

/// `modules` are names with their makers.
pub fn host(catalogue: &Catalogue, modules: Vec<(String, Maker)>, hub: &Arc<Hub>) -> Result {
    let pool = Arc::new(Pool::new(modules.iter().filter(|(_, maker)| !maker.is_edge).count())?);
    for (name, maker) in modules {
        match maker.is_edge {
            true => start_edge(catalogue.clone(), name, Arc::clone(hub), pool.clone())?,
            false => Host::start(&name, maker, Arc::clone(hub), pool.clone()),
        }
    }
    Ok(())
}

/// A module with no thread of its own: each message becomes a job for the pool.
struct Host {
    hub: Arc<Hub>,
    instance: OnceLock<Uuid>,
    inbox: Mutex<Inbox>,
    module: Mutex<Hosted>,
    pool: Arc<Pool>,
}

#[derive(Default)]
struct Inbox {
    messages: VecDeque<to_module::Kind>,
    /// A job of this module is queued or under way.
    is_busy: bool,
    /// For each phase that the module joined, whether it was brief the last time.
    was_brief: Vec<bool>,
}

impl Job for Host {
    fn run(self: Arc<Self>) {
        let Some(&instance) = self.instance.get() else { return };
        // Held until the answer is in, so that answers keep their order.
        let mut module = self.module.lock();
        let Some(message) = self.inbox.lock().messages.pop_front() else { return };
        let (phase, started) = (phase_of(&message), Instant::now());
        let answer = module.answer(message);
        let now = Instant::now();
        {
            let mut inbox = self.inbox.lock();
            if let Some(phase) = phase {
                let known = inbox.was_brief.len().max(phase + 1);
                inbox.was_brief.resize(known, false);
                inbox.was_brief[phase] = now - started < LONG;
            }
            self.submit_next(&mut inbox);
        }
        if let Some(answer) = answer {
            self.hub.receive_at(instance, answer, now);
        }
        if module.has_ended() {
            self.hub.disconnect(instance);
        }
    }
}

fn phase_of(message: &to_module::Kind) -> Option<usize> {
    let to_module::Kind::AchievePhase(call) = message else { return None };
    Some(call.phase as usize)
}

impl Host {
    fn start(name: &str, maker: Maker, hub: Arc<Hub>, pool: Arc<Pool>) {
        let (module, register) = Hosted::new(maker, name, &host_name());
        let (instance, inbox, module) = (OnceLock::new(), Mutex::default(), Mutex::new(module));
        let host = Arc::new(Self { hub, instance, inbox, module, pool });
        let receiver = Arc::clone(&host);
        let instance = host.hub.connect(move |message| receiver.queue(message));
        host.hub.receive(*host.instance.get_or_init(|| instance), register);
    }

    fn queue(self: &Arc<Self>, message: to_module::Kind) {
        let mut inbox = self.inbox.lock();
        inbox.messages.push_back(message);
        if !inbox.is_busy {
            self.submit_next(&mut inbox);
        }
    }

    fn submit_next(self: &Arc<Self>, inbox: &mut Inbox) {
        inbox.is_busy = !inbox.messages.is_empty();
        if let Some(next) = inbox.messages.front() {
            let was_brief = phase_of(next).and_then(|phase| inbox.was_brief.get(phase));
            self.pool.submit(self.clone(), was_brief != Some(&true));
        }
    }
}

/// An edge's side of its connection, which closes when this is dropped.
struct EdgeSender {
    hub: Arc<Hub>,
    instance: Uuid,
    /// How many of the kernel's messages the edge has yet to take.
    unread: Arc<AtomicUsize>,
    pool: Arc<Pool>,
}

impl EdgeSender {
    fn send(&self, message: from_module::Kind) {
        if !matches!(message, from_module::Kind::Release(_)) {
            return self.hub.receive(self.instance, message);
        }
        // After a release the edge has nothing to do until the kernel calls it.
        let mut turns = 0..MOST_PHASES_FOR_AN_EDGE;
        let is_free = || turns.next().is_some() && self.unread.load(Ordering::Relaxed) == 0;
        self.pool.work_here(|| self.hub.receive(self.instance, message), is_free);
    }
}

impl Drop for EdgeSender {
    fn drop(&mut self) {
        self.hub.disconnect(self.instance);
    }
}

fn start_edge(catalogue: Catalogue, name: String, hub: Arc<Hub>, pool: Arc<Pool>) -> Result {
    let (mailbox, incoming) = mpsc::unbounded_channel();
    let unread = Arc::new(AtomicUsize::new(0));
    let (on_arrival, on_reading) = (Arc::clone(&unread), Arc::clone(&unread));
    let instance = hub.connect(move |message| {
        on_arrival.fetch_add(1, Ordering::Relaxed);
        mailbox.send(message).ok();
    });
    let incoming = UnboundedReceiverStream::new(incoming).map(move |message| {
        on_reading.fetch_sub(1, Ordering::Relaxed);
        message
    });
    let sender = EdgeSender { hub: Arc::clone(&hub), instance, unread, pool };
    let send = Box::new(move |message| sender.send(message));
    let give_up = move |name: &str, reason| hub.act(|kernel| kernel.give_up_on(name, reason));
    let connection = Connection { send, incoming: Box::pin(incoming) };
    Ok(spawn_edge(catalogue, name, host_name(), connection, give_up)?)
}
