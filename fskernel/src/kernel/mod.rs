//! The kernel's state machine. Feed it messages, call [`Kernel::advance`] with the time, send what
//! is in its outbox, and call again by [`Kernel::next_wake`].

mod admission;
mod advice;
mod boundary;
mod calling;
mod ending;
mod firing;
mod holds;
mod journal;
mod membership;
mod output;
mod playback;
mod recovery;
mod sampling;
mod saving;
mod settings;
mod snapshot;
mod tools;
mod uploads;
mod waiting;
mod watching;

use std::collections::BTreeMap;
use std::time::Duration;

use fuss_proto::kernel::{from_module, to_module};
use uuid::Uuid;

use self::ending::Losses;
pub use self::ending::{Closing, Ending};
use self::firing::Firing;
use self::holds::Hold;
use self::journal::Journal;
pub use self::output::Output;
use self::playback::Playback;
pub use self::playback::{Purpose, Script};
pub use self::sampling::Sample;
pub use self::saving::Checkpoint;
use self::saving::Saving;
pub use self::settings::{Limits, Period, Settings};
use self::uploads::Uploads;
use self::waiting::Reported;
pub use self::watching::Turn;
use crate::contract::one_line;
use crate::difference::Difference;
use crate::memory::Memory;
use crate::pacing::Pacer;
use crate::plan::Plan;
use crate::registry::{ModuleId, Registry};
use crate::scenario::Scenario;
use crate::schema::Schemas;
use crate::timetable::Timetable;

/// How many phases may pass in one call without waiting for anybody, so that a run whose members
/// are all skipped still lets tools and signals in.
const PHASES_PER_ADVANCE: usize = 4096;

enum Stage {
    Gathering,
    BetweenSteps,
    Firing(Firing),
    Ended(Ending),
}

pub struct Kernel {
    scenario: Scenario,
    settings: Settings,
    stage: Stage,
    registry: Registry,
    memory: Memory,
    schemas: Schemas,
    plan: Plan,
    plan_is_stale: bool,
    timetable: Timetable,
    pacer: Pacer,
    uploads: Uploads,
    holds: BTreeMap<ModuleId, Hold>,
    /// Observers that are far behind and instances that are loading, each with the time since
    /// when. The next step waits for them.
    stragglers: BTreeMap<ModuleId, Duration>,
    journal: Journal,
    outputs: Vec<Output>,
    /// The file that is so far behind that the next step waits for it, and since when.
    slow_file: Option<(String, Duration)>,
    losses: Losses,
    /// Set while the run is watched.
    turns: Option<Vec<Turn>>,
    saving: Saving,
    /// Set while a recording or a checkpoint decides what happens.
    playback: Option<Playback>,
    /// Set during the restore phase: the inputs that will then load.
    resuming: Option<Vec<ModuleId>>,
    difference: Option<Difference>,
    reported: Option<Reported>,
    /// The wall time, as last told.
    now: Duration,
    steps_done: u64,
    /// `None` unless paused. Then, the steps that may still run.
    steps_allowed: Option<u64>,
    /// How the run will end, once the phases under way are over.
    verdict: Option<Ending>,
    /// Whether that is a module's doing, and so the end of the simulation itself.
    has_outcome: bool,
    /// Whether the setup phase, or the first after a checkpoint, has been completed.
    has_begun: bool,
    wake: Option<Duration>,
    outbox: Vec<(Uuid, to_module::Kind)>,
}

impl Kernel {
    pub fn new(scenario: Scenario, settings: Settings) -> Result<Self, String> {
        let mut registry = Registry::default();
        for (name, spec) in &scenario.modules {
            let module = registry.name(name)?;
            registry[module].required = !spec.optional;
            registry[module].is_companion = spec.is_companion;
            registry[module].expected = !(spec.optional && spec.elsewhere);
        }
        let mut kernel = Self {
            scenario,
            stage: Stage::Gathering,
            registry,
            memory: Memory::default(),
            schemas: Schemas::default(),
            plan: Plan::default(),
            plan_is_stale: true,
            timetable: Timetable::default(),
            pacer: Pacer::new(settings.pace),
            uploads: Uploads::default(),
            holds: BTreeMap::new(),
            stragglers: BTreeMap::new(),
            journal: Journal::default(),
            outputs: Vec::new(),
            slow_file: None,
            losses: Losses::default(),
            turns: None,
            saving: Saving::default(),
            playback: None,
            resuming: None,
            difference: None,
            reported: None,
            now: Duration::ZERO,
            steps_done: 0,
            steps_allowed: settings.paused.then_some(0),
            verdict: None,
            has_outcome: false,
            has_begun: false,
            wake: None,
            outbox: Vec::new(),
            settings,
        };
        if kernel.settings.history {
            kernel.memory.keep_history();
        }
        kernel.note(Self::start_entry);
        Ok(kernel)
    }

    pub fn receive(&mut self, from: Uuid, message: from_module::Kind, now: Duration) {
        use from_module::Kind;
        self.now = now;
        let Some(module) = self.registry.module_of(from) else {
            let registered = match message {
                Kind::Register(register) => self.register(from, &register),
                _ => Err("this instance is not registered, or has been replaced".into()),
            };
            return registered.unwrap_or_else(|reason| self.send_stop(from, reason, true));
        };
        let handled = match message {
            Kind::Failure(failure) => return self.report_failure(module, &failure),
            Kind::Unsaved(fault) => return self.note_unsaved(module, &fault),
            _ if self.ending().is_some() => Ok(()),
            Kind::LostInput(_) => return self.note_lost_input(module),
            Kind::Register(_) => Err("it registered twice on one stream".into()),
            Kind::Declaration(declaration) => self.declare(module, declaration),
            Kind::Achieved(achieved) => self.achieved(module, achieved),
            Kind::Release(release) => self.release(module, release.ahead),
            Kind::Uploads(uploads) => return self.upload_from_module(module, uploads.changes),
            Kind::HoldReason(reason) => {
                self.holds.entry(module).and_modify(|hold| hold.reason = one_line(&reason));
                Ok(())
            }
        };
        if let Err(fault) = handled {
            self.refuse(module, &fault);
        }
    }

    /// Does all that can be done without waiting. `now` is wall time since any fixed moment.
    pub fn advance(&mut self, now: Duration) {
        (self.now, self.wake) = (now, None);
        for _ in 0..PHASES_PER_ADVANCE {
            let moved = match self.stage {
                Stage::Gathering => self.gather(),
                Stage::BetweenSteps => self.cross_boundary(),
                Stage::Firing(_) => self.run_phase(),
                Stage::Ended(_) => Ok(false),
            };
            match moved {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => return self.end(Ending::Failed(error)),
            }
        }
        self.wake = Some(now);
    }

    pub fn next_wake(&self) -> Option<Duration> {
        self.wake
    }

    pub fn outbox(&mut self) -> impl Iterator<Item = (Uuid, to_module::Kind)> {
        self.outbox.drain(..)
    }
}
