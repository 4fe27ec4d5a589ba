//! Showing a run in the browser, and going on showing it when it is over.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, thread};

use fskernel::{Server, interrupt};
use fskernel_core::{Ending, ModuleSpec, Scenario};
use fuss_sdk::{Picture, Result};
use fuss_viewer::{Files, Run, Subject, Viewer};
use serde_json::json;

use crate::program::Program;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct WatchOptions {
    /// Show the run in the browser, on a free port or this one
    #[arg(id = "watch", long = "watch", value_name = "PORT")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "0")]
    pub port: Option<u16>,
    /// The file that the run only plays.
    #[arg(skip)]
    pub file: Option<PathBuf>,
    /// That of another run, over which this one is laid.
    #[arg(skip)]
    pub beside: Option<Watch>,
}

/// A viewer that waits for its kernel.
pub struct Prepared {
    seat: Seat,
    picture: Files,
    file: Option<PathBuf>,
}

enum Seat {
    Own(TcpListener),
    Beside(Watch),
}

#[derive(Clone)]
pub struct Watch {
    pub viewer: Arc<Viewer>,
    is_of_file: bool,
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Watch")
    }
}

impl WatchOptions {
    /// Adds the modules that the scenario's picture needs.
    pub fn prepare(&self, program: &Program, scenario: &mut Scenario) -> Result<Option<Prepared>> {
        let Some(port) = self.port else { return Ok(None) };
        let fits = |picture: &&Picture| picture.kinds().iter().any(|kind| has_own(scenario, kind));
        let picture = program.pictures.iter().find(fits);
        for kind in picture.into_iter().flat_map(Picture::companions) {
            if !has_own(scenario, kind) {
                scenario.modules.entry(kind.clone()).or_insert(ModuleSpec::companion(kind));
            }
        }
        let picture = picture.map_or(Files::default(), Picture::files);
        let seat = match self.beside.clone() {
            Some(watch) => Seat::Beside(watch),
            None => Seat::Own(fuss_viewer::listen(port)?),
        };
        Ok(Some(Prepared { seat, picture, file: self.file.clone() }))
    }
}

fn has_own(scenario: &Scenario, kind: &str) -> bool {
    scenario.modules.values().any(|spec| spec.kind == kind && spec.command.is_none())
}

impl Prepared {
    pub fn start(self, scenario: &Scenario, server: &Server) -> Result<Watch> {
        let Self { seat, picture, file } = self;
        let origin = Some(Path::new(&scenario.origin)).filter(|it| it.is_absolute());
        let parameters = scenario.modules.iter().map(|(name, it)| (name, json!(it.parameters)));
        let subject = Subject {
            title: file.as_deref().or(origin).map(folder_and_name),
            seed: file.is_none().then(|| server.hub.status().seed.to_string()),
            is_live: file.is_none(),
            picture,
            start: scenario.calendar.as_ref().map(|it| it.date_at(0)),
            zone: zone_of(scenario),
            parameters: parameters.collect(),
        };
        let run = Run::of(subject, &server.hub);
        match seat {
            Seat::Own(listener) => {
                let viewer = Arc::new(Viewer::start(listener, run, None)?);
                Ok(Watch { viewer, is_of_file: file.is_some() })
            }
            Seat::Beside(watch) => {
                watch.viewer.compare_with(run);
                Ok(watch)
            }
        }
    }
}

/// Its name, unless it is a fixed offset.
pub fn zone_of(scenario: &Scenario) -> Option<String> {
    scenario.calendar.as_ref()?.zone.as_ref()?.iana_name().map(String::from)
}

/// Many a file is called `scenario.toml` or `run.mcap`.
fn folder_and_name(path: &Path) -> String {
    PathBuf::from_iter(path.iter().skip(path.iter().count().saturating_sub(2)))
        .display()
        .to_string()
}

impl Watch {
    /// Once the run has ended by itself. A script that nobody is watching is not held up.
    pub fn linger(&self, server: &Server) {
        let is_wanted =
            || !interrupt::has_come() && (self.is_of_file || self.viewer.has_audience());
        match server.hub.look(|kernel| kernel.ending().cloned()).filter(|_| is_wanted()) {
            Some(Ending::Failed(_)) => {
                tracing::warn!("the run has failed; the page says why. Ctrl-C closes it.")
            }
            Some(_) => tracing::info!("all is there to be seen. Ctrl-C closes the viewer."),
            None => return,
        }
        while is_wanted() {
            thread::sleep(Duration::from_millis(100));
        }
    }
}
