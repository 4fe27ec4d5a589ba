//! The kernel's state machine. Feed it messages, call [`Kernel::advance`] with the time, send what
//! is in its outbox, and call again by [`Kernel::next_wake`].
//!
//! Each file here is one procedure that involves several owners, and has no state of its own.

mod admission;
mod advice;
mod boundary;
mod calling;
mod checking;
mod checkpoints;
mod ending;
mod looping;
mod membership;
mod outline;
mod phases;
mod recording;
mod recovery;
mod replaying;
mod restoring;
mod tools;
mod uploading;
mod waiting;
mod watching;
mod writing;

use std::time::Duration;

use fuss_proto::kernel::{from_module, to_module};
use uuid::Uuid;

use self::waiting::Reported;
use crate::agenda::Agenda;
use crate::error::{Breach, Result};
use crate::firing::Firing;
use crate::gate::Gate;
use crate::journal::Journal;
use crate::lifecycle::{Ending, Lifecycle};
use crate::loops::Loops;
use crate::memory::Memory;
use crate::module_id::ModuleId;
use crate::outbox::Outbox;
use crate::playback::Playback;
use crate::roster::{Context, Member, Moment, Roster};
use crate::saving::Saving;
use crate::scenario::Scenario;
use crate::settings::Settings;
use crate::uploads::Uploads;

/// How many phases may pass in one call without waiting for anybody, so that a run whose members
/// are all skipped still lets tools and signals in.
const PHASES_PER_ADVANCE: usize = 4096;

pub struct Kernel {
    scenario: Scenario,
    settings: Settings,

    roster: Roster,
    memory: Memory,
    agenda: Agenda,
    gate: Gate,
    firing: Firing,
    loops: Loops,
    uploads: Uploads,
    saving: Saving,
    journal: Journal,
    playback: Playback,
    lifecycle: Lifecycle,
    outbox: Outbox,

    /// The wall time, as last told.
    now: Duration,
    wake: Option<Duration>,
    reports_waits: bool,
    reported_wait: Option<Reported>,
}

impl Kernel {
    pub fn new(scenario: Scenario, settings: Settings) -> Result<Self> {
        let mut kernel = Self {
            roster: Roster::of(&scenario)?,
            memory: Memory::default(),
            agenda: Agenda::default(),
            gate: Gate::new(settings.pace, settings.paused),
            firing: Firing::default(),
            loops: Loops::default(),
            uploads: Uploads::default(),
            saving: Saving::new(settings.checkpoints),
            journal: Journal::new(settings.record),
            playback: Playback::default(),
            lifecycle: Lifecycle::default(),
            outbox: Outbox::default(),
            now: Duration::ZERO,
            wake: None,
            reports_waits: true,
            reported_wait: None,
            scenario,
            settings,
        };
        if kernel.settings.history {
            kernel.memory.keep_history();
        }
        kernel.record(Self::start_entry);
        Ok(kernel)
    }

    pub fn receive(&mut self, from: Uuid, message: from_module::Kind, now: Duration) {
        use from_module::Kind;
        self.now = now;
        let Some(module) = self.roster.module_of(from) else {
            let registered = match message {
                Kind::Register(register) => self.register(from, &register),
                _ => Err(Breach::NotRegistered.into()),
            };
            return registered
                .unwrap_or_else(|error| self.outbox.stop(from, error.to_string(), true));
        };
        let handled = match message {
            Kind::Failure(failure) => return self.report_failure(module, &failure),
            Kind::Unsaved(fault) => {
                return self.lifecycle.note_unsaved(self.roster[module].name(), &fault);
            }
            _ if self.ending().is_some() => Ok(()),
            Kind::LostInput(_) => return self.note_lost_input(module),
            Kind::Register(_) => Err(Breach::RegisteredTwice.into()),
            Kind::Declaration(declaration) => self.declare(module, declaration),
            Kind::Achieved(achieved) => self.achieved(module, achieved),
            Kind::Release(release) => self.release(module, release.ahead),
            Kind::Uploads(uploads) => return self.upload_from_module(module, uploads.changes),
            Kind::HoldReason(reason) => return self.gate.explain_hold(module, &reason),
        };
        if let Err(fault) = handled {
            self.refuse(module, fault);
        }
    }

    /// Does all that can be done without waiting. `now` is wall time since any fixed moment.
    pub fn advance(&mut self, now: Duration) {
        (self.now, self.wake) = (now, None);
        for _ in 0..PHASES_PER_ADVANCE {
            let moved = match self.firing.sequence() {
                Some(_) => self.run_phase(),
                None if self.ending().is_some() => Ok(false),
                None if self.lifecycle.is_gathering() => self.gather(),
                None => self.cross_boundary(),
            };
            match moved {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => return self.end(Ending::Failed(error.to_string())),
            }
        }
        self.wake = Some(now);
    }

    /// Whether a phase still lacks answers and there is nothing to send, so that [`Self::advance`] can wait.
    pub fn only_awaits_answers(&self) -> bool {
        !self.firing.has_all_replies() && self.outbox.is_empty() && self.ending().is_none()
    }

    pub fn next_wake(&self) -> Option<Duration> {
        self.wake
    }

    pub fn outbox(&mut self) -> impl Iterator<Item = (Uuid, to_module::Kind)> {
        self.outbox.take()
    }

    fn is_between_steps(&self) -> bool {
        self.firing.sequence().is_none() && !self.is_gathering() && self.ending().is_none()
    }

    fn moment(&self) -> Moment {
        let Settings { seed, edition, .. } = self.settings;
        Moment { step: self.agenda.steps_done(), time_ns: self.agenda.now_ns(), seed, edition }
    }

    /// With all that it needs to be called.
    fn member(&mut self, module: ModuleId) -> (&mut Member, Context<'_>) {
        let (moment, now) = (self.moment(), self.now);
        let context = Context { memory: &mut self.memory, outbox: &mut self.outbox, moment, now };
        (&mut self.roster[module], context)
    }
}
