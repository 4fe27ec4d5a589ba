//! A running kernel: its endpoint, its threads, and its answer to Ctrl-C.

use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

use tokio::net::UnixListener;
use tokio::runtime::{self, Handle};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::oneshot;
use tokio_stream::wrappers::UnixListenerStream;
use tonic::transport::server::TcpIncoming;

use crate::address::Address;
use crate::grpc;
use crate::hub::Hub;
use crate::kernel::{Ending, Kernel};
use crate::options::KernelOptions;
use crate::report::Report;

/// How long the step under way may take after Ctrl-C, before the run ends without it.
const STEP_PATIENCE: Duration = Duration::from_secs(2);
/// How long modules have to close their files once the run has ended.
const CLOSING_PATIENCE: Duration = Duration::from_secs(5);
/// How long the answers to tools have to get out. `resume` may well be what ended the run.
const ANSWER_PATIENCE: Duration = Duration::from_millis(500);

pub struct Server {
    pub hub: Arc<Hub>,
    pub address: Address,
    /// The runtime that serves the endpoint.
    pub runtime: Handle,
    /// Files that mean nothing once the run is over.
    leftovers: Vec<PathBuf>,
    /// Dropping the first closes the endpoint. The second hangs up when that is done.
    endpoint: Option<(oneshot::Sender<()>, mpsc::Receiver<()>)>,
    _shutdown_on_drop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(kernel: Kernel, options: &KernelOptions) -> Result<Self, String> {
        let cannot_start = |error| format!("cannot start the kernel: {error}");
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(cannot_start)?;
        let (shutdown, shut_down) = oneshot::channel();
        let mut server = Self {
            hub: Arc::new(Hub::new(kernel)),
            address: options.kernel.clone().map_or_else(Address::private, Ok)?,
            runtime: runtime.handle().clone(),
            leftovers: Vec::new(),
            endpoint: None,
            _shutdown_on_drop: shutdown,
        };
        let context = server.runtime.clone();
        let _context = context.enter();
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            tokio::spawn(end_on(signal(kind).map_err(cannot_start)?, Arc::clone(&server.hub)));
        }
        let hub = Arc::clone(&server.hub);
        let named = |name: &str| thread::Builder::new().name(name.into());
        named("clock").spawn(move || hub.keep_time()).map_err(cannot_start)?;
        named("kernel").spawn(move || runtime.block_on(shut_down)).map_err(cannot_start)?;
        server.listen().map_err(|error| {
            format!("cannot listen on {}: {error}. Choose another --kernel.", server.address)
        })?;
        if let Some(run_dir) = &options.run_dir {
            server.leftovers.push(server.address.announce_in(run_dir)?);
        }
        Ok(server)
    }

    fn listen(&mut self) -> io::Result<()> {
        let (server, service) =
            (tonic::transport::Server::builder(), grpc::service(self.hub.clone()));
        let (close, closing) = oneshot::channel();
        let closing = async { _ = closing.await };
        let serving = match &mut self.address {
            Address::Unix(path) => {
                let incoming = UnixListenerStream::new(bind_privately(path)?);
                self.leftovers.push(path.clone());
                tokio::spawn(server.serve_with_incoming_shutdown(service, incoming, closing))
            }
            Address::Tcp(address) if address.ip().is_loopback() => {
                let incoming = TcpIncoming::bind(*address)?.with_nodelay(Some(true));
                *address = incoming.local_addr()?;
                tokio::spawn(server.serve_with_incoming_shutdown(service, incoming, closing))
            }
            Address::Tcp(_) => return Err(io::Error::other("the kernel keeps to loopback")),
        };
        let (open, closed) = mpsc::channel();
        tokio::spawn(async move {
            serving.await.ok();
            drop(open);
        });
        self.endpoint = Some((close, closed));
        Ok(())
    }

    /// Waits for the run to end, and for its modules to leave.
    pub fn finish(&self) -> Result<Report, String> {
        while !self.hub.wait_for_end(Duration::from_secs(3600)) {}
        self.hub.wait_for_modules(CLOSING_PATIENCE);
        for module in self.hub.look(Kernel::status).modules {
            if !module.instance.is_empty() {
                tracing::warn!("module `{}` has not finished. Its output may be cut.", module.name);
            }
        }
        self.hub.look(Kernel::report)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.hub.act(|kernel| kernel.end(Ending::Interrupted));
        for path in &self.leftovers {
            fs::remove_file(path).ok();
        }
        if let Some((close, closed)) = self.endpoint.take() {
            drop(close);
            closed.recv_timeout(ANSWER_PATIENCE).ok();
        }
    }
}

fn bind_privately(path: &Path) -> io::Result<UnixListener> {
    let is_socket = fs::symlink_metadata(path).is_ok_and(|found| found.file_type().is_socket());
    if is_socket && !Address::Unix(path.into()).answers() {
        fs::remove_file(path)?;
    }
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
    Ok(listener)
}

async fn end_on(mut signal: Signal, hub: Arc<Hub>) {
    signal.recv().await;
    hub.act(|kernel| kernel.end_after_step(Ending::Interrupted));
    tokio::time::sleep(STEP_PATIENCE).await;
    hub.act(|kernel| kernel.end(Ending::Interrupted));
}
