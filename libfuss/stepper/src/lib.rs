//! A kernel and its modules on the caller's thread, with no socket, file or runtime.
//!
//! Only an edge, which has its own loop to wait in, gets a thread. It moves the run on itself when
//! it sends something, so its clients are served while the caller is elsewhere.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod edge;
mod engine;

use std::sync::Arc;

use fskernel_core::{Ending, Kernel};
use fuss_proto::kernel::control_request::Action;
use fuss_proto::kernel::from_module;
use fuss_proto::kernel::status::State;
use fuss_sdk::Result;
use fuss_sdk::hosting::{Catalogue, Connection, Hosted};
use parking_lot::{Condvar, Mutex};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use uuid::Uuid;

pub use crate::edge::spawn_edge;
use crate::engine::{Engine, Seat};

pub struct Stepper(Arc<Shared>);

struct Shared {
    engine: Mutex<Engine>,
    /// Signalled when an edge has moved the run on.
    moved: Condvar,
}

impl Stepper {
    /// Takes a kernel that is paused, and starts the modules of its scenario.
    pub fn start(kernel: Kernel, catalogue: &Catalogue) -> Result<Self> {
        let modules = kernel.scenario().modules.iter();
        let makers = modules.map(|(name, spec)| Ok((name.clone(), catalogue.maker(&spec.kind)?)));
        let makers = makers.collect::<Result<Vec<_>>>()?;
        let shared =
            Arc::new(Shared { engine: Mutex::new(Engine::new(kernel)), moved: Condvar::new() });
        let stepper = Self(shared);
        for (name, maker) in makers {
            if maker.is_edge {
                stepper.start_edge(catalogue, name)?;
            } else {
                let (module, register) = Hosted::new(maker, &name, "");
                stepper.0.change(|engine| {
                    let instance = engine.seat(Seat::Module(Box::new(module)));
                    engine.receive(instance, register);
                });
            }
        }
        Ok(stepper)
    }

    /// Runs this many steps, or until the run ends. If it has failed, that is the error.
    pub fn step(&self, count: u64) -> Result {
        self.act(|kernel| kernel.control(Action::Step(count)));
        let mut engine = self.0.engine.lock();
        loop {
            match engine.kernel.state() {
                State::Paused => return Ok(()),
                State::Ended => return Ok(engine.kernel.report(Vec::new()).map(drop)?),
                _ => {
                    let alarm = engine.alarm();
                    if self.0.moved.wait_until(&mut engine, alarm).timed_out() {
                        engine.wake();
                    }
                }
            }
        }
    }

    /// Stops the modules. An edge's thread keeps the run alive until this is called.
    pub fn end(&self) {
        self.act(|kernel| kernel.end(Ending::Interrupted));
    }

    /// Does something to the kernel, and then all that follows from it.
    pub fn act<R>(&self, action: impl FnOnce(&mut Kernel) -> R) -> R {
        self.0.change(|engine| action(&mut engine.kernel))
    }

    pub fn look<R>(&self, question: impl FnOnce(&Kernel) -> R) -> R {
        question(&self.0.engine.lock().kernel)
    }

    fn start_edge(&self, catalogue: &Catalogue, name: String) -> Result {
        let (mailbox, incoming) = mpsc::unbounded_channel();
        let instance = self.0.engine.lock().seat(Seat::Edge(mailbox));
        let (sender, shared) =
            (EdgeSender { shared: Arc::clone(&self.0), instance }, Arc::clone(&self.0));
        let connection = Connection {
            send: Box::new(move |message| sender.send(message)),
            incoming: Box::pin(UnboundedReceiverStream::new(incoming)),
        };
        let give_up =
            move |name: &str, reason| shared.change(|it| it.kernel.give_up_on(name, reason));
        Ok(spawn_edge(catalogue.clone(), name, String::new(), connection, give_up)?)
    }
}

impl Shared {
    fn change<R>(&self, change: impl FnOnce(&mut Engine) -> R) -> R {
        let mut engine = self.engine.lock();
        let result = change(&mut engine);
        engine.run();
        self.moved.notify_all();
        result
    }
}

/// The connection closes when this is dropped.
struct EdgeSender {
    shared: Arc<Shared>,
    instance: Uuid,
}

impl EdgeSender {
    fn send(&self, message: from_module::Kind) {
        self.shared.change(|engine| engine.receive(self.instance, message));
    }
}

impl Drop for EdgeSender {
    fn drop(&mut self) {
        self.shared.change(|engine| engine.vacate(self.instance));
    }
}
