//! The launcher's end of one link: the modules behind it, as the hub and their supervisors have them.
//!
//! When it ends, so do their connections. Nothing that an old instance says can then reach the kernel.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use fskernel::Hub;
use fskernel_core::Kernel;
use fuss_proto::kernel::status::Transport;
use fuss_proto::kernel::{from_module, to_module};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::link::{Arrival, FileHash, Ledger, Link, Note, Parcel, garbled};
use crate::process::Exit;

/// A module can provoke refusals without end. It gets no more while this many frames wait.
const MOST_BACKLOG_FOR_REFUSALS: usize = 4096;

/// By module. The error says why it could not be started.
type Awaited = HashMap<String, oneshot::Sender<Result<Exit, String>>>;

pub struct Session {
    host: String,
    link: Link,
    ledger: Arc<Mutex<Ledger>>,
    /// There is none yet when the host is first checked.
    hub: OnceLock<Arc<Hub>>,
    /// `None` once it is closed.
    exits: Mutex<Option<Awaited>>,
}

/// Kills the module's process when it is dropped.
struct Running<'a>(&'a Session, &'a str);

impl Session {
    pub fn new(host: &str, link: Link) -> Self {
        let (ledger, exits) = (Arc::default(), Mutex::new(Some(Awaited::new())));
        Self { host: host.into(), link, ledger, hub: OnceLock::new(), exits }
    }

    /// Starts a process for the module, and waits for its end. `None` if the link is lost first.
    pub async fn run(&self, module: &str, hub: &Arc<Hub>) -> Result<Option<Exit>, String> {
        self.hub.get_or_init(|| Arc::clone(hub));
        let (sender, exit) = oneshot::channel();
        match &mut *self.exits.lock() {
            Some(exits) => exits.insert(module.into(), sender),
            None => return Ok(None),
        };
        self.link.tell(Note::Start(module.into()));
        let _running = Running(self, module);
        exit.await.ok().transpose().map_err(|fault| format!("host `{}`: {fault}", self.host))
    }

    pub fn close(&self) {
        *self.exits.lock() = None;
    }

    /// Until the link ends. An error of the kind `Other` is in words for the user.
    pub fn serve(&self, input: impl Read, on_passing_check: impl Fn()) -> io::Result<()> {
        let mut lines = HashMap::new();
        let ended = self.link.listen(input, |arrival| match arrival {
            Arrival::Parcel(parcel) => self.deliver(&parcel, &lines),
            Arrival::Note(Note::Verdict(verdict)) => {
                verdict.map(|()| on_passing_check()).map_err(io::Error::other)
            }
            Arrival::Note(note) => self.take(note, &mut lines),
        });
        if let Some(hub) = self.hub.get() {
            lines.into_values().for_each(|instance| hub.disconnect(instance));
        }
        ended
    }

    fn hub(&self) -> io::Result<&Hub> {
        self.hub.get().map(|hub| &**hub).ok_or_else(garbled)
    }

    fn deliver(&self, parcel: &Parcel, lines: &HashMap<u64, Uuid>) -> io::Result<()> {
        let &instance = lines.get(&parcel.line).ok_or_else(garbled)?;
        let Some(mut message) = self.ledger.lock().unpack(parcel)? else { return Ok(()) };
        if let from_module::Kind::Register(register) = &mut message {
            register.host.clone_from(&self.host);
        }
        self.hub().map(|hub| hub.receive(instance, message))
    }

    fn take(&self, note: Note, lines: &mut HashMap<u64, Uuid>) -> io::Result<()> {
        let (hub, host, ledger) = (self.hub()?, &self.host, Arc::clone(&self.ledger));
        match note {
            Note::Opened { line, transport } => {
                let link = self.link.clone();
                let mailbox = move |message| {
                    let is_refusal = matches!(message, to_module::Kind::UploadRefused(_));
                    if !is_refusal || link.backlog() < MOST_BACKLOG_FOR_REFUSALS {
                        let ledger = Arc::clone(&ledger);
                        link.post(move || ledger.lock().pack(line, message));
                    }
                };
                let transport = Transport::try_from(transport).unwrap_or_default();
                lines.insert(line, hub.connect(transport, Box::new(mailbox)));
            }
            Note::Closed { line } => {
                hub.disconnect(lines.remove(&line).ok_or_else(garbled)?);
                self.link.post(move || ledger.lock().release(line));
            }
            Note::Inputs { module, files } => {
                if let Err(fault) = check_inputs(hub, &module, &files) {
                    hub.act(|kernel| kernel.give_up_on(&module, format!("host `{host}`: {fault}")));
                }
            }
            Note::Printed { module, text } => {
                tracing::info!(module, host, "module `{module}` on `{host}`: {text}");
            }
            Note::Ended { module, exit } => {
                if let Some(supervisor) =
                    self.exits.lock().as_mut().and_then(|it| it.remove(&module))
                {
                    supervisor.send(exit).ok();
                }
            }
            Note::Brief(_) | Note::Start(_) | Note::Kill(_) | Note::Verdict(_) => Err(garbled())?,
        }
        Ok(())
    }
}

/// The kernel compares those of a later instance with those of the first.
fn check_inputs(hub: &Hub, module: &str, files: &[FileHash]) -> Result<(), String> {
    let folder = |kernel: &Kernel| {
        let spec = kernel.scenario().modules.get(module).filter(|_| !kernel.has_joined(module))?;
        Some(kernel.scenario().folder_of(spec).to_owned())
    };
    let Some(folder) = hub.look(folder) else { return Ok(()) };
    files.iter().try_for_each(|there| FileHash::of(&folder, &there.path).check(there))
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let Self(session, module) = self;
        if session.exits.lock().as_mut().is_some_and(|exits| exits.remove(*module).is_some()) {
            session.link.tell(Note::Kill((*module).into()));
        }
    }
}
