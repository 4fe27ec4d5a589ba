//! What tools can ask of a run.

use std::time::Duration;

use fuss_proto::kernel::control_request::Action;
use fuss_proto::kernel::status::{Module, State, Wait};
use fuss_proto::kernel::{DownloadRequest, DownloadResponse, Status};

use super::{Ending, Kernel, Stage};
use crate::registry::{Entry, ModuleId};
use crate::report::Report;

impl Kernel {
    pub fn control(&mut self, action: Action) {
        self.steps_allowed = match action {
            Action::Pause(_) => Some(0),
            Action::Step(more) => Some(self.steps_allowed.unwrap_or(0).saturating_add(more)),
            Action::Resume(_) if self.steps_allowed.is_some() => {
                self.pacer.restart();
                None
            }
            Action::Resume(_) => None,
        };
    }

    pub fn download(&self, request: &DownloadRequest) -> Result<DownloadResponse, String> {
        if matches!(self.stage, Stage::Gathering) {
            return Err("there are no blocks until all modules have joined".into());
        }
        let block = self.memory.find(&request.block)?;
        let (kind, type_name) = (self.memory.kind(block), self.memory.type_name(block));
        let mut response = DownloadResponse {
            kind: kind.into(),
            type_name: type_name.into(),
            version: self.memory.version(block),
            rows: self.memory.rows(block),
            json: String::new(),
        };
        if request.as_json {
            let rows = std::mem::take(&mut response.rows);
            response.json = self.schemas.get(type_name)?.block_to_json(kind, &rows)?.to_string();
        }
        Ok(response)
    }

    pub fn status(&self) -> Status {
        let (state, phase) = match &self.stage {
            Stage::Gathering => (State::Gathering, ""),
            Stage::BetweenSteps if self.steps_allowed == Some(0) => (State::Paused, ""),
            Stage::BetweenSteps => (State::Running, ""),
            Stage::Firing(firing) => (State::Running, firing.phase(&self.plan).name.as_str()),
            Stage::Ended(_) => (State::Ended, ""),
        };
        let present = || self.registry.iter().filter(|(_, e)| e.required || e.instance.is_some());
        let waits = present().filter_map(|(id, entry)| {
            Some(Wait { module: entry.name.clone(), reason: self.reason_to_wait(id, entry)? })
        });
        let modules = present().map(|(_, entry)| Module {
            name: entry.name.clone(),
            instance: entry.instance.as_ref().map(|i| i.id.to_string()).unwrap_or_default(),
            pid: entry.instance.as_ref().map_or(0, |instance| instance.pid),
        });
        Status {
            state: state.into(),
            seed: self.settings.seed,
            step: self.steps_done,
            time_ns: self.timetable.now_ns(),
            phase: phase.into(),
            waiting_for: waits.collect(),
            modules: modules.collect(),
            blocks: self.memory.names().map(String::from).collect(),
        }
    }

    fn reason_to_wait(&self, module: ModuleId, entry: &Entry) -> Option<String> {
        match &self.stage {
            Stage::Gathering if entry.required && entry.applying.is_none() => {
                Some("has not joined".into())
            }
            Stage::Firing(firing) if entry.awaited_as.is_some() => Some(match entry.instance {
                Some(_) => format!("is in phase `{}`", firing.phase(&self.plan).name),
                None => "is lost, and has not joined again".into(),
            }),
            Stage::BetweenSteps if self.stragglers.contains(&module) => {
                Some("is far behind as an observer".into())
            }
            Stage::BetweenSteps => {
                self.holds.get(&module).map(|hold| format!("holds the step: {}", hold.reason))
            }
            _ => None,
        }
    }

    /// Whether the run has got past its setup phase, and not ended.
    pub fn is_set_up(&self) -> bool {
        match &self.stage {
            Stage::Gathering | Stage::Ended(_) => false,
            Stage::BetweenSteps => true,
            Stage::Firing(firing) => Some(firing.sequence) != self.plan.setup(),
        }
    }

    /// The phases in order, as text.
    pub fn plan(&self) -> String {
        self.plan.to_string()
    }

    pub fn digest(&self) -> String {
        self.memory.digest()
    }

    /// How the run went, or why it failed.
    pub fn report(&self) -> Result<Report, String> {
        match self.ending() {
            None => Err("the run has not ended".into()),
            Some(Ending::Failed(error)) => Err(error.clone()),
            Some(ending) => Ok(Report {
                seed: self.settings.seed,
                steps: self.steps_done,
                time: Duration::from_nanos(self.timetable.now_ns()),
                digest: self.digest(),
                outcome: ending.to_string(),
                interrupted: *ending == Ending::Interrupted,
            }),
        }
    }
}
