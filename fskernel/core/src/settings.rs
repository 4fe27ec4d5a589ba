//! What the command line and the scenario settle between them.

use std::num::NonZeroU64;
use std::str::FromStr;
use std::time::Duration;

use crate::error::ScenarioError;
use crate::measure::Measure;
use crate::pacing::Pace;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub seed: u64,
    /// The seed with which the run began, if it has forked since.
    pub first_seed: Option<u64>,
    /// [`fuss_proto::EDITION`], unless the run began with an earlier one.
    pub edition: u32,
    pub limits: Limits,
    pub pace: Pace,
    pub paused: bool,
    /// End as soon as the plan has been checked.
    pub plan_only: bool,
    /// Keep a hash of every step's state.
    pub history: bool,
    /// Leave the entries of a recording among the outputs.
    pub record: bool,
    /// Take checkpoints unasked: this often, and when the run is cut short.
    pub checkpoints: Option<Period>,
    /// The blocks whose writes are wanted among the outputs.
    pub logged: Vec<String>,
    pub measures: Vec<Measure>,
}

impl Settings {
    /// The run goes on with this seed.
    pub(crate) fn fork(&mut self, seed: u64) {
        self.first_seed = Some(self.first_seed.unwrap_or(self.seed)).filter(|&first| first != seed);
        self.seed = seed;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub steps: Option<u64>,
    /// Steps that fall due at this time or later do not run.
    pub until: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Steps(NonZeroU64),
    WallTime(Duration),
}

impl FromStr for Period {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        let time = || humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
        let period = text.parse().ok().map(Self::Steps).or_else(|| time().map(Self::WallTime));
        period.ok_or(ScenarioError::BadPeriod)
    }
}
