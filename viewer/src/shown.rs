//! All that one viewer shows: a run, two of them, or a study with the logs of its runs.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::Serialize;

use crate::logs;
use crate::run::Run;

/// The name by which the page asks for the run that is laid over the first.
pub const SECOND: &str = "second";
/// The logs of so many of a study's runs are kept at hand.
const LOGS_KEPT: usize = 3;

#[derive(Serialize)]
pub struct Study {
    pub factors: Vec<String>,
    pub measures: Vec<String>,
    pub runs: Vec<StudyRun>,
    /// That of its scenario, since logs have only offsets.
    pub zone: Option<String>,
}

#[derive(Serialize)]
pub struct StudyRun {
    pub name: String,
    pub values: Vec<String>,
    pub seed: String,
    pub measures: Vec<String>,
    pub error: Option<String>,
    /// The folder that has them.
    pub logs: Option<PathBuf>,
}

pub struct Shown {
    pub first: Arc<Run>,
    pub second: OnceLock<Arc<Run>>,
    pub study: Option<Study>,
    pub warnings: Mutex<Vec<String>>,
    /// The latest first.
    logged: Mutex<VecDeque<(String, Arc<Run>)>>,
}

impl Shown {
    pub fn new(first: Run, study: Option<Study>) -> Self {
        let (second, warnings, logged) = Default::default();
        Self { first: first.into(), second, study, warnings, logged }
    }

    /// With no name it is the first. Reading a run's logs may take long.
    pub fn run(&self, name: &str) -> Result<Arc<Run>, String> {
        match (name, self.second.get()) {
            ("", _) => Ok(Arc::clone(&self.first)),
            (SECOND, Some(second)) => Ok(Arc::clone(second)),
            _ => self.logged_run(name),
        }
    }

    fn logged_run(&self, name: &str) -> Result<Arc<Run>, String> {
        let mut logged = self.logged.lock();
        let known = logged.iter().position(|it| it.0 == name).and_then(|it| logged.remove(it));
        let run = match known {
            Some((_, run)) => run,
            None => {
                let listed = self.study.iter().flat_map(|it| &it.runs).find(|it| it.name == name);
                let folder = listed.and_then(|it| it.logs.as_ref());
                let zone = self.study.as_ref().and_then(|it| it.zone.clone());
                let missing = || format!("There are no logs of a run {name:?}.");
                Arc::new(logs::read(folder.ok_or_else(missing)?, name, zone)?)
            }
        };
        logged.truncate(LOGS_KEPT - 1);
        logged.push_front((name.into(), Arc::clone(&run)));
        Ok(run)
    }
}
