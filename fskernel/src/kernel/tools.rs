//! What tools can ask of a run.

use fuss_proto::kernel::control_request::Action;
use fuss_proto::kernel::status::{Module, State};
use fuss_proto::kernel::{DownloadRequest, DownloadResponse, Status};

use super::{Kernel, Stage};
use crate::order::Place;
use crate::pacing::{Pace, Pacer};
use crate::scenario::Scenario;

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

    pub fn pace(&self) -> Pace {
        self.settings.pace
    }

    pub fn set_pace(&mut self, pace: Pace) {
        (self.settings.pace, self.pacer) = (pace, Pacer::new(pace));
    }

    pub(super) fn is_paused(&self) -> bool {
        self.steps_allowed == Some(0) && self.is_set_up()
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
            Stage::BetweenSteps if self.is_paused() => (State::Paused, ""),
            Stage::BetweenSteps => (State::Running, ""),
            Stage::Firing(firing) => (State::Running, firing.phase(&self.plan).name.as_str()),
            Stage::Ended(_) => (State::Ended, ""),
        };
        let present = self.registry.iter().filter(|(_, e)| e.required || e.instance.is_some());
        let modules = present.map(|(_, entry)| {
            let instance = entry.instance.as_ref();
            Module {
                name: entry.name.clone(),
                instance: instance.map(|instance| instance.id.to_string()).unwrap_or_default(),
                pid: instance.map_or(0, |instance| instance.pid),
                host: instance.map(|instance| instance.host.clone()).unwrap_or_default(),
                phases: entry.joined.iter().flat_map(|joined| joined.times.clone()).collect(),
            }
        });
        Status {
            state: state.into(),
            seed: self.settings.seed,
            step: self.steps_done,
            time_ns: self.timetable.now_ns(),
            phase: phase.into(),
            waiting_for: self.waits(),
            modules: modules.collect(),
            blocks: self.memory.names().map(String::from).collect(),
            pid: std::process::id(),
        }
    }

    /// Unlike [`Self::is_set_up`], it stays true when the run ends.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Whether the run has got past its setup phase or its restoring, and not ended.
    pub fn is_set_up(&self) -> bool {
        match &self.stage {
            Stage::Gathering | Stage::Ended(_) => false,
            _ if self.is_restoring() => false,
            Stage::BetweenSteps => match &self.playback {
                Some(playback) => playback.starved_since.is_none(),
                None => !self.is_anyone_loading(),
            },
            Stage::Firing(firing) => self.plan.sequences[firing.sequence].trigger != Place::Setup,
        }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn is_gathering(&self) -> bool {
        matches!(self.stage, Stage::Gathering)
    }

    /// The phases in order, as text.
    pub fn plan(&self) -> String {
        self.plan.to_string()
    }

    pub fn digest(&self) -> String {
        self.memory.digest()
    }
}
