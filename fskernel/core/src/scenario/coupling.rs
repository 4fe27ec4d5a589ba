//! A scenario's `[delays]`, `[loops]` and `[couplings]`.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{duration, parse_time};
use crate::error::{ScenarioError, VirtualTime};

/// How much later a block's readers see each write to it.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Delay {
    pub by_ns: u64,
    /// The most by which a write is earlier or later than that. It is no more than `by_ns`.
    pub jitter_ns: u64,
    /// The share of writes that never arrive.
    pub loss: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoopSpec {
    pub modules: Vec<String>,
    #[serde(default = "tolerance")]
    pub tolerance: f64,
    /// The most rounds.
    #[serde(default = "limit")]
    pub limit: NonZeroU32,
    #[serde(default = "yes")]
    pub accelerate: bool,
}

impl LoopSpec {
    /// That in which FMUs agree on their first values. A chain of them takes a round for each.
    pub(crate) fn initial(modules: Vec<String>) -> Self {
        let limit = limit().saturating_add(2 * modules.len() as u32);
        Self { modules, tolerance: 1e-10, limit, accelerate: true }
    }
}

/// Modules that step side by side.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CouplingSpec {
    /// All FMUs that are in no loop, if the file names none.
    #[serde(default)]
    pub modules: Vec<String>,
    #[serde(default = "yes")]
    pub predict: bool,
    /// Blocks that jump, and so are neither predicted nor held to the tolerance.
    #[serde(default)]
    pub hold: Vec<String>,
    pub tolerance: Option<f64>,
    #[serde(default, deserialize_with = "duration")]
    pub shortest_step: Option<Duration>,
}

fn tolerance() -> f64 {
    1e-9
}

fn limit() -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(99)
}

fn yes() -> bool {
    true
}

impl TryFrom<Value> for Delay {
    type Error = ScenarioError;

    fn try_from(given: Value) -> Result<Self, ScenarioError> {
        let fields = match given {
            Value::Object(fields) => BTreeMap::from_iter(fields),
            by => BTreeMap::from([("by".into(), by)]),
        };
        let mut delay = Self::default();
        for (key, value) in fields {
            match &*key {
                "by" => delay.by_ns = nanoseconds(&value)?,
                "jitter" => delay.jitter_ns = nanoseconds(&value)?,
                "loss" => {
                    let share = value.as_f64().filter(|share| (0.0..=1.0).contains(share));
                    delay.loss = share.ok_or(ScenarioError::BadLoss)?;
                }
                _ => return Err(ScenarioError::NotOfADelay(key)),
            }
        }
        if delay.jitter_ns > delay.by_ns { Err(ScenarioError::TooMuchJitter) } else { Ok(delay) }
    }
}

fn nanoseconds(value: &Value) -> Result<u64, ScenarioError> {
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    parse_time(&text)?.as_nanos().try_into().map_err(|_| ScenarioError::DelayTooLong)
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "delayed by {}", VirtualTime(self.by_ns))?;
        if self.jitter_ns > 0 {
            write!(f, " ± {}", VirtualTime(self.jitter_ns))?;
        }
        if self.loss > 0.0 {
            write!(f, ", loss {}", self.loss)?;
        }
        Ok(())
    }
}
