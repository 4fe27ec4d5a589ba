//! Whether a run has begun, how it is to end, and what was lost on the way.

use std::collections::BTreeMap;
use std::fmt;

use fuss_proto::recording::mark::LostInput;

use crate::contract::one_line;

/// Of the files that modules could not write, that a report names.
const MOST_UNSAVED: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Completed(String),
    Interrupted,
    Failed(String),
}

#[derive(Default)]
pub struct Lifecycle {
    has_gathered: bool,
    has_begun: bool,
    /// How the run will end, once the phases under way are over.
    verdict: Option<Ending>,
    has_outcome: bool,
    ending: Option<Ending>,
    /// By module, the step at which some of its input was first lost.
    lost_input: BTreeMap<String, u64>,
    unsaved: Vec<String>,
}

impl Lifecycle {
    /// It waits for the scenario's modules.
    pub fn is_gathering(&self) -> bool {
        !self.has_gathered && self.ending.is_none()
    }

    pub fn finish_gathering(&mut self) {
        self.has_gathered = true;
    }

    /// Whether the setup phase, or the first after a checkpoint, has been completed.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn begin(&mut self) {
        self.has_begun = true;
    }

    pub fn verdict(&self) -> Option<Ending> {
        self.verdict.clone()
    }

    /// The run is to end so, unless it is to end otherwise already.
    pub fn propose(&mut self, ending: Ending) {
        self.verdict.get_or_insert(ending);
    }

    /// The run is to end so, whatever was proposed.
    pub fn overrule(&mut self, ending: Ending) {
        self.verdict = Some(ending);
    }

    /// A module has ended the simulation itself.
    pub fn note_outcome(&mut self, outcome: String) {
        self.has_outcome = true;
        self.propose(Ending::Completed(outcome));
    }

    pub fn has_outcome(&self) -> bool {
        self.has_outcome
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The first failure stands, even one while the modules close down.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.as_ref().is_none_or(|first| !first.is_failure() && ending.is_failure()) {
            self.ending = Some(ending);
        }
    }

    pub fn note_lost_input(&mut self, module: &str, step: u64) {
        self.lost_input.entry(module.into()).or_insert(step);
    }

    pub fn lost_input(&self) -> &BTreeMap<String, u64> {
        &self.lost_input
    }

    pub fn save_losses(&self) -> Vec<LostInput> {
        let losses = self.lost_input.iter();
        losses.map(|(module, &step)| LostInput { module: module.clone(), step }).collect()
    }

    pub fn restore_losses(&mut self, saved: &[LostInput]) {
        self.lost_input.extend(saved.iter().map(|loss| (loss.module.clone(), loss.step)));
    }

    pub fn note_unsaved(&mut self, module: &str, fault: &str) {
        if self.unsaved.len() < MOST_UNSAVED {
            self.unsaved.push(format!("module `{module}`: {}", one_line(fault)));
        }
    }

    /// What is wrong with the modules' own files.
    pub fn unsaved(&self) -> &[String] {
        &self.unsaved
    }
}

impl Ending {
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Completed(text) | Self::Failed(text) => f.write_str(text),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}
