//! What a run tells its user.

use std::fmt;
use std::process::ExitCode;
use std::time::Duration;

use serde::{Serialize, Serializer};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED_STATUS: u8 = 130;

/// The result of a run that did not fail.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The seed that repeats the run.
    pub seed: u64,
    /// The number of steps completed.
    pub steps: u64,
    /// The virtual time of the last step. In JSON, seconds.
    #[serde(serialize_with = "as_seconds")]
    pub time: Duration,
    /// A hash of the final state.
    pub digest: String,
    /// Why the run ended.
    pub outcome: String,
    /// Whether a signal ended it.
    pub interrupted: bool,
    /// Why its recording, a log or its last checkpoint could not be written, if so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsaved: Option<String>,
}

impl Report {
    /// Success, unless the run was interrupted or its files could not be written.
    pub fn exit_code(&self) -> ExitCode {
        match self {
            Self { unsaved: Some(_), .. } => ExitCode::FAILURE,
            Self { interrupted: true, .. } => INTERRUPTED_STATUS.into(),
            _ => ExitCode::SUCCESS,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, steps, digest, outcome, .. } = self;
        let time = humantime::format_duration(self.time);
        let unit = if *steps == 1 { "step" } else { "steps" };
        write!(f, "{outcome}\nseed {seed}, {steps} {unit}, time {time}, digest {digest}")?;
        self.unsaved.iter().try_for_each(|error| write!(f, "\nbut {error}"))
    }
}

fn as_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}
