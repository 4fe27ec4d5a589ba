//! Modules inside the kernel's process. They get the same messages as over gRPC, unencoded.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use fskernel::Hub;
use fuss_proto::kernel::{Failure, from_module, to_module};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use uuid::Uuid;

use super::pool::{Pool, lend_a_hand};
use super::program::{self, Make, Maker, Program, failure};
use super::serve::{registration, serve};
use crate::link::Connection;
use crate::session::{Session, without_panic};
use crate::{Module, Result};

/// How many phases of others an edge runs after a release, before it goes back to its sockets.
const MOST_PHASES_FOR_AN_EDGE: usize = 16;

/// `modules` are names with their makers.
pub fn host(program: &Program, modules: Vec<(String, Maker)>, hub: &Arc<Hub>) -> Result {
    let pool = Pool::new(modules.iter().filter(|(_, m)| matches!(m, Maker::Module(_))).count())?;
    for (name, maker) in modules {
        match maker {
            Maker::Module(make) => Host::start(&name, make, hub, pool.clone()),
            Maker::Edge(_) => start_edge(program.clone(), name, Arc::clone(hub))?,
        }
    }
    Ok(())
}

/// A module with no thread of its own: each message becomes a job for the pool.
struct Host {
    hub: Arc<Hub>,
    instance: OnceLock<Uuid>,
    make: Make<Box<dyn Module>>,
    /// The first is the one being handled. A job is under way exactly while there are any.
    inbox: Mutex<VecDeque<Option<to_module::Kind>>>,
    module: Mutex<Option<(Box<dyn Module>, Session)>>,
    pool: Pool,
}

impl Host {
    fn start(name: &str, make: Make<Box<dyn Module>>, hub: &Arc<Hub>, pool: Pool) {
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
        inbox.push_back(Some(message));
        if inbox.len() == 1 {
            self.submit();
        }
    }

    fn submit(self: &Arc<Self>) {
        let host = Arc::clone(self);
        self.pool.submit(move || host.handle_next());
    }

    fn handle_next(self: Arc<Self>) {
        let Some(&instance) = self.instance.get() else { return };
        // Held until the answer is in, so that answers keep their order.
        let mut module = self.module.lock();
        let message = self.inbox.lock().front_mut().and_then(Option::take);
        let stopped = matches!(message, Some(to_module::Kind::Stop(_)));
        let answer = message.and_then(|message| self.answer(&mut module, message).transpose());
        {
            let mut inbox = self.inbox.lock();
            inbox.pop_front();
            if !inbox.is_empty() {
                self.submit();
            }
        }
        if let Some(answer) = answer {
            self.hub.receive(instance, answer.unwrap_or_else(from_module::Kind::Failure));
        }
        if stopped {
            *module = None;
            self.hub.disconnect(instance);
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
}

impl Line {
    fn send(&self, message: from_module::Kind) {
        if !matches!(message, from_module::Kind::Release(_)) {
            return self.hub.receive(self.instance, message);
        }
        // After a release the edge has nothing to do until the kernel calls it.
        let mut turns = 0..MOST_PHASES_FOR_AN_EDGE;
        let is_free = || turns.next().is_some() && self.unread.load(Ordering::Relaxed) == 0;
        lend_a_hand(|| self.hub.receive(self.instance, message), is_free);
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.hub.disconnect(self.instance);
    }
}

fn start_edge(program: Program, name: String, hub: Arc<Hub>) -> Result {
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
    let line = Line { hub: Arc::clone(&hub), instance, unread };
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
