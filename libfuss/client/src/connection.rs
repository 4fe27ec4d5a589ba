//! A module in a process of its own: waiting for its kernel, and coming back when the link breaks.

use std::pin::pin;
use std::time::Duration;

use fuss_proto::kernel::{ControlRequest, Stop};
use fuss_sdk::Result;
use fuss_sdk::hosting::{Catalogue, Connection, End, Incoming, serve};
use tokio_stream::StreamExt;

use crate::dial::{Client, DialError, Found, SILENCE, within};
use crate::environment::host_name;
use crate::notice::tell;
use crate::task::Task;
use crate::{lane, stream};

/// How long a module that is leaving waits for its last messages to reach the kernel.
const LEAVING_PATIENCE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(100);
/// Asking whether the kernel lives is most of what a paused run costs.
const ASK_EVERY: Duration = Duration::from_secs(5);
/// A link can break just as a stream opens. A kernel that hangs up this often in a row will not
/// have us, most likely for want of TLS.
const MOST_HANG_UPS: u32 = 8;

/// Takes part in a run until it ends. Over a new connection it is a new instance, as after a restart.
pub async fn take_part(
    catalogue: &Catalogue,
    name: &str,
    mut connect: impl AsyncFnMut() -> std::result::Result<Found, DialError>,
) -> Result {
    let mut was_connected = false;
    loop {
        let connection = reach(name, was_connected, &mut connect).await?;
        let (end, incoming) = serve(catalogue, name, &host_name(), connection).await;
        wait_for_close(incoming).await;
        match end? {
            End::Stopped(Stop { failed: true, reason }) => return Err(reason.into()),
            End::Stopped(_) => return Ok(()),
            End::Lost => was_connected = true,
        }
        tokio::time::sleep(RETRY).await;
    }
}

pub async fn wait_for_close(mut incoming: Incoming) {
    let closed = async { while incoming.next().await.is_some() {} };
    tokio::time::timeout(LEAVING_PATIENCE, closed).await.ok();
}

/// Tries until there is a stream to the kernel. Only one that has never been there is waited for.
pub async fn reach(
    name: &str,
    was_connected: bool,
    mut connect: impl AsyncFnMut() -> std::result::Result<Found, DialError>,
) -> Result<Connection> {
    let (mut hang_ups, mut last_error) = (0, None);
    loop {
        let error = match connect().await {
            Ok(found) => match attach(name, found).await {
                Ok(connection) => return Ok(connection),
                Err(DialError::Absent(_)) if hang_ups < MOST_HANG_UPS => {
                    hang_ups += 1;
                    tokio::time::sleep(RETRY).await;
                    continue;
                }
                Err(error) => error,
            },
            Err(error) => error,
        };
        match error {
            DialError::Absent(_) | DialError::Refused(_) if was_connected => {
                let loss = format!("the connection to the kernel was lost, and {error}");
                return Err(DialError::Refused(loss).into());
            }
            // It was there a moment ago, so there is no use in waiting for it to start.
            DialError::Absent(_) if hang_ups > 0 => return Err(error.into()),
            DialError::Refused(_) => return Err(error.into()),
            _ if last_error.as_ref() == Some(&error) => {}
            _ => {
                tell(format_args!("module `{name}` waits for its kernel: {error}"));
                last_error = Some(error);
            }
        }
        tokio::time::sleep(RETRY).await;
    }
}

/// Through shared memory if that can be had, and else over gRPC.
async fn attach(name: &str, found: Found) -> std::result::Result<Connection, DialError> {
    let Found { mut client, socket } = found;
    let through_memory = async { lane::open(&socket?).await.ok() };
    let Connection { send, incoming } = match within(SILENCE, through_memory).await.flatten() {
        Some(connection) => connection,
        None => stream::open(&mut client).await?,
    };
    let watchdog = Task::spawn(watch_kernel(name.into(), client));
    let send = Box::new(move |message| {
        let _for_as_long_as_this = &watchdog;
        send(message);
    });
    Ok(Connection { send, incoming })
}

/// A run may be silent for any time, so only a call shows whether its kernel is frozen.
async fn watch_kernel(name: String, mut client: Client) {
    loop {
        tokio::time::sleep(ASK_EVERY).await;
        let mut call = pin!(client.control(ControlRequest::default()));
        if within(SILENCE, &mut call).await.is_none() {
            tell(format_args!("module `{name}` waits for its kernel, which does not answer"));
            call.await.ok();
        }
    }
}
