//! Modules inside the kernel's process. They get the same messages as over gRPC, unencoded.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use fskernel::Hub;
use fuss_client::environment::host_name;
use fuss_proto::kernel::status::Transport;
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

/// A phase that was brief is timed again after this many calls, since reading the clock costs a tenth of it.
const TIME_EVERY: u8 = 8;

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

/// A module with no thread of its own. With a message it is a job for the pool, and else it rests in its
/// inbox. So only one thread has it at a time, and its answers keep their order.
struct Host {
    hub: Arc<Hub>,
    instance: Uuid,
    inbox: Arc<Inbox>,
    module: Hosted,
    message: Option<to_module::Kind>,
    /// For each phase that the module joined, how many more calls are taken to be brief without timing.
    brief_calls: Vec<u8>,
}

struct Inbox {
    /// The messages that wait, and the host if it has none.
    content: Mutex<(VecDeque<to_module::Kind>, Option<Box<Host>>)>,
    pool: Arc<Pool>,
}

impl Job for Host {
    fn run(mut self: Box<Self>) {
        let Some(message) = self.message.take() else { return };
        let brief_calls = phase_of(&message).map(|phase| {
            self.brief_calls.resize(self.brief_calls.len().max(phase + 1), 0);
            &mut self.brief_calls[phase]
        });
        let started = brief_calls.as_ref().filter(|left| ***left <= 1).map(|_| Instant::now());
        let answer = self.module.answer(message);
        let now = Instant::now();
        match (brief_calls, started) {
            (Some(left), Some(started)) => {
                *left = if now - started < LONG { TIME_EVERY } else { 0 }
            }
            (Some(left), None) => *left -= 1,
            (None, _) => {}
        }
        if let Some(answer) = answer {
            self.hub.receive_at(self.instance, answer, now);
        }
        match self.module.has_ended() {
            true => self.hub.disconnect(self.instance),
            false => self.go_on(),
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
        let inbox = Arc::new(Inbox { content: Mutex::default(), pool });
        let receiver = Arc::clone(&inbox);
        let mailbox = move |message| receiver.queue(message);
        let instance = hub.connect(Transport::InProcess, Box::new(mailbox));
        hub.receive(instance, register);
        Box::new(Self { hub, instance, inbox, module, message: None, brief_calls: Vec::new() })
            .go_on();
    }

    fn go_on(self: Box<Self>) {
        let inbox = Arc::clone(&self.inbox);
        let (messages, resting) = &mut *inbox.content.lock();
        match messages.pop_front() {
            Some(message) => self.submit(message, &inbox.pool),
            None => *resting = Some(self),
        }
    }

    fn submit(mut self: Box<Self>, message: to_module::Kind, pool: &Pool) {
        let brief_calls = phase_of(&message).and_then(|phase| self.brief_calls.get(phase));
        let is_long = brief_calls.is_none_or(|&left| left == 0);
        self.message = Some(message);
        pool.submit(self, is_long);
    }
}

impl Inbox {
    fn queue(&self, message: to_module::Kind) {
        let (messages, resting) = &mut *self.content.lock();
        match resting.take() {
            Some(host) => host.submit(message, &self.pool),
            None => messages.push_back(message),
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
    let (to_edge, incoming) = mpsc::unbounded_channel();
    let unread = Arc::new(AtomicUsize::new(0));
    let (on_arrival, on_reading) = (Arc::clone(&unread), Arc::clone(&unread));
    let mailbox = move |message| {
        on_arrival.fetch_add(1, Ordering::Relaxed);
        to_edge.send(message).ok();
    };
    let instance = hub.connect(Transport::InProcess, Box::new(mailbox));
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
