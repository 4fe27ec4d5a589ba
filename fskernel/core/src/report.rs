//! What a run tells its user.

use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;
use std::time::Duration;

use fuss_text::printable_line;
use serde::{Serialize, Serializer};

/// What shells report for a program that Ctrl-C ended.
pub const INTERRUPTED_STATUS: u8 = 130;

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
    /// A hash of the state after every step, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<String>,
    /// Why the run ended.
    pub outcome: String,
    /// Whether a signal ended it.
    pub interrupted: bool,
    /// The edges and optional modules that were lost with some of their input, each with the step.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub lost_input: BTreeMap<String, u64>,
    /// Which of its files could not be written, and why.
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
        let outcome = printable_line(outcome);
        write!(f, "{outcome}\nseed {seed}, {steps} {unit}, time {time}, digest {digest}")?;
        self.history.iter().try_for_each(|history| write!(f, ", history {history}"))?;
        for (module, step) in &self.lost_input {
            let loss = format_args!("module `{module}` was lost at step {step}");
            write!(f, "\nbut {loss}, and its input may be missing from this result")?;
        }
        self.unsaved.iter().try_for_each(|error| write!(f, "\nbut {error}"))
    }
}

fn as_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}
