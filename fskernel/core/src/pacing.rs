//! When a step may start, in wall time.

use std::str::FromStr;
use std::time::Duration;

use crate::error::ScenarioError;

/// Lateness up to this is made up for, so that a run does not drift. After a longer stall the
/// run goes on from where it is: a burst of steps would swamp whoever is following it.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pace {
    #[default]
    Unpaced,
    /// Virtual seconds per real second.
    Times(f64),
}

impl FromStr for Pace {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        let word = text.to_lowercase();
        match (word.as_str(), word.trim_end_matches('x').parse::<f64>()) {
            ("unpaced", _) => Ok(Self::Unpaced),
            ("real-time", _) => Ok(Self::Times(1.0)),
            (_, Ok(factor)) if factor.is_finite() && factor > 0.0 => Ok(Self::Times(factor)),
            _ => Err(ScenarioError::BadPace(text.into())),
        }
    }
}

pub struct Pacer {
    pace: Pace,
    /// A wall time and the virtual time that it stands for. Deadlines count from here.
    anchor: Option<(Duration, u64)>,
}

impl Pacer {
    pub fn new(pace: Pace) -> Self {
        Self { pace, anchor: None }
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    pub fn deadline(&self, time_ns: u64) -> Duration {
        let (Pace::Times(factor), Some((wall, virtual_ns))) = (self.pace, self.anchor) else {
            return Duration::ZERO;
        };
        let ahead_ns = time_ns.saturating_sub(virtual_ns) as f64 / factor;
        wall.saturating_add(Duration::from_nanos(ahead_ns as u64))
    }

    /// Notes that virtual time `time_ns` was reached at `now`.
    pub fn reached(&mut self, time_ns: u64, now: Duration) {
        if self.anchor.is_none() || now.saturating_sub(self.deadline(time_ns)) > LONGEST_CATCH_UP {
            self.anchor = Some((now, time_ns));
        }
    }

    /// Lets the next step start at once.
    pub fn restart(&mut self) {
        self.anchor = None;
    }
}
