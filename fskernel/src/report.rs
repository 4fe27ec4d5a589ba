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
}

impl Report {
    /// Success, unless the run was interrupted.
    pub fn exit_code(&self) -> ExitCode {
        if self.interrupted { INTERRUPTED_STATUS.into() } else { ExitCode::SUCCESS }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, steps, digest, outcome, .. } = self;
        let time = humantime::format_duration(self.time);
        write!(f, "{outcome}\nseed {seed}, {steps} steps, time {time}, digest {digest}")
    }
}

fn as_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}

/// Sends `tracing` events to standard error, unless the program has a subscriber of its own.
pub fn log_to_stderr() {
    let format = tracing_subscriber::fmt().without_time().with_target(false);
    format.with_writer(std::io::stderr).log_internal_errors(false).try_init().ok();
}
