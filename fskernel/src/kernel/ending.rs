//! Ending a run, and saying how it went and what was lost on the way.

use std::collections::BTreeMap;
use std::time::Duration;

use fuss_proto::kernel::{Stop, to_module};
use fuss_proto::recording::mark::LostInput;
use uuid::Uuid;

use super::{Kernel, Stage};
use crate::contract::one_line;
use crate::registry::ModuleId;
use crate::report::Report;

const CUT_OFF: &str =
    "no last checkpoint was written, since the run was ended while its modules were at work.";
/// Of the files that modules could not write, that a report names.
const MOST_UNSAVED: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Completed(String),
    Interrupted,
    Failed(String),
}

/// A module that has been told of the end, and may be finishing its own files.
pub struct Closing {
    pub name: String,
    pub is_required: bool,
    /// That of its instance, until it has left.
    pub pid: Option<u32>,
    /// It was still at some other work, and so has not read the news.
    pub is_busy: bool,
}

#[derive(Default)]
pub(super) struct Losses {
    /// By module, the step at which some of its input was first lost.
    input: BTreeMap<String, u64>,
    unsaved: Vec<String>,
}

impl Losses {
    pub(super) fn as_recorded(&self) -> Vec<LostInput> {
        let losses = self.input.iter();
        losses.map(|(module, &step)| LostInput { module: module.clone(), step }).collect()
    }

    pub(super) fn restore(&mut self, recorded: &[LostInput]) {
        self.input.extend(recorded.iter().map(|loss| (loss.module.clone(), loss.step)));
    }
}

impl Kernel {
    pub fn ending(&self) -> Option<&Ending> {
        match &self.stage {
            Stage::Ended(ending) => Some(ending),
            _ => None,
        }
    }

    /// Ends the run when the phases under way are over.
    pub fn end_after_step(&mut self, ending: Ending) {
        match self.stage {
            Stage::Gathering => self.end(ending),
            _ => _ = self.verdict.get_or_insert(ending),
        }
    }

    /// Ends the run now. The first failure stands, even one while the modules close down.
    pub fn end(&mut self, ending: Ending) {
        match (self.ending(), &ending) {
            (None, _) => {
                self.note_end(&ending);
                self.saving.was_cut_off = self.owes_a_checkpoint();
                for module in self.registry.those(|entry| entry.instance.is_some()) {
                    let entry = &mut self.registry[module];
                    entry.saw_the_end = true;
                    let instance = entry.instance.as_ref().map(|instance| instance.id);
                    instance.into_iter().for_each(|id| self.send_ending(id, &ending));
                }
            }
            (Some(Ending::Completed(_) | Ending::Interrupted), Ending::Failed(_)) => {}
            (Some(_), _) => return,
        }
        self.stage = Stage::Ended(ending);
    }

    /// Fails the run, unless it has ended.
    pub fn fail_if_running(&mut self, error: String) {
        if self.ending().is_none() {
            self.end(Ending::Failed(error));
        }
    }

    pub(super) fn send_ending(&mut self, instance: Uuid, ending: &Ending) {
        self.send_stop(instance, ending.to_string(), matches!(ending, Ending::Failed(_)));
    }

    pub(super) fn send_stop(&mut self, instance: Uuid, reason: String, failed: bool) {
        self.outbox.push((instance, to_module::Kind::Stop(Stop { reason, failed })));
    }

    pub fn closing(&self) -> Vec<Closing> {
        let told = self.registry.iter().filter(|(_, entry)| entry.saw_the_end);
        let closing = told.map(|(_, entry)| Closing {
            name: entry.name.clone(),
            is_required: entry.required,
            pid: entry.instance.as_ref().map(|instance| instance.pid),
            is_busy: entry.instance.as_ref().is_some_and(|i| i.owes.is_some() || !i.declared),
        });
        closing.collect()
    }

    /// The module has not closed down in good order, so its own files may not be whole.
    pub fn note_bad_closing(&mut self, name: &str, fault: &str) {
        let is_owed = |&module: &ModuleId| {
            let entry = &self.registry[module];
            entry.required && entry.saw_the_end
        };
        if let Some(module) = self.registry.find(name).filter(is_owed) {
            self.note_unsaved(module, &format!("{fault}, so its own files may not be whole."));
        }
    }

    pub(super) fn note_unsaved(&mut self, module: ModuleId, fault: &str) {
        if self.losses.unsaved.len() < MOST_UNSAVED {
            let name = &self.registry[module].name;
            self.losses.unsaved.push(format!("module `{name}`: {}", one_line(fault)));
        }
    }

    pub(super) fn note_lost_input(&mut self, module: ModuleId) {
        self.losses.input.entry(self.registry[module].name.clone()).or_insert(self.steps_done);
    }

    /// How the run went, or why it failed. `unsaved` is what is wrong with the kernel's own files.
    pub fn report(&self, mut unsaved: Vec<String>) -> Result<Report, String> {
        if self.saving.was_cut_off {
            unsaved.push(CUT_OFF.into());
        }
        unsaved.extend_from_slice(&self.losses.unsaved);
        match self.ending() {
            None => Err("the run has not ended".into()),
            Some(Ending::Failed(error)) => Err(error.clone()),
            Some(ending) => Ok(Report {
                seed: self.settings.seed,
                steps: self.steps_done,
                time: Duration::from_nanos(self.timetable.now_ns()),
                digest: self.digest(),
                history: self.memory.history(),
                outcome: ending.to_string(),
                interrupted: *ending == Ending::Interrupted,
                lost_input: self.losses.input.clone(),
                unsaved: (!unsaved.is_empty()).then(|| unsaved.join(" ")),
            }),
        }
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Completed(text) | Self::Failed(text) => f.write_str(text),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}
