//! A running kernel: its endpoints, its files and its threads.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use fskernel_core::{Ending, Kernel, Report, RunError};
use fuss_grpc::{Address, Credentials};
use tokio::runtime::{self, Handle};
use tokio::sync::{oneshot, watch};

use crate::endpoint::{PrivateEndpoint, cannot_listen, serve_on_network};
use crate::hub::Hub;
use crate::limits::{allow_many_connections, with_advice};
use crate::options::KernelOptions;
use crate::store::{Dispatcher, Inputs, announce, open_shared};
use crate::{closing, signals};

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
    report: OnceLock<Result<Report, RunError>>,
    /// Files that mean nothing once the run is over.
    leftovers: Vec<PathBuf>,
    /// The locks on the run's folder and its scenario.
    locks: Vec<File>,
    /// Dropping the first closes the endpoints. The second hangs up when that is done.
    endpoints: Option<(watch::Sender<()>, mpsc::Receiver<()>)>,
    private: Option<PrivateEndpoint>,
    _shutdown_on_drop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(kernel: Kernel, options: &KernelOptions) -> Result<Self, String> {
        allow_many_connections();
        let cannot_start = |error| format!("cannot start the kernel: {}", with_advice(&error));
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
            report: OnceLock::new(),
            leftovers: Vec::new(),
            locks: Vec::new(),
            endpoints: None,
            private: None,
            _shutdown_on_drop: shutdown,
        };
        let _context = runtime.enter();
        signals::guard(&server.hub, options.always_heeds_ctrl_c).map_err(cannot_start)?;
        server.listen(options)?;
        server.claim_files(options)?;
        let hub = Arc::clone(&server.hub);
        let named = |name: &str| thread::Builder::new().name(name.into());
        named("clock").spawn(move || hub.keep_time()).map_err(cannot_start)?;
        named("kernel").spawn(move || runtime.block_on(shut_down)).map_err(cannot_start)?;
        Ok(server)
    }

    fn claim_files(&mut self, options: &KernelOptions) -> Result<(), String> {
        if let Some(run_dir) = &options.run_dir {
            let (path, lock) = announce(&self.address, run_dir)?;
            self.leftovers.push(path);
            self.locks.push(lock);
        }
        let scenario = self.hub.look(|kernel| PathBuf::from(&kernel.scenario().origin));
        self.locks.extend(scenario.is_file().then(|| open_shared(&scenario).ok()).flatten());
        let files = options.files(self.hub.look(|kernel| kernel.scenario().calendar.clone()));
        let inputs = Inputs::of(&files).with(self.hub.look(Kernel::possible_inputs));
        let hub = Arc::downgrade(&self.hub);
        let wake = move || hub.upgrade().into_iter().for_each(|hub| hub.act(|_| ()));
        self.hub.dispatch_with(Dispatcher::open(&files, inputs, wake)?);
        Ok(())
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
            serving.push(serve_on_network(network, credentials, self.hub.clone(), closing())?);
        }
        if let Address::Unix(path) = &self.address {
            let opened =
                PrivateEndpoint::open(path, self.hub.clone(), options.transport, closing());
            let (private, served) = opened.map_err(|error| cannot_listen(&self.address, &error))?;
            self.private = Some(private);
            serving.push(served);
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

    /// Waits for the run to end, for its modules to leave, and for its files. `is_running` says
    /// whether a module still has a process that the caller has started.
    pub fn finish(&self, is_running: impl Fn(&str) -> bool) -> Result<Report, RunError> {
        let report = self.report.get_or_init(|| {
            while !self.hub.wait_for_end(Duration::from_secs(3600)) {}
            closing::wait_for_modules(&self.hub, is_running);
            closing::wait_for_files(&self.hub);
            signals::release();
            self.hub.report()
        });
        report.clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.hub.act(|kernel| kernel.end(Ending::Interrupted));
        self.finish(|_| false).ok();
        for path in &self.leftovers {
            fs::remove_file(path).ok();
        }
        self.private.iter_mut().for_each(PrivateEndpoint::remove);
        if let Some((close, closed)) = self.endpoints.take() {
            drop(close);
            closed.recv_timeout(ANSWER_PATIENCE).ok();
        }
    }
}
