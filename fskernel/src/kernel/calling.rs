//! Calling one member to a phase, and taking its answer or going on without it.

use std::time::Duration;

use fuss_proto::kernel::{AchievePhase, Achieved, BlockKind, Change, to_module};
use fuss_proto::recording::answer::Miss;

use super::firing::Reply;
use super::{Kernel, Stage};
use crate::contract::check_size;
use crate::memory::Reader;
use crate::order::{LOAD, SAVE};
use crate::registry::{Awaited, Debt, Joined, ModuleId};

/// An observer is asked to answer once in this many observations...
const OBSERVATIONS_PER_ANSWER: u64 = 64;
/// ...and the run waits while it owes this many answers, which bounds its backlog.
const MOST_ANSWERS_OWED: u32 = 4;

impl Kernel {
    /// Calls the member, if the running phase waits for it and it can be called. A member that has
    /// no need of a call is settled at once.
    pub(super) fn call(&mut self, module: ModuleId) -> Result<(), String> {
        let Some(phase) = self.awaited_in(module) else { return Ok(()) };
        let debt = self.registry[module].instance.as_ref().and_then(|instance| instance.owes);
        if debt.is_some_and(|debt| debt.phase == phase && !debt.overdue) {
            return Ok(());
        }
        if let Some(reply) = self.reply_without_call(module, phase)? {
            self.settle(module, reply);
            return Ok(());
        }
        let entry = &self.registry[module];
        if !entry.instance.as_ref().is_some_and(|i| i.declared && i.owes.is_none()) {
            return Ok(());
        }
        let mut call = self.compose_call(module, phase);
        let entry = &mut self.registry[module];
        let Some((instance, joined)) = entry.instance.as_mut().zip(entry.joined.as_mut()) else {
            return Ok(());
        };
        let observes = joined.membership(phase).is_some_and(|join| join.observer);
        if observes {
            instance.observations += 1;
            call.unanswered = instance.observations % OBSERVATIONS_PER_ANSWER != 0;
            instance.answers_owed += u32::from(!call.unanswered);
            if instance.answers_owed >= MOST_ANSWERS_OWED {
                self.stragglers.entry(module).or_insert(self.now);
            }
        } else {
            instance.owes = Some(Debt { phase, since: self.now, overdue: false });
            entry.awaited = entry.awaited.map(|awaited| Awaited { called: true, ..awaited });
        }
        if let Some(trail) = &mut joined.trail {
            if observes {
                trail.push(call.clone())
            } else {
                trail.open(call.clone())
            }
            self.saving.has_long_trail |= trail.is_long();
        }
        self.outbox.push((instance.id, to_module::Kind::AchievePhase(call)));
        if observes {
            self.note_turn(module, phase, None);
            self.commit_places(module, phase);
            self.settle(module, Reply::Passed);
        }
        Ok(())
    }

    /// The module's index for the running phase, if that waits for it.
    pub(super) fn awaited_in(&self, module: ModuleId) -> Option<u32> {
        let Stage::Firing(firing) = &self.stage else { return None };
        Some(firing.phase(&self.plan).members[self.registry[module].awaited?.index].membership)
    }

    fn reply_without_call(
        &mut self,
        module: ModuleId,
        phase: u32,
    ) -> Result<Option<Reply>, String> {
        if let Some(reply) = self.recorded_reply(module, phase)? {
            return Ok(Some(reply));
        }
        let is_spared = self.is_spared_from_saving(module);
        let entry = &mut self.registry[module];
        let Some(joined) = entry.joined.as_mut().filter(|_| !is_spared) else {
            return Ok(Some(Reply::Passed));
        };
        if let Some(ahead) = joined.ahead.take_if(|ahead| ahead.phase == phase) {
            entry.instance.iter_mut().for_each(|instance| instance.has_answered_ahead = false);
            return Ok(Some(Reply::Answered(ahead)));
        }
        Ok(self.sleeps_through(module, phase).then_some(Reply::Passed))
    }

    /// Whether the module has asked to be skipped while some channels are empty, and they are.
    pub(super) fn sleeps_through(&mut self, module: ModuleId, phase: u32) -> bool {
        let Some(joined) = &self.registry[module].joined else { return false };
        let has_news = |&slot: &u32| {
            let channel = self.memory.channel(joined.block(slot));
            channel.is_some_and(|channel| channel.has_news_for(Reader { module, slot }))
        };
        let wakes_on = joined.membership(phase).map_or(&[][..], |join| &join.wakes_on);
        !wakes_on.is_empty() && !wakes_on.iter().any(has_news)
    }

    /// What it brings counts as seen from now on.
    pub(super) fn compose_call(&mut self, module: ModuleId, phase: u32) -> AchievePhase {
        let mut changes = Vec::new();
        if let Some(joined) = &self.registry[module].joined {
            for &slot in joined.membership(phase).iter().flat_map(|join| &join.reads) {
                self.memory.catch_up(joined.block(slot), Reader { module, slot }, &mut changes);
            }
        }
        AchievePhase { changes, ..self.bare_call(phase) }
    }

    pub(super) fn bare_call(&self, phase: u32) -> AchievePhase {
        let (step, time_ns, seed) = (self.steps_done, self.timetable.now_ns(), self.settings.seed);
        let edition = self.settings.edition;
        AchievePhase { phase, step, time_ns, seed, edition, ..AchievePhase::default() }
    }

    pub(super) fn achieved(
        &mut self,
        module: ModuleId,
        mut answer: Achieved,
    ) -> Result<(), String> {
        self.check_answer(module, &answer)?;
        let owed = self.registry[module].instance.as_ref().and_then(|instance| instance.owes);
        if let Some(debt) = owed.filter(|debt| debt.phase == answer.phase) {
            self.note_turn(module, debt.phase, Some(debt.since));
        }
        let entry = &mut self.registry[module];
        let Some((instance, joined)) = entry.instance.as_mut().zip(entry.joined.as_mut()) else {
            return Ok(());
        };
        let phase = answer.phase;
        let join = &joined.declaration.phases[phase as usize];
        let (loads, saves) = (join.phase == LOAD, join.phase == SAVE);
        if join.observer {
            instance.answers_owed = instance.answers_owed.saturating_sub(1);
            if instance.answers_owed < MOST_ANSWERS_OWED && !self.is_loading(module) {
                self.stragglers.remove(&module);
            }
            return Ok(());
        }
        if saves && answer.state.is_none() {
            return Err(format!("it answered phase `{SAVE}` with no state"));
        }
        let debt = instance.owes.take_if(|debt| debt.phase == phase);
        let debt = debt.ok_or("it answered a phase that was not waiting for it")?;
        if let Some(trail) = &mut joined.trail {
            trail.close();
            self.saving.has_long_trail |= trail.is_long();
        }
        joined.count_call(phase, self.now.saturating_sub(debt.since));
        if debt.overdue {
            return self.call_again(module, false);
        }
        let is_all_its_own = !joined.add_earlier_answer(&mut answer);
        instance.has_answered_ahead &= joined.ahead.is_some();
        // Taken now and not at the commit, which the release may well come before.
        self.hold(module, answer.hold.take());
        if loads {
            return self.call_again(module, true);
        }
        if saves {
            self.keep_state(module, answer.state);
            self.settle(module, Reply::Passed);
        } else if self.was_late_when_recorded(module) {
            self.miss(module);
        } else {
            let instance = self.registry[module].instance.iter_mut();
            instance.for_each(|instance| instance.kept_its_answer = is_all_its_own);
            // The answer will commit even if its instance is lost, so its reading is done.
            self.commit_places(module, phase);
            self.settle(module, Reply::Answered(answer));
        }
        Ok(())
    }

    /// The running phase goes on as if the member had never been called to it.
    pub(super) fn miss(&mut self, module: ModuleId) {
        let (Some(phase), entry) = (self.awaited_in(module), &mut self.registry[module]) else {
            return;
        };
        let (Some(joined), Some(awaited)) = (&mut entry.joined, entry.awaited) else { return };
        joined.times[phase as usize].missed_deadlines += 1;
        entry.instance.iter_mut().for_each(|instance| instance.phases_missed += 1);
        if !awaited.called {
            return self.settle(module, Reply::Missed(Miss::Skipped));
        }
        let debts = entry.instance.iter_mut().flat_map(|instance| &mut instance.owes);
        debts.filter(|debt| debt.phase == phase).for_each(|debt| debt.overdue = true);
        // It has kept the values that it wrote, and thinks that it has read its messages.
        let join = &joined.declaration.phases[phase as usize];
        for (slots, kind) in [(&join.writes, BlockKind::Value), (&join.reads, BlockKind::Channel)] {
            for &slot in slots {
                if self.memory.kind(joined.block(slot)) == kind {
                    self.memory.resend(joined.block(slot), Reader { module, slot });
                }
            }
        }
        self.settle(module, Reply::Missed(Miss::Late));
    }

    /// Checks that the answer writes only what was declared, and what fits.
    pub(super) fn check_answer(&self, module: ModuleId, answer: &Achieved) -> Result<(), String> {
        let entry = &self.registry[module];
        let joined = entry.joined.as_ref().filter(|_| !entry.fed);
        let joined = joined.ok_or("it answered before it joined")?;
        let join = joined.membership(answer.phase).ok_or("it answered a phase it did not join")?;
        for Change { block: slot, payload, .. } in &answer.changes {
            if !join.writes.contains(slot) {
                return Err(format!(
                    "it wrote {} in phase `{}` without declaring so. Add it to that phase's writes.",
                    describe_slot(joined, *slot),
                    join.phase
                ));
            }
            self.check_payload(joined.block(*slot), payload.as_ref(), entry.required)?;
        }
        check_size(answer.state.as_ref(), || "a saved state".into())
    }

    pub(super) fn commit_places(&mut self, module: ModuleId, phase: u32) {
        let Some(joined) = &self.registry[module].joined else { return };
        for &slot in joined.membership(phase).iter().flat_map(|join| &join.reads) {
            if let Some(channel) = self.memory.channel(joined.block(slot)) {
                channel.commit_place(Reader { module, slot });
            }
        }
    }
}

impl Joined {
    fn count_call(&mut self, phase: u32, took: Duration) {
        let (time, took_ns) = (&mut self.times[phase as usize], took.as_nanos() as u64);
        time.calls += 1;
        time.total_ns = time.total_ns.saturating_add(took_ns);
        time.longest_ns = time.longest_ns.max(took_ns);
    }
}

pub(super) fn describe_slot(joined: &Joined, slot: u32) -> String {
    let block = joined.declaration.blocks.get(slot as usize);
    block.map_or(format!("block number {slot}"), |block| format!("block `{}`", block.name))
}
