//! What the endpoints hand a module in another process to, whichever transport it uses.

use fuss_proto::MAX_MESSAGE_BYTES;
use fuss_proto::kernel::Failure;
use fuss_proto::kernel::from_module::Kind;
use fuss_proto::kernel::status::Transport;
use uuid::Uuid;

use crate::hub::{Hub, Mailbox};
use crate::process;

/// The hub itself or, on another host, something that passes everything on to it.
pub trait Reception: Send + Sync {
    fn connect(&self, transport: Transport, mailbox: Mailbox) -> Uuid;

    fn receive(&self, from: Uuid, message: Kind);

    fn disconnect(&self, instance: Uuid);

    /// If it is in this process.
    fn hub(&self) -> Option<&Hub>;
}

impl Reception for Hub {
    fn connect(&self, transport: Transport, mailbox: Mailbox) -> Uuid {
        self.connect(transport, mailbox)
    }

    fn receive(&self, from: Uuid, message: Kind) {
        self.receive(from, message);
    }

    fn disconnect(&self, instance: Uuid) {
        self.disconnect(instance);
    }

    fn hub(&self) -> Option<&Hub> {
        Some(self)
    }
}

impl dyn Reception {
    /// Says whether to go on listening. `peer` is the id of the module's process, if that can be seen.
    pub(crate) fn pass_on(&self, instance: Uuid, peer: Option<u32>, message: Kind) -> bool {
        // The last words of a process that was killed must not stop its successor.
        if let Kind::Register(register) = &message
            && self.hub().is_none_or(|hub| hub.look(|kernel| kernel.is_taken(&register.name)))
            && peer.is_some_and(process::is_dead)
        {
            return false;
        }
        self.receive(instance, message);
        true
    }

    /// For a message that cannot be taken. The module would only send the same again if it were restarted.
    pub(crate) fn fail(&self, instance: Uuid, message: String) {
        self.receive(instance, Kind::Failure(Failure { message, ..Failure::default() }));
    }
}

pub(crate) fn too_long() -> String {
    let most = MAX_MESSAGE_BYTES >> 20;
    format!("it sent a message of more than {most} MiB. Spread its writes over more phases.")
}
