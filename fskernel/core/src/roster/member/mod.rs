//! One name in the run: the instance that holds it, and the part that it has been given.

mod ahead;
mod calls;
mod recovery;
mod saved;

use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::status::{self, PhaseTime};
use fuss_proto::kernel::{Achieved, Change, Declaration, JoinPhase, Register};
use uuid::Uuid;

pub use self::calls::{Answered, Called, Context, Moment};
pub use self::saved::HandOver;
use super::call_log::CallLog;
use crate::binding::Binding;
use crate::contract::{check_declaration, one_line};
use crate::error::Breach;
use crate::memory::Memory;
use crate::scenario::ModuleSpec;

const MOST_FEATURES: usize = 256;

#[derive(Default)]
pub struct Member {
    name: String,
    is_required: bool,
    is_expected: bool,
    is_companion: bool,
    is_replayed: bool,
    instance: Option<Instance>,
    /// That of the last instance whose name another took over.
    replaced_pid: Option<u32>,
    /// It had an instance when the run ended.
    saw_the_end: bool,
    /// The wall time in which it was the last that the run waited for.
    waited_for_ns: u64,
    part: Option<Part>,
}

/// One connection. All of this ends with it.
#[derive(Default)]
struct Instance {
    id: Uuid,
    pid: u32,
    host: String,
    features: Vec<String>,
    has_declared: bool,
    /// A declaration that will take effect between steps.
    application: Option<Declaration>,
    /// The call that it has yet to answer. It gets no other until it has.
    open_call: Option<OpenCall>,
    /// It has the values of the answer that is about to commit. One that answered ahead has not,
    /// and nor has one that took over since.
    kept_its_answer: bool,
    /// The answer ahead that is waiting is this instance's own.
    has_answered_ahead: bool,
    /// For each phase that went on without it, it may answer ahead once more without knowing that
    /// its last such answer still waits.
    phases_missed: u64,
    /// It is to load as soon as it has no open call.
    must_load: bool,
    observations: u64,
    /// How many of those want an answer, and have had none.
    open_observations: u32,
}

#[derive(Clone, Copy)]
struct OpenCall {
    phase: u32,
    since: Duration,
    /// The phase has gone on without it.
    is_overdue: bool,
}

/// A module's part in the run. That of a required one outlasts its instances.
struct Part {
    binding: Binding,
    /// An answer that came with a release, before its phase.
    ahead: Option<Achieved>,
    /// A state from a file, which is kept until an instance has loaded it.
    state_to_load: Option<Payload>,
    /// By which a new instance gets the private state of the last.
    call_log: Option<CallLog>,
    has_written: bool,
    /// Rows whose removal only a lost instance was told of.
    removals: Vec<Change>,
    /// One for each phase that it joined.
    times: Vec<PhaseTime>,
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

impl Member {
    /// One that the scenario does not name.
    pub(super) fn guest(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn of_scenario(name: &str, spec: &ModuleSpec) -> Self {
        Self {
            is_required: !spec.optional,
            is_expected: !(spec.optional && spec.elsewhere),
            is_companion: spec.is_companion,
            ..Self::guest(name)
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The run waits for it when it is lost. Any other module is dropped.
    pub fn is_required(&self) -> bool {
        self.is_required
    }

    /// The run does not start without it.
    pub fn is_expected(&self) -> bool {
        self.is_expected
    }

    /// It only serves a viewer, so recordings leave its answers out.
    pub fn is_companion(&self) -> bool {
        self.is_companion
    }

    /// Its answers come from a recording, and not from its instance.
    pub fn is_replayed(&self) -> bool {
        self.is_replayed
    }

    /// Whether a recording keeps its writes. What may come and go cannot be run again.
    pub fn is_input(&self) -> bool {
        self.binding().is_some_and(|binding| self.would_be_input(binding.declaration()))
    }

    pub fn would_be_input(&self, declaration: &Declaration) -> bool {
        declaration.edge || !self.is_required
    }

    /// `None` unless it has a part in the run.
    pub fn binding(&self) -> Option<&Binding> {
        self.part.as_ref().map(|part| &part.binding)
    }

    pub fn has_joined(&self) -> bool {
        self.part.is_some()
    }

    pub fn has_written(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.has_written)
    }

    pub fn instance(&self) -> Option<Uuid> {
        self.instance.as_ref().map(|instance| instance.id)
    }

    pub fn has_declared(&self) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.has_declared)
    }

    /// What its instance has declared, until that takes effect.
    pub fn application(&self) -> Option<&Declaration> {
        self.instance.as_ref()?.application.as_ref()
    }

    /// Whether the run cannot start yet for want of it.
    pub fn is_missing(&self) -> bool {
        self.is_expected && self.application().is_none()
    }

    pub fn was_replaced(&self, pid: u32) -> bool {
        self.replaced_pid == Some(pid)
    }

    pub(super) fn connect(&mut self, id: Uuid, register: &Register) {
        let (pid, host) = (register.pid, one_line(&register.host));
        let features = register.features.iter().take(MOST_FEATURES).map(|name| one_line(name));
        let features = features.collect();
        self.instance = Some(Instance { id, pid, host, features, ..Instance::default() });
    }

    pub(super) fn disconnect(&mut self) -> Option<Uuid> {
        self.is_expected &= self.is_required;
        Some(self.instance.take()?.id)
    }

    /// Another instance is about to take the name.
    pub fn note_replacement(&mut self) {
        self.replaced_pid = self.instance.as_ref().map(|instance| instance.pid);
    }

    pub fn stop_expecting(&mut self) {
        self.is_expected = false;
    }

    /// A recording answers for it from now on.
    pub fn replay(&mut self) {
        self.is_replayed = true;
    }

    /// Says whether the instance takes over a part that the run has kept. If not, it applies for one.
    pub fn declare(&mut self, new: Declaration) -> Result<bool, Breach> {
        check_declaration(&new)?;
        let instance = self.instance.as_mut().filter(|instance| !instance.has_declared);
        let instance = instance.ok_or(Breach::DeclaredTwice)?;
        instance.has_declared = true;
        match self.part.as_ref().filter(|_| self.is_required).map(|it| it.binding.declaration()) {
            None => {
                instance.application = Some(new);
                Ok(false)
            }
            Some(old) if *old == new => Ok(true),
            Some(old) if old.input_files != new.input_files => Err(Breach::InputFileChanged),
            Some(_) => Err(Breach::DeclaredOtherwise),
        }
    }

    pub fn take_application(&mut self) -> Option<Declaration> {
        self.instance.as_mut().filter(|_| self.part.is_none())?.application.take()
    }

    /// Gives it a part. While a run `is_restored`, the recording plays that of an input at first.
    pub fn join(&mut self, binding: Binding, is_restored: bool, may_be_replaced: bool) {
        let is_input = self.would_be_input(binding.declaration());
        self.is_replayed |= is_input && self.is_required && is_restored;
        let time = |join: &JoinPhase| PhaseTime { phase: join.phase.clone(), ..Default::default() };
        let can_repeat = may_be_replaced && (!is_input || binding.catches_up());
        self.part = Some(Part {
            ahead: None,
            state_to_load: None,
            call_log: (binding.saves() && can_repeat).then(CallLog::default),
            has_written: false,
            removals: Vec::new(),
            times: binding.declaration().phases.iter().map(time).collect(),
            binding,
        });
    }

    /// Ends its part, and says whether it had one.
    pub fn leave(&mut self, memory: &mut Memory) -> bool {
        self.is_replayed = false;
        self.part.take().map(|part| part.binding.unsubscribe(memory)).is_some()
    }

    /// Returns the instance that is to be told, if there is one.
    pub fn note_end(&mut self) -> Option<Uuid> {
        self.saw_the_end = self.instance.is_some();
        self.instance()
    }

    pub fn closing(&self) -> Option<Closing> {
        let instance = self.instance.as_ref();
        self.saw_the_end.then(|| Closing {
            name: self.name.clone(),
            is_required: self.is_required,
            pid: instance.map(|instance| instance.pid),
            is_busy: instance.is_some_and(|it| it.open_call.is_some() || !it.has_declared),
        })
    }

    pub fn count_wait(&mut self, wait: Duration) {
        self.waited_for_ns = self.waited_for_ns.saturating_add(wait.as_nanos() as u64);
    }

    pub fn status(&self) -> status::Module {
        let phases = self.part.iter().flat_map(|part| part.times.clone()).collect();
        let mut status = status::Module { name: self.name.clone(), phases, ..Default::default() };
        status.waited_for_ns = self.waited_for_ns;
        status.instances = self.binding().map_or(0, |binding| binding.declaration().instances);
        if let Some(Instance { id, pid, host, features, .. }) = &self.instance {
            (status.instance, status.pid) = (id.to_string(), *pid);
            (status.host, status.features) = (host.clone(), features.clone());
        }
        status
    }

    fn at_work(&mut self) -> Option<(&mut Instance, &mut Part)> {
        self.instance.as_mut().zip(self.part.as_mut())
    }
}
