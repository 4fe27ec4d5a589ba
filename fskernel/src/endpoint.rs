//! The sockets on which a kernel listens.

use std::net::SocketAddr;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{fs, io, mem};

use fskernel_core::Kernel;
use fuss_grpc::{Address, Credentials, FRAME_BYTES, Socket};
use rustix::net::{RecvFlags, recv};
use tokio::io::Interest;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_stream::wrappers::{UnboundedReceiverStream, UnixListenerStream};
use tokio_stream::{Stream, StreamExt};
use tonic::transport::server::TcpIncoming;
use tonic::transport::{self, Server};

use crate::grpc;
use crate::lanes::Lanes;
use crate::limits::with_advice;
use crate::options::Transport;
use crate::reception::Reception;

/// Finds a host that has gone for good, in about twelve minutes. The system answers these probes,
/// so a module that is busy or in a debugger is not mistaken for one.
const KEEPALIVE: Duration = Duration::from_secs(30);
const ACCEPT_AGAIN: Duration = Duration::from_millis(50);

pub type Serving = JoinHandle<Result<(), transport::Error>>;

/// The socket for the modules on this machine. Dropping this removes it, and closes their lanes.
pub struct PrivateEndpoint {
    path: PathBuf,
    /// `None` if modules are to use gRPC.
    _lanes: Option<Arc<Lanes>>,
}

impl PrivateEndpoint {
    /// Only this user can open the socket, so it asks for no token.
    pub fn open(
        path: &Path,
        reception: Arc<dyn Reception>,
        transport: Option<Transport>,
        closing: impl Future<Output = ()> + Send + 'static,
    ) -> io::Result<(Self, Serving)> {
        let is_socket = fs::symlink_metadata(path).is_ok_and(|found| found.file_type().is_socket());
        if is_socket && !Address::Unix(path.into()).answers() {
            fs::remove_file(path)?;
        }
        let incoming = UnixListenerStream::new(UnixListener::bind(path)?);
        fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
        let has_lanes = transport != Some(Transport::Grpc);
        let lanes = has_lanes.then(|| Arc::new(Lanes::new(Arc::clone(&reception))));
        let for_lanes = lanes.as_ref().map(Arc::downgrade).unwrap_or_default();
        let (for_grpc, sorted) = mpsc::unbounded_channel();
        let incoming = heeding_limits(incoming, Arc::clone(&reception));
        tokio::spawn(async move {
            let mut incoming = pin!(incoming.filter_map(Result::ok));
            while let Some(stream) = incoming.next().await {
                tokio::spawn(sort(stream, for_lanes.clone(), for_grpc.clone()));
            }
        });
        let mut server = Server::builder().max_frame_size(FRAME_BYTES);
        let router = server.add_routes(grpc::routes(reception, None));
        let sorted = UnboundedReceiverStream::new(sorted).map(Socket::unix);
        let serving = tokio::spawn(router.serve_with_incoming_shutdown(sorted, closing));
        Ok((Self { path: path.into(), _lanes: lanes }, serving))
    }

    /// Nobody else can connect after this.
    pub fn remove(&mut self) {
        fs::remove_file(mem::take(&mut self.path)).ok();
    }
}

impl Drop for PrivateEndpoint {
    fn drop(&mut self) {
        self.remove();
    }
}

/// A connection's first byte tells whether it offers a lane or speaks gRPC.
async fn sort(
    stream: UnixStream,
    lanes: Weak<Lanes>,
    for_grpc: mpsc::UnboundedSender<UnixStream>,
) -> io::Result<()> {
    let mut first = [0];
    let peek = || Ok(recv(&stream, &mut first, RecvFlags::PEEK)?);
    stream.async_io(Interest::READABLE, peek).await?;
    if !fuss_shm::is_offer(first[0]) {
        for_grpc.send(stream).ok();
    } else if let Some(lanes) = lanes.upgrade() {
        let peer = stream.peer_cred()?.pid().map(i32::cast_unsigned);
        lanes.admit(stream.into_std()?, peer)?;
    }
    Ok(())
}

/// Fills in the port, if `address` leaves it to the system.
pub fn serve_on_network(
    address: &mut SocketAddr,
    credentials: Option<Credentials>,
    reception: Arc<dyn Reception>,
    closing: impl Future<Output = ()> + Send + 'static,
) -> Result<Serving, String> {
    if credentials.is_none() && !address.ip().is_loopback() {
        return Err(format!(
            "listening on {address} needs a token. Make one with the command `credentials DIR`, \
             and give --credentials DIR."
        ));
    }
    let mut server = Server::builder().max_frame_size(FRAME_BYTES);
    if let Some(tls) = credentials.as_ref().map(Credentials::server_tls).transpose()?.flatten() {
        let refusal =
            |_| "the certificate or key is damaged. Make new ones with `credentials DIR`.";
        server = server.tls_config(tls).map_err(refusal)?;
    }
    let bound = TcpIncoming::bind(*address).and_then(|bound| Ok((bound.local_addr()?, bound)));
    let incoming;
    (*address, incoming) = bound.map_err(|error| cannot_listen(&Address::Tcp(*address), &error))?;
    let incoming = incoming.with_nodelay(Some(true)).with_keepalive(Some(KEEPALIVE));
    let incoming =
        heeding_limits(incoming, Arc::clone(&reception)).map(|stream| Socket::tcp(stream?));
    let router = server.add_routes(grpc::routes(reception, credentials));
    Ok(tokio::spawn(router.serve_with_incoming_shutdown(incoming, closing)))
}

/// With no descriptor left, a connection would wait for ever, and be tried again without a pause.
fn heeding_limits<T, S: Stream<Item = io::Result<T>>>(
    incoming: S,
    reception: Arc<dyn Reception>,
) -> impl Stream<Item = io::Result<T>> {
    let mut has_warned = false;
    incoming.then(move |accepted| {
        let is_limit =
            |e: &&io::Error| matches!(e.raw_os_error(), Some(libc::EMFILE | libc::ENFILE));
        let limit = accepted.as_ref().err().filter(is_limit).map(with_advice);
        if let Some(limit) = &limit {
            let fault = format!("the kernel cannot take another connection: {limit}.");
            let has_ended = reception.hub().is_some_and(|hub| hub.look(|k| k.ending().is_some()));
            if let Some(hub) = reception.hub().filter(|hub| hub.look(Kernel::is_gathering)) {
                hub.act(|kernel| kernel.fail_if_running(fault));
            } else if !has_ended && !mem::replace(&mut has_warned, true) {
                tracing::warn!("{fault}");
            }
        }
        async move {
            if limit.is_some() {
                tokio::time::sleep(ACCEPT_AGAIN).await;
            }
            accepted
        }
    })
}

pub fn cannot_listen(address: &Address, error: &io::Error) -> String {
    format!("cannot listen on {address}: {}. Choose another --kernel.", with_advice(error))
}
