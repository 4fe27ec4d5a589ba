//! One run that can be looked at: its past, and its kernel if it has one.

use std::sync::Arc;

use fskernel::Hub;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;

use crate::line::Lines;
use crate::tape::Tape;

/// Names, each with its text.
pub type Files = &'static [(&'static str, &'static str)];

/// What is known of a run before it begins.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    /// That of its file, if it has one.
    pub title: Option<String>,
    pub seed: Option<String>,
    /// A live run can be controlled. Any other is only being read from a file.
    pub is_live: bool,
    #[serde(skip)]
    pub picture: Files,
    /// The date of time zero, as RFC 3339 has it, and the name of its zone.
    pub start: Option<String>,
    pub zone: Option<String>,
    /// By module.
    pub parameters: Value,
}

pub struct Run {
    pub(crate) subject: Subject,
    pub(crate) hub: Option<Arc<Hub>>,
    pub(crate) tape: Arc<Mutex<Tape>>,
    pub(crate) lines: Mutex<Lines>,
}

impl Run {
    /// One with no kernel, and with no past as yet.
    pub fn new(subject: Subject) -> Self {
        Self { subject, hub: None, tape: Arc::default(), lines: Mutex::default() }
    }

    /// Call this before the run's modules have joined.
    pub fn of(subject: Subject, hub: &Arc<Hub>) -> Self {
        let run = Self { hub: Some(Arc::clone(hub)), ..Self::new(subject) };
        let tape = Arc::clone(&run.tape);
        hub.watch_with(Box::new(move |samples, turns| tape.lock().add(samples, turns)));
        run
    }
}
