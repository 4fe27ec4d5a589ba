//! How one match went, as its `outcome.json` has it.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
pub struct Outcome {
    pub format: u32,
    /// Those of the version, and those of its opponent. An invalid match has none.
    pub goals: Option<[u32; 2]>,
    /// The same of a shoot-out, which decides a match but adds no goals.
    pub penalties: Option<[u32; 2]>,
    pub digest: Option<String>,
    /// Why it is invalid.
    pub error: Option<String>,
}

impl Outcome {
    pub fn balance(&self) -> Option<i64> {
        self.goals.map(|[ours, theirs]| i64::from(ours) - i64::from(theirs))
    }

    /// Whether the version won, drew or lost.
    pub fn verdict(&self) -> Option<Ordering> {
        let [ours, theirs] = self.goals?;
        let [our_kicks, their_kicks] = self.penalties.unwrap_or_default();
        Some((ours, our_kicks).cmp(&(theirs, their_kicks)))
    }
}
