//! Calling one member to the running phase, and what follows from its answer or the lack of one.

use fuss_proto::kernel::Achieved;
use fuss_proto::recording::answer::Miss;

use super::Kernel;
use crate::error::Result;
use crate::firing::{Awaited, Reply};
use crate::gate::Gate;
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::plan::Seat;
use crate::roster::{Answered, Called, Context};

impl Kernel {
    /// Calls the member, if the running phase waits for it and it can be called. A member that has
    /// no need of a call is settled at once.
    pub(super) fn call(&mut self, module: ModuleId) -> Result {
        let awaited = self.firing.awaited(module).map(|awaited| awaited.phase);
        let Some(phase) = awaited.filter(|&phase| !self.roster[module].is_in(phase)) else {
            return Ok(());
        };
        if let Some(reply) = self.reply_without_call(module, phase)? {
            self.firing.settle(module, reply);
            return Ok(());
        }
        let (moment, now, solve) = (self.moment(), self.now, self.loops.solving());
        let interval_ns = self.firing.sequence().map_or(0, |it| self.agenda.interval_ns(it));
        let course = self.agenda.course_of(Seat { module, phase });
        let context = Context { memory: &mut self.memory, outbox: &mut self.outbox, moment, now };
        let called = self.roster[module].call(phase, context, |call, binding, memory| {
            call.interval_ns = interval_ns;
            solve.inspect(|solve| solve.amend(call, binding, memory));
            course.inspect(|course| course.amend(call, binding, memory));
        });
        match called {
            None => return Ok(()),
            Some(Called::ToAnswer) => self.firing.note_call(module),
            Some(Called::ToObserve { is_far_behind }) => {
                if is_far_behind {
                    self.gate.wait_for(module, self.gate.lagging_since(module).unwrap_or(self.now));
                }
                self.note_turn(module, phase, None);
                self.firing.settle(module, Reply::Passed);
            }
        }
        self.saving.look_at_call_log(&self.roster[module]);
        Ok(())
    }

    fn reply_without_call(&mut self, module: ModuleId, phase: u32) -> Result<Option<Reply>> {
        if self.loops.solving().is_some() {
            return Ok(None);
        }
        if let Some(reply) = self.recorded_reply(module, phase)? {
            return Ok(Some(reply));
        }
        let member = &mut self.roster[module];
        if self.firing.is_of(&Place::Save) && !self.saving.needs(member) {
            return Ok(Some(Reply::Passed));
        }
        if let Some(ahead) = member.take_answer_ahead(phase) {
            return Ok(Some(Reply::Answered(ahead)));
        }
        Ok(self.sleeps(Seat { module, phase }).then_some(Reply::Passed))
    }

    /// Whether the member is called only for a reason, and has none.
    pub(super) fn sleeps(&self, seat: Seat) -> bool {
        self.roster[seat.module].binding().is_none_or(|binding| {
            let is_roused = self.agenda.is_roused(seat);
            !is_roused.unwrap_or_else(|| binding.wakes_on(seat.phase).is_empty())
                && !binding.has_messages(seat.phase, &self.memory)
        })
    }

    pub(super) fn achieved(&mut self, module: ModuleId, mut answer: Achieved) -> Result {
        self.roster[module].admit_answer(&mut answer, &self.memory)?;
        if let Some(since) = self.roster[module].called_since(answer.phase) {
            self.note_turn(module, answer.phase, Some(since));
        }
        let answered = self.roster[module].take_answer(&mut answer, self.now)?;
        self.saving.look_at_call_log(&self.roster[module]);
        // A hold is taken now and not at the commit, which the release may well come before. What
        // it was for is in a recording already, so a replay has none.
        if let Some(hold) = answer.hold.take().filter(|_| !self.playback.is_playing())
            && !matches!(answered, Answered::Observation { .. } | Answered::Overdue)
        {
            self.gate.hold(module, &hold, self.now);
        }
        if let Some(began) = self.firing.began().filter(|_| self.firing.awaits_only(module))
            && matches!(answered, Answered::Save | Answered::Phase { .. })
        {
            self.roster[module].count_wait(self.now.saturating_sub(began));
        }
        match answered {
            Answered::Observation { has_caught_up } => {
                if has_caught_up && !self.roster[module].is_loading() {
                    self.open_gate_for(module, Gate::stop_waiting_for);
                }
            }
            Answered::Overdue => return self.call_again(module, false),
            Answered::Load => return self.call_again(module, true),
            Answered::Save | Answered::Phase { .. } if self.loops.solving().is_some() => {
                self.firing.settle(module, Reply::Answered(answer));
            }
            Answered::Save => {
                self.keep_state(module, answer.state.map(|state| *state));
                self.firing.settle(module, Reply::Passed);
            }
            Answered::Phase { .. } if self.was_late_when_recorded(module) => _ = self.miss(module),
            Answered::Phase { is_all_its_own } => {
                self.roster[module].accept_answer(answer.phase, is_all_its_own, &mut self.memory);
                self.firing.settle(module, Reply::Answered(answer));
            }
        }
        Ok(())
    }

    /// The running phase goes on without the member. Returns the member's index for that phase.
    pub(super) fn miss(&mut self, module: ModuleId) -> Option<u32> {
        let Awaited { phase, was_called, .. } = self.firing.awaited(module)?;
        self.roster[module].miss(phase, was_called, &mut self.memory);
        self.firing
            .settle(module, Reply::Missed(if was_called { Miss::Late } else { Miss::Skipped }));
        Some(phase)
    }

    pub(super) fn release(&mut self, module: ModuleId, ahead: Option<Achieved>) -> Result {
        self.open_gate_for(module, Gate::release);
        let Some(mut ahead) = ahead else { return Ok(()) };
        self.roster[module].admit_answer(&mut ahead, &self.memory)?;
        let moment = self.moment();
        Ok(self.roster[module].answer_ahead(ahead, moment)?)
    }

    /// If the next step has waited only for this, that counts against the module.
    fn open_gate_for(&mut self, module: ModuleId, let_go: fn(&mut Gate, ModuleId)) {
        let since = self.gate.kept_shut_by(module).filter(|_| self.is_between_steps());
        let_go(&mut self.gate, module);
        if let Some(since) = since.filter(|_| self.gate.kept_shut_by(module).is_none()) {
            self.roster[module].count_wait(self.now.saturating_sub(since));
        }
    }
}
