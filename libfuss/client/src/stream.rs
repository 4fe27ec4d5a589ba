//! A module's connection as a gRPC stream.

use fuss_proto::MAX_MESSAGE_BYTES;
use fuss_proto::kernel::{FromModule, from_module};
use fuss_sdk::hosting::{Connection, failure};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Code;

use crate::dial::{Client, DialError, answer};

pub async fn open(client: &mut Client) -> Result<Connection, DialError> {
    let (to_kernel, outgoing) = mpsc::unbounded_channel();
    let incoming = answer(client.attach(UnboundedReceiverStream::new(outgoing))).await?;
    let complaints = to_kernel.downgrade();
    let complain = move |status: &tonic::Status| {
        if let Some(to_kernel) = complaints.upgrade().filter(|_| status.code() == Code::OutOfRange)
        {
            to_kernel.send(complaint(too_long())).ok();
        }
    };
    let incoming = incoming.map_while(move |message| message.inspect_err(&complain).ok());
    Ok(Connection {
        send: Box::new(move |kind| _ = to_kernel.send(FromModule { kind: Some(kind) })),
        incoming: Box::pin(incoming.filter_map(|message| message.kind).fuse()),
    })
}

/// For a message that cannot be taken. A new instance would only be sent the same again.
pub fn complaint(words: String) -> FromModule {
    FromModule { kind: Some(from_module::Kind::Failure(failure(words))) }
}

pub fn too_long() -> String {
    let most = MAX_MESSAGE_BYTES >> 20;
    format!("it reads more than {most} MiB in one phase. Spread that over more phases.")
}
