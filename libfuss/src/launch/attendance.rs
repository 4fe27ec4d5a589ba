//! A module in a process of its own: waiting for its kernel, and coming back when the link breaks.

use std::pin::pin;
use std::time::Duration;

use fskernel::tell;
use fuss_proto::MAX_MESSAGE_BYTES;
use fuss_proto::kernel::{ControlRequest, FromModule, Stop, from_module};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Code;

use super::dial::{Client, Obstacle, SILENCE, answer, within};
use super::program::{Program, failure};
use super::serve::serve;
use crate::Result;
use crate::link::{Connection, Parting};

const RETRY: Duration = Duration::from_millis(100);
/// A link can break just as a stream opens. A kernel that hangs up this often in a row will not
/// have us, most likely for want of TLS.
const MOST_HANG_UPS: u32 = 8;

/// Takes part in a run until it ends. Over a new connection it is a new instance, as after a restart.
pub async fn attend(
    program: &Program,
    name: &str,
    mut connect: impl AsyncFnMut() -> std::result::Result<Client, Obstacle>,
) -> Result {
    let mut has_attended = false;
    loop {
        match serve(program, name, reach(name, has_attended, &mut connect).await?).await? {
            Parting::Stopped(Stop { failed: true, reason }) => return Err(reason.into()),
            Parting::Stopped(_) => return Ok(()),
            Parting::Lost => has_attended = true,
        }
        tokio::time::sleep(RETRY).await;
    }
}

/// Tries until there is a stream to the kernel. Only one that has never been there is waited for.
pub async fn reach(
    name: &str,
    has_attended: bool,
    mut connect: impl AsyncFnMut() -> std::result::Result<Client, Obstacle>,
) -> Result<Connection> {
    let (mut hang_ups, mut last_obstacle) = (0, None);
    loop {
        let obstacle = match connect().await {
            Ok(client) => match attach(name, client).await {
                Ok(connection) => return Ok(connection),
                Err(Obstacle::Absent(_)) if hang_ups < MOST_HANG_UPS => {
                    hang_ups += 1;
                    tokio::time::sleep(RETRY).await;
                    continue;
                }
                Err(obstacle) => obstacle,
            },
            Err(obstacle) => obstacle,
        };
        match obstacle {
            Obstacle::Absent(_) | Obstacle::Refused(_) if has_attended => {
                let loss = format!("the connection to the kernel was lost, and {obstacle}");
                return Err(Obstacle::Refused(loss).into());
            }
            // It was there a moment ago, so there is no use in waiting for it to start.
            Obstacle::Absent(_) if hang_ups > 0 => return Err(obstacle.into()),
            Obstacle::Refused(_) => return Err(obstacle.into()),
            _ if last_obstacle.as_ref() == Some(&obstacle) => {}
            _ => {
                tell(format_args!("module `{name}` waits for its kernel: {obstacle}"));
                last_obstacle = Some(obstacle);
            }
        }
        tokio::time::sleep(RETRY).await;
    }
}

async fn attach(name: &str, mut client: Client) -> std::result::Result<Connection, Obstacle> {
    let (to_kernel, outgoing) = mpsc::unbounded_channel();
    let incoming = answer(client.attach(UnboundedReceiverStream::new(outgoing))).await?;
    let lookout = Lookout(tokio::spawn(watch_kernel(name.into(), client)));
    // A new instance would only be sent the same again, so the kernel has to be told.
    let complaints = to_kernel.downgrade();
    let complain = move |status: &tonic::Status| {
        if let Some(to_kernel) = complaints.upgrade().filter(|_| status.code() == Code::OutOfRange)
        {
            let words = format!(
                "it reads more than {} MiB in one phase. Spread that over more phases.",
                MAX_MESSAGE_BYTES >> 20
            );
            to_kernel
                .send(FromModule { kind: Some(from_module::Kind::Failure(failure(words))) })
                .ok();
        }
    };
    let incoming = incoming.map_while(move |message| message.inspect_err(&complain).ok());
    Ok(Connection {
        send: Box::new(move |kind| {
            let _for_as_long_as_this = &lookout;
            to_kernel.send(FromModule { kind: Some(kind) }).ok();
        }),
        incoming: Box::pin(incoming.filter_map(|message| message.kind).fuse()),
    })
}

/// Ends its task when it is dropped.
struct Lookout(JoinHandle<()>);

impl Drop for Lookout {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// A run may be silent for any time, so only a call shows whether its kernel is frozen.
async fn watch_kernel(name: String, mut client: Client) {
    loop {
        tokio::time::sleep(SILENCE).await;
        let mut call = pin!(client.control(ControlRequest::default()));
        if within(SILENCE, &mut call).await.is_none() {
            tell(format_args!("module `{name}` waits for its kernel, which does not answer"));
            call.await.ok();
        }
    }
}
