//! The browser viewer. It knows no domain.
//!
//! A run's commits go onto a tape, and the page asks for what it wants of that. Nothing is ever
//! pushed, so a browser that stalls holds up nobody.
#![doc(hidden)]

mod access;
mod api;
mod files;
mod line;
mod logs;
mod parting;
mod run;
mod shown;
mod tape;

use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;
use tokio::sync::oneshot;

use crate::access::Access;
pub use crate::run::{Files, Run, Subject};
use crate::shown::Shown;
pub use crate::shown::{Study, StudyRun};

/// It serves until it is dropped.
pub struct Viewer {
    shown: Arc<Shown>,
    access: Arc<Access>,
    _stop_on_drop: oneshot::Sender<()>,
}

/// Port zero is any.
pub fn listen(port: u16) -> Result<TcpListener, String> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| format!("the viewer cannot listen on port {port}: {error}. Give another."))
}

impl Viewer {
    pub fn start(listener: TcpListener, run: Run, study: Option<Study>) -> io::Result<Self> {
        let (shown, access) =
            (Arc::new(Shown::new(run, study)), Arc::new(Access::new(listener.local_addr()?)));
        let router = Router::new()
            .nest("/{key}/api", api::routes())
            .merge(files::routes())
            .with_state(Arc::clone(&shown))
            .layer(from_fn_with_state(Arc::clone(&access), access::guard));

        // Not the kernel's runtime, since making JSON takes time.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        runtime.spawn(axum::serve(listener, router).into_future());
        let (stop, stopped) = oneshot::channel();
        thread::Builder::new().name("viewer".into()).spawn(move || runtime.block_on(stopped))?;

        let url = access.url();
        tracing::info!(url, "watch it at {url}");
        if io::stderr().is_terminal() {
            open::that_detached(access.invitation()).ok();
        }
        Ok(Self { shown, access, _stop_on_drop: stop })
    }

    /// Lays a second run over the first.
    pub fn compare_with(&self, run: Run) {
        self.shown.second.get_or_init(|| run.into());
    }

    /// Puts a banner on the page.
    pub fn warn(&self, warning: String) {
        self.shown.warnings.lock().push(warning);
    }

    /// Whether anybody is looking, or is at a terminal and may yet.
    pub fn has_audience(&self) -> bool {
        /// A page in a hidden tab asks once a second.
        const SILENCE: Duration = Duration::from_secs(3);
        io::stderr().is_terminal()
            || self.access.last_visit().is_some_and(|at| at.elapsed() < SILENCE)
    }
}
