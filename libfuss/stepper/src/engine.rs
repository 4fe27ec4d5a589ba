//! Passing messages between a kernel and its modules, until none is left.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use fskernel_core::Kernel;
use fuss_proto::kernel::{from_module, to_module};
use fuss_sdk::hosting::Hosted;
use tokio::sync::mpsc::UnboundedSender;
use uuid::Uuid;

pub struct Engine {
    pub kernel: Kernel,
    /// An instance's id is its index here.
    seats: Vec<Seat>,
    undelivered: VecDeque<(Uuid, to_module::Kind)>,
    started: Instant,
}

pub enum Seat {
    Module(Box<Hosted>),
    Edge(UnboundedSender<to_module::Kind>),
    Vacant,
}

impl Engine {
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, seats: Vec::new(), undelivered: VecDeque::new(), started: Instant::now() }
    }

    pub fn seat(&mut self, seat: Seat) -> Uuid {
        self.seats.push(seat);
        Uuid::from_u128(self.seats.len() as u128 - 1)
    }

    pub fn vacate(&mut self, instance: Uuid) {
        self.seats[instance.as_u128() as usize] = Seat::Vacant;
        self.kernel.disconnect(instance);
    }

    pub fn receive(&mut self, from: Uuid, message: from_module::Kind) {
        self.kernel.receive(from, message, self.started.elapsed());
    }

    /// Until the kernel waits for an edge, for time, or for the caller.
    pub fn run(&mut self) {
        loop {
            let now = self.started.elapsed();
            self.kernel.advance(now);
            self.undelivered.extend(self.kernel.outbox());
            match self.undelivered.pop_front() {
                Some((instance, message)) => self.deliver(instance, message),
                None if self.kernel.next_wake().is_some_and(|wake| wake <= now) => {}
                None => return,
            }
        }
    }

    /// When to call [`Self::wake`], if no edge has sent anything by then.
    pub fn alarm(&self) -> Instant {
        let next_watch = self.started.elapsed() + Kernel::WATCH_EVERY;
        self.started + self.kernel.next_wake().unwrap_or(Duration::MAX).min(next_watch)
    }

    pub fn wake(&mut self) {
        self.kernel.watch(self.started.elapsed());
        self.run();
    }

    fn deliver(&mut self, instance: Uuid, message: to_module::Kind) {
        match &mut self.seats[instance.as_u128() as usize] {
            Seat::Module(module) => match (module.answer(message), module.has_ended()) {
                (_, true) => self.vacate(instance),
                (Some(answer), _) => self.receive(instance, answer),
                (None, _) => {}
            },
            Seat::Edge(mailbox) => _ = mailbox.send(message),
            Seat::Vacant => {}
        }
    }
}
