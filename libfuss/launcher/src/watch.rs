//! Showing a run in the browser, and going on showing it when it is over.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use fskernel::{Server, interrupt};
use fskernel_core::{Ending, ModuleSpec, Scenario};
use fuss_sdk::{Picture, Result};
use fuss_viewer::{Files, Subject, Viewer};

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
}

/// A viewer that has its port, and waits for its kernel.
pub struct Prepared {
    listener: TcpListener,
    picture: Files,
    file: Option<PathBuf>,
}

pub struct Watch {
    pub viewer: Viewer,
    is_of_file: bool,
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
        Ok(Some(Prepared {
            listener: fuss_viewer::listen(port)?,
            picture,
            file: self.file.clone(),
        }))
    }
}

fn has_own(scenario: &Scenario, kind: &str) -> bool {
    scenario.modules.values().any(|spec| spec.kind == kind && spec.command.is_none())
}

impl Prepared {
    pub fn start(self, scenario: &Scenario, server: &Server) -> Result<Watch> {
        let Self { listener, picture, file } = self;
        let seed = server.hub.look(|kernel| kernel.status().seed);
        let title = match (&file, Path::new(&scenario.origin)) {
            (Some(file), _) => file.file_name().unwrap_or_default().display().to_string(),
            (None, path) if path.is_absolute() => {
                let folder_and_name = path.iter().skip(path.iter().count().saturating_sub(2));
                format!("{}, seed {seed}", PathBuf::from_iter(folder_and_name).display())
            }
            (None, _) => format!("seed {seed}"),
        };
        let subject = Subject { title, is_live: file.is_none(), picture };
        Ok(Watch {
            viewer: Viewer::start(listener, subject, &server.hub)?,
            is_of_file: file.is_some(),
        })
    }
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
