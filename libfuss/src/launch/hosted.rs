//! Modules inside the kernel's process. They get the same messages as over gRPC, unencoded.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

use fskernel::Hub;
use fuss_proto::kernel::{Failure, from_module, to_module};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use uuid::Uuid;

use super::pool::{Job, LONG, Pool};
use super::program::{self, Make, Maker, Program, failure};
use super::serve::{registration, serve};
use crate::link::Connection;
use crate::session::{Session, without_panic};
use crate::{Module, Result};

/// How many phases of others an edge runs after a release, before it goes back to its sockets.
const MOST_PHASES_FOR_AN_EDGE: usize = 16;

/// `modules` are names with their makers.
pub fn host(program: &Program, modules: Vec<(String, Maker)>, hub: &Arc<Hub>) -> Result {
    let threads = modules.iter().filter(|(_, m)| matches!(m, Maker::Module(_))).count();
    let pool = Arc::new(Pool::new(threads)?);
    for (name, maker) in modules {
        match maker {
            Maker::Module(make) => Host::start(&name, make, hub, pool.clone()),
            Maker::Edge(_) => start_edge(program.clone(), name, Arc::clone(hub), pool.clone())?,
        }
    }
    Ok(())
}

/// A module with no thread of its own: each message becomes a job for the pool.
struct Host {
    hub: Arc<Hub>,
    instance: OnceLock<Uuid>,
    make: Make<Box<dyn Module>>,
    inbox: Mutex<Inbox>,
    module: Mutex<Option<(Box<dyn Module>, Session)>>,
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
        let stopped = matches!(message, to_module::Kind::Stop(_));
        let (phase, started) = (phase_of(&message), Instant::now());
        let answer = self.answer(&mut module, message).transpose();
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
            self.hub.receive_at(instance, answer.unwrap_or_else(from_module::Kind::Failure), now);
        }
        if stopped {
            *module = None;
            self.hub.disconnect(instance);
        }
    }
}

fn phase_of(message: &to_module::Kind) -> Option<usize> {
    let to_module::Kind::AchievePhase(call) = message else { return None };
    Some(call.phase as usize)
}

impl Host {
    fn start(name: &str, make: Make<Box<dyn Module>>, hub: &Arc<Hub>, pool: Arc<Pool>) {
        let (inbox, module) = Default::default();
        let host = Arc::new(Self {
            hub: hub.clone(),
            instance: OnceLock::new(),
            make,
            inbox,
            module,
            pool,
        });
        let receiver = Arc::clone(&host);
        let instance = hub.connect(move |message| receiver.queue(message));
        hub.receive(*host.instance.get_or_init(|| instance), registration(name));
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

    fn answer(
        &self,
        state: &mut Option<(Box<dyn Module>, Session)>,
        message: to_module::Kind,
    ) -> std::result::Result<Option<from_module::Kind>, Failure> {
        match (message, &mut *state) {
            (to_module::Kind::Registered(registered), _) => {
                let made = program::make(self.make, &registered, |module, me| module.declare(me))?;
                Ok(Some(from_module::Kind::Declaration(state.insert(made).1.declaration.clone())))
            }
            (to_module::Kind::AchievePhase(call), Some((module, session))) => {
                let wanted = !call.unanswered;
                let answer = session.achieve(call, |cycle| module.cycle(cycle)).map_err(failure)?;
                Ok(wanted.then_some(from_module::Kind::Achieved(answer)))
            }
            _ => Ok(None),
        }
    }
}

/// An edge's side of its connection, which closes when this is dropped.
struct Line {
    hub: Arc<Hub>,
    instance: Uuid,
    /// How many of the kernel's messages the edge has yet to take.
    unread: Arc<AtomicUsize>,
    pool: Arc<Pool>,
}

impl Line {
    fn send(&self, message: from_module::Kind) {
        if !matches!(message, from_module::Kind::Release(_)) {
            return self.hub.receive(self.instance, message);
        }
        // After a release the edge has nothing to do until the kernel calls it.
        let mut turns = 0..MOST_PHASES_FOR_AN_EDGE;
        let is_free = || turns.next().is_some() && self.unread.load(Ordering::Relaxed) == 0;
        self.pool.lend_a_hand(|| self.hub.receive(self.instance, message), is_free);
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.hub.disconnect(self.instance);
    }
}

fn start_edge(program: Program, name: String, hub: Arc<Hub>, pool: Arc<Pool>) -> Result {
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
    let line = Line { hub: Arc::clone(&hub), instance, unread, pool };
    thread::Builder::new().name(name.clone()).spawn(move || {
        let connection = Connection {
            send: Box::new(move |message| line.send(message)),
            incoming: Box::pin(incoming),
        };
        let served =
            without_panic(|| super::runtime()?.block_on(serve(&program, &name, connection)));
        if let Err(error) = served {
            hub.act(|kernel| kernel.give_up_on(&name, format!("module `{name}`: {error}")));
        }
    })?;
    Ok(())
}
