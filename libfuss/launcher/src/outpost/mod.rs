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

use fskernel::{PrivateEndpoint, Transport, allow_many_connections, with_advice};
use fuss_grpc::Address;
use fuss_sdk::Result;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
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

/// `None` when the link has ended.
type Order = Option<Note>;

struct Outpost {
    link: Link,
    specs: HashMap<String, ProcessSpec>,
    address: Address,
    guard: Arc<Guard>,
    _endpoint: PrivateEndpoint,
}

pub fn serve(program: &Program) -> Result {
    let (input, mut output) = take_standard_streams()?;
    writeln!(output, "{GREETING}{}", version())?;
    let link = Link::open(output, Arc::new(Meter::new()))?;
    let (relay, (sender, mut orders)) = (Arc::new(Relay::new(link.clone())), unbounded_channel());
    let (listener, post, notes) = (link.clone(), Arc::clone(&relay), sender.clone());
    end_after(&sender, move || {
        _ = listener.listen(input, |arrival| match arrival {
            Arrival::Parcel(parcel) => post.deliver(parcel),
            Arrival::Note(note) => notes.send(Some(note)).map_err(io::Error::other),
        });
    })?;
    fuss_client::runtime()?.block_on(async {
        let first = tokio::time::timeout(BRIEF_PATIENCE, orders.recv()).await;
        let Ok(Some(Some(Note::Brief(brief)))) = first else {
            return Err("this command is for a launcher to start. See `host` in a scenario.".into());
        };
        let (pulse, timeout) = (link.clone(), brief.timeout);
        let pause = |beat| {
            thread::sleep(beat);
            false
        };
        end_after(&sender, move || _ = pulse.falls_silent(timeout, pause))?;
        let outpost = Outpost::open(program, &brief, relay, link.clone());
        link.tell(Note::Verdict(outpost.as_ref().map(drop).map_err(ToString::to_string)));
        match outpost {
            Ok(outpost) => outpost.obey(&mut orders).await,
            // The launcher hangs up when it has read why.
            Err(_) => while let Some(Some(_)) = orders.recv().await {},
        }
        Ok(())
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

/// The outpost ends when this work does, which has a thread of its own.
fn end_after(
    orders: &UnboundedSender<Order>,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let orders = orders.clone();
    let watch = move || {
        work();
        orders.send(None).ok();
    };
    thread::Builder::new().name("link".into()).spawn(watch).map(drop)
}

impl Outpost {
    fn open(program: &Program, brief: &Brief, relay: Arc<Relay>, link: Link) -> Result<Self> {
        allow_many_connections();
        let folder = std::env::current_dir()?;
        let mut specs = check::against(brief, program, &folder)?;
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
        Ok(Self { link, specs, address, guard: Guard::shared()?, _endpoint })
    }

    async fn obey(self, orders: &mut UnboundedReceiver<Order>) {
        // Dropping a module's sender kills its process.
        let mut running = HashMap::new();
        while let Some(Some(order)) = orders.recv().await {
            match order {
                Note::Start(module) => _ = running.insert(module.clone(), self.start(module)),
                Note::Kill(module) => _ = running.remove(&module),
                _ => {}
            }
        }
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
