//! What holds for a module in another process, whichever transport it uses.

use fuss_proto::MAX_MESSAGE_BYTES;
use fuss_proto::kernel::Failure;
use fuss_proto::kernel::from_module::Kind;
use uuid::Uuid;

use crate::hub::Hub;
use crate::process;

/// Says whether to go on listening. `peer` is the id of the module's process, if that can be seen.
pub fn pass_on(hub: &Hub, instance: Uuid, peer: Option<u32>, message: Kind) -> bool {
    // The last words of a process that was killed must not stop its successor.
    if let Kind::Register(register) = &message
        && hub.look(|kernel| kernel.is_taken(&register.name))
        && peer.is_some_and(process::is_dead)
    {
        return false;
    }
    hub.receive(instance, message);
    true
}

/// For a message that cannot be taken. The module would only send the same again if it were restarted.
pub fn fail(hub: &Hub, instance: Uuid, message: String) {
    hub.receive(instance, Kind::Failure(Failure { message, ..Failure::default() }));
}

pub fn too_long() -> String {
    let most = MAX_MESSAGE_BYTES >> 20;
    format!("it sent a message of more than {most} MiB. Spread its writes over more phases.")
}
