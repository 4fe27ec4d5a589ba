//! `outpost`: the launcher's deputy on another host. Its standard input and output are the link.
//!
//! It starts the modules that it is told to, and stands in for their kernel. It decides nothing, and ends
//! with all its processes when the link does.

mod check;
mod relay;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use fskernel::{PrivateEndpoint, Transport, allow_many_connections, temporary_folder, with_advice};
use fuss_grpc::Address;
use fuss_sdk::Result;
use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use self::relay::Relay;
use crate::guard::Guard;
use crate::link::{Arrival, Brief, GREETING, Link, Meter, Note, version};
use crate::process::{Process, ProcessSpec};
use crate::program::Program;

/// Until the brief says how long the launcher may be silent.
const BRIEF_PATIENCE: Duration = Duration::from_secs(60);
/// A module that prints more than the link can take is slowed down, as by a full pipe.
const MOST_BACKLOG_FOR_PRINTING: usize = 4096;
const PRINTING_PAUSE: Duration = Duration::from_millis(10);

enum Event {
    Told(Note),
    Closed,
    Silent,
}

struct Outpost {
    link: Link,
    specs: HashMap<String, ProcessSpec>,
    address: Address,
    guard: Arc<Guard>,
    _endpoint: PrivateEndpoint,
    _scratch: TempDir,
}

pub fn serve(program: &Program) -> Result {
    let (input, mut output) = take_standard_streams()?;
    writeln!(output, "{GREETING}{}", version())?;
    let link = Link::open(output, Arc::new(Meter::new()))?;
    let (relay, (sender, mut events)) = (Arc::new(Relay::new(link.clone())), unbounded_channel());
    let (listener, post, notes) = (link.clone(), Arc::clone(&relay), sender.clone());
    tell_after(&sender, Event::Closed, move || {
        _ = listener.listen(input, |arrival| match arrival {
            Arrival::Parcel(parcel) => post.deliver(parcel),
            Arrival::Note(note) => notes.send(Event::Told(note)).map_err(io::Error::other),
        });
    })?;
    fuss_client::runtime()?.block_on(async {
        let first = tokio::time::timeout(BRIEF_PATIENCE, events.recv()).await;
        let Ok(Some(Event::Told(Note::Brief(brief)))) = first else {
            return Err("this command is for a launcher to start. See `host` in a scenario.".into());
        };
        let (pulse, timeout) = (link.clone(), brief.timeout);
        let pause = |beat| {
            thread::sleep(beat);
            false
        };
        tell_after(&sender, Event::Silent, move || _ = pulse.falls_silent(timeout, pause))?;
        let outpost = Outpost::open(program, &brief, relay, link.clone());
        link.tell(Note::Verdict(outpost.as_ref().map(drop).map_err(ToString::to_string)));
        // Dropping a module's sender kills its process.
        let mut running = HashMap::new();
        loop {
            match (events.recv().await, &outpost) {
                (Some(Event::Told(Note::Start(module))), Ok(outpost)) => {
                    running.insert(module.clone(), outpost.start(module));
                }
                (Some(Event::Told(Note::Kill(module))), _) => _ = running.remove(&module),
                (Some(Event::Told(_)), _) => {}
                (Some(Event::Closed) | None, _) => return Ok(()),
                (Some(Event::Silent), _) => {
                    let timeout = humantime::format_duration(timeout);
                    let cause = "as when that is suspended. A longer `timeout` would allow it";
                    return Err(
                        format!("it has not heard the launcher for {timeout}, {cause}.").into()
                    );
                }
            }
        }
    })
}

/// Whatever else this process prints must not get into the link.
fn take_standard_streams() -> io::Result<(File, File)> {
    io::stdout().flush()?;
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input.into(), output.into()))
}

/// The work has a thread of its own.
fn tell_after(
    events: &UnboundedSender<Event>,
    event: Event,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let events = events.clone();
    let watch = move || {
        work();
        events.send(event).ok();
    };
    thread::Builder::new().name("link".into()).spawn(watch).map(drop)
}

impl Outpost {
    fn open(program: &Program, brief: &Brief, relay: Arc<Relay>, link: Link) -> Result<Self> {
        allow_many_connections();
        let folder = std::env::current_dir()?;
        let scratch = tempfile::tempdir_in(temporary_folder())?;
        let mut specs = check::against(brief, program, &folder, scratch.path())?;
        for (module, spec) in &mut specs {
            let (module, link) = (module.clone(), link.clone());
            spec.show = Some(Arc::new(move |text| {
                link.tell(Note::Printed { module: module.clone(), text: text.into() });
                PRINTING_PAUSE * u32::from(link.backlog() > MOST_BACKLOG_FOR_PRINTING)
            }));
        }
        // Where the host has no such folder, the scenario's own is the nearest thing.
        std::env::set_current_dir(&brief.working_folder).ok();
        relay.brief(folder, brief.clone());
        let address = Address::unlisted()?;
        let Address::Unix(path) = &address else { return Err("it has no private socket".into()) };
        let transport = brief.only_grpc.then_some(Transport::Grpc);
        let opened = PrivateEndpoint::open(path, relay, transport, std::future::pending());
        let (_endpoint, _) =
            opened.map_err(|it| format!("cannot listen on {address}: {}.", with_advice(&it)))?;
        Ok(Self { link, specs, address, guard: Guard::shared()?, _endpoint, _scratch: scratch })
    }

    fn start(&self, module: String) -> oneshot::Sender<()> {
        let ((keep, killed), link) = (oneshot::channel(), self.link.clone());
        self.guard.end_marked(&module);
        let spec = self.specs.get(&module).ok_or_else(|| format!("it has no module `{module}`"));
        let started = spec.and_then(|spec| Process::start(spec, &self.address, &self.guard));
        tokio::spawn(async move {
            let exit = match started {
                Ok(process) => process.run_until(killed).await.ok().map(Ok),
                Err(fault) => Some(Err(fault)),
            };
            exit.into_iter()
                .for_each(|exit| link.tell(Note::Ended { module: module.clone(), exit }));
        });
        keep
    }
}
