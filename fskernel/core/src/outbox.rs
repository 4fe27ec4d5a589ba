//! The kernel's messages to instances, until a shell takes them.

use fuss_proto::kernel::{AchievePhase, Stop, to_module};
use uuid::Uuid;

#[derive(Default)]
pub struct Outbox(Vec<(Uuid, to_module::Kind)>);

impl Outbox {
    pub fn send(&mut self, instance: Uuid, message: to_module::Kind) {
        self.0.push((instance, message));
    }

    pub fn call(&mut self, instance: Uuid, call: AchievePhase) {
        self.send(instance, to_module::Kind::AchievePhase(call));
    }

    pub fn stop(&mut self, instance: Uuid, reason: String, failed: bool) {
        self.send(instance, to_module::Kind::Stop(Stop { reason, failed }));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self) -> impl Iterator<Item = (Uuid, to_module::Kind)> {
        self.0.drain(..)
    }
}
