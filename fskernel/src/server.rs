//! A running kernel: its endpoint, its threads, and its answer to Ctrl-C.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime::{self, Handle};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::{oneshot, watch};

use crate::address::Address;
use crate::credentials::Credentials;
use crate::endpoint::{cannot_listen, serve_on_network, serve_privately};
use crate::hub::Hub;
use crate::kernel::{Ending, Kernel};
use crate::options::KernelOptions;
use crate::report::Report;
use crate::store::{Keeper, survive_the_file_size_limit};

/// How long the step under way may take after Ctrl-C, before the run ends without it.
const STEP_PATIENCE: Duration = Duration::from_secs(2);
/// How long modules have to close their files once the run has ended.
const CLOSING_PATIENCE: Duration = Duration::from_secs(5);
/// How long the answers to tools have to get out. `resume` may well be what ended the run.
const ANSWER_PATIENCE: Duration = Duration::from_millis(500);

pub struct Server {
    pub hub: Arc<Hub>,
    /// The socket for this machine's modules and tools.
    pub address: Address,
    /// The port for others, if there is one.
    pub network: Option<SocketAddr>,
    /// The runtime that serves the endpoints.
    pub runtime: Handle,
    signalled: Arc<AtomicBool>,
    /// Files that mean nothing once the run is over.
    leftovers: Vec<PathBuf>,
    /// Dropping the first closes the endpoints. The second hangs up when that is done.
    endpoints: Option<(watch::Sender<()>, mpsc::Receiver<()>)>,
    _shutdown_on_drop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(kernel: Kernel, options: &KernelOptions) -> Result<Self, String> {
        let cannot_start = |error| format!("cannot start the kernel: {error}");
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(cannot_start)?;
        let (shutdown, shut_down) = oneshot::channel();
        let (address, network) = match options.kernel.clone() {
            Some(Address::Tcp(network)) => (Address::private()?, Some(network)),
            given => (given.map_or_else(Address::private, Ok)?, None),
        };
        let mut server = Self {
            hub: Arc::new(Hub::new(kernel)),
            address,
            network,
            runtime: runtime.handle().clone(),
            signalled: Arc::default(),
            leftovers: Vec::new(),
            endpoints: None,
            _shutdown_on_drop: shutdown,
        };
        let _context = runtime.enter();
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let signal = signal(kind).map_err(cannot_start)?;
            tokio::spawn(end_on(signal, Arc::clone(&server.hub), Arc::clone(&server.signalled)));
        }
        survive_the_file_size_limit().map_err(cannot_start)?;
        allow_many_connections();
        server.listen(options)?;
        if let Some(run_dir) = &options.run_dir {
            server.leftovers.push(server.address.announce_in(run_dir)?);
        }
        server.hub.keep_with(Keeper::open(options)?);
        let hub = Arc::clone(&server.hub);
        let named = |name: &str| thread::Builder::new().name(name.into());
        named("clock").spawn(move || hub.keep_time()).map_err(cannot_start)?;
        named("kernel").spawn(move || runtime.block_on(shut_down)).map_err(cannot_start)?;
        Ok(server)
    }

    fn listen(&mut self, options: &KernelOptions) -> Result<(), String> {
        let close = watch::Sender::new(());
        let closing = || {
            let mut closed = close.subscribe();
            async move { _ = closed.changed().await }
        };
        let mut serving = Vec::new();
        if let Some(network) = &mut self.network {
            let credentials = options.credentials.as_deref().map(Credentials::load).transpose()?;
            serving.push(serve_on_network(network, credentials, &self.hub, closing())?);
        }
        if let Address::Unix(path) = &self.address {
            let served = serve_privately(path, &self.hub, closing());
            serving.push(served.map_err(|error| cannot_listen(&self.address, &error))?);
            self.leftovers.push(path.clone());
        }
        let (open, closed) = mpsc::channel();
        tokio::spawn(async move {
            for endpoint in serving {
                endpoint.await.ok();
            }
            drop(open);
        });
        self.endpoints = Some((close, closed));
        Ok(())
    }

    /// Whether there has been a Ctrl-C or the like.
    pub fn was_signalled(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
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
        self.hub.report()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.hub.act(|kernel| kernel.end(Ending::Interrupted));
        for path in &self.leftovers {
            fs::remove_file(path).ok();
        }
        if let Some((close, closed)) = self.endpoints.take() {
            drop(close);
            closed.recv_timeout(ANSWER_PATIENCE).ok();
        }
    }
}

/// Each module takes a file descriptor or two, and the usual soft limit is 1,024.
fn allow_many_connections() {
    const ENOUGH: u64 = 1 << 14;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(maximum.unwrap_or(ENOUGH).min(ENOUGH)));
    setrlimit(Resource::Nofile, Rlimit { current, maximum }).ok();
}

async fn end_on(mut signal: Signal, hub: Arc<Hub>, signalled: Arc<AtomicBool>) {
    signal.recv().await;
    signalled.store(true, Ordering::Relaxed);
    hub.act(|kernel| kernel.end_after_step(Ending::Interrupted));
    tokio::time::sleep(STEP_PATIENCE).await;
    hub.act(|kernel| kernel.end(Ending::Interrupted));
}
