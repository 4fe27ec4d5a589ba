//! What tools and the kernel's shells can ask of a run.

use std::collections::BTreeMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fuss_proto::kernel::control_request::Action;
use fuss_proto::kernel::status::State;
use fuss_proto::kernel::{BlockKind, DownloadRequest, DownloadResponse, Status, status};

use super::Kernel;
use crate::error::{BlockError, Result};
use crate::order::Place;
use crate::output::Output;
use crate::pacing::Pace;
use crate::roster::Member;
use crate::scenario::Scenario;
use crate::settings::Limits;

impl Kernel {
    pub fn control(&mut self, action: Action) {
        self.gate.control(action);
    }

    pub fn pace(&self) -> Pace {
        self.gate.pace()
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.gate.set_pace(pace);
    }

    pub fn download(&self, request: &DownloadRequest) -> Result<DownloadResponse, BlockError> {
        if self.is_gathering() {
            return Err(BlockError::NoneYet);
        }
        let block = self.memory.find(&request.block)?;
        let kind = self.memory.kind(block);
        let mut response = DownloadResponse {
            kind: kind.into(),
            type_name: self.memory.type_name(block).into(),
            version: self.memory.version(block),
            rows: self.memory.rows(block),
            json: String::new(),
            unit: self.memory.units(block).own().into(),
        };
        if request.as_json {
            let rows = mem::take(&mut response.rows);
            response.json = self.memory.schema(block)?.block_to_json(kind, &rows)?.to_string();
        }
        Ok(response)
    }

    pub fn state(&self) -> State {
        match self.ending() {
            Some(_) => State::Ended,
            None if self.is_gathering() => State::Gathering,
            None if self.is_between_steps() && self.is_paused() => State::Paused,
            None => State::Running,
        }
    }

    pub fn status(&self) -> Status {
        let present =
            self.roster.iter().filter(|(_, it)| it.is_required() || it.instance().is_some());
        let status = |(module, member): (_, &Member)| status::Module {
            due_ns: self.agenda.due_ns(module),
            ..member.status()
        };
        Status {
            state: self.state().into(),
            seed: self.settings.seed,
            step: self.agenda.steps_done(),
            time_ns: self.agenda.now_ns(),
            phase: self.firing.phase().map(|phase| phase.name.clone()).unwrap_or_default(),
            waiting_for: self.waits(),
            modules: present.map(status).collect(),
            blocks: self.memory.names().map(String::from).collect(),
            // Whoever serves the status knows these two.
            pid: 0,
            links: Vec::new(),
            in_transit: self.agenda.in_transit() as u64,
            couplings: self.agenda.couplings(),
            loops: self.loops.status(self.agenda.plan()),
        }
    }

    pub fn is_gathering(&self) -> bool {
        self.lifecycle.is_gathering()
    }

    /// Unlike [`Self::is_set_up`], it stays true when the run ends.
    pub fn has_begun(&self) -> bool {
        self.lifecycle.has_begun()
    }

    /// Whether the run has got past its setup phase or its restoring, and not ended.
    pub fn is_set_up(&self) -> bool {
        match self.firing.sequence() {
            _ if self.is_restoring() => false,
            Some(sequence) => sequence.trigger != Place::Setup,
            None if !self.is_between_steps() => false,
            None if self.playback.is_playing() => self.playback.starved_since().is_none(),
            None => !self.is_anyone_loading(),
        }
    }

    pub(super) fn is_paused(&self) -> bool {
        self.gate.is_paused() && self.is_set_up()
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The virtual time of what comes next. If that is a step and no arrival of writes, it has the
    /// blocks that its phases read.
    pub fn next_up(&self) -> Option<(u64, Option<Vec<&str>>)> {
        let step = self.agenda.next_sequence().filter(|_| self.agenda.next_arrival_ns().is_none());
        let reads = step.map(|it| {
            it.uses()
                .filter(|(_, writes)| !writes && !it.initialises_fmus())
                .map(|(block, _)| self.memory.name(block))
                .collect()
        });
        Some((self.agenda.next_time_ns()?, reads))
    }

    /// Whether a module has ended the run.
    pub fn has_outcome(&self) -> bool {
        self.lifecycle.has_outcome()
    }

    /// Lets the next delayed writes arrive, though the run is paused.
    pub fn let_arrive(&mut self) -> Result {
        self.take_arrivals().map(drop)
    }

    /// Each value that is read or written in a step, with whether any module writes it in one. An FMU's
    /// first values do not count.
    pub fn values_in_steps(&self) -> BTreeMap<String, bool> {
        let mut values = BTreeMap::new();
        let steps =
            self.agenda.plan().sequences.iter().filter(|it| it.is_step() && !it.initialises_fmus());
        for (block, is_written) in steps.flat_map(|sequence| sequence.uses()) {
            if self.memory.kind(block) == BlockKind::Value {
                *values.entry(self.memory.name(block).into()).or_default() |= is_written;
            }
        }
        values
    }

    /// The steps completed, the virtual time, and where the run is to end.
    pub fn progress(&self) -> (u64, Duration, Limits) {
        (self.agenda.steps_done(), Duration::from_nanos(self.agenda.now_ns()), self.settings.limits)
    }

    /// For a run in which a person may stop a module for as long as they like.
    pub fn keep_quiet_about_waits(&mut self) {
        self.reports_waits = false;
    }

    pub fn digest(&self) -> String {
        self.memory.digest()
    }

    /// In the order in which things happened. Take them away.
    pub fn outputs(&mut self) -> &mut Vec<Output> {
        self.journal.outputs()
    }

    /// Takes no step until the file has caught up, which `None` says.
    pub fn wait_for_file(&mut self, file: Option<String>) {
        self.gate.wait_for_file(file, self.now);
    }

    /// Every path at which the scenario or a module may mean a file to read.
    pub fn possible_inputs(&self) -> Vec<PathBuf> {
        let mut paths = self.scenario.possible_inputs();
        for binding in self.roster.bindings() {
            let spec = self.scenario.modules.get(binding.name());
            let folder = spec.map_or(Path::new(""), |spec| self.scenario.folder_of(spec));
            paths.extend(binding.declaration().input_files.iter().map(|it| folder.join(&it.path)));
        }
        paths
    }
}
