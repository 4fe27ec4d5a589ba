//! Running a sequence of phases: calling each phase's members, and committing what they wrote.

use std::collections::BTreeMap;
use std::time::Duration;

use fuss_proto::kernel::{AchievePhase, Achieved, BlockKind, to_module};

use super::{Ending, Kernel, Stage};
use crate::memory::{CHANNEL_CAPACITY, Reader, Write};
use crate::order::Place;
use crate::plan::{Phase, Plan};
use crate::registry::{Hold, Joined, ModuleId};

/// An observer is asked to answer once in this many observations...
const OBSERVATIONS_PER_ANSWER: u64 = 64;
/// ...and the run waits while it owes this many answers, which bounds its backlog.
const MOST_ANSWERS_OWED: u32 = 4;

pub(super) struct Firing {
    pub(super) sequence: usize,
    position: usize,
    /// One for each member of the phase.
    answers: Vec<Option<Achieved>>,
    awaited: usize,
}

impl Firing {
    pub(super) fn phase<'a>(&self, plan: &'a Plan) -> &'a Phase {
        &plan.sequences[self.sequence].phases[self.position]
    }
}

/// What calling a member came to.
enum Call {
    Awaited,
    Answered(Achieved),
    Passed,
}

impl Kernel {
    pub(super) fn fire(&mut self, sequence: usize) {
        self.start_phase(Firing { sequence, position: 0, answers: Vec::new(), awaited: 0 });
    }

    fn start_phase(&mut self, mut firing: Firing) {
        for index in 0..firing.phase(&self.plan).members.len() {
            let member = &firing.phase(&self.plan).members[index];
            let module = member.module;
            firing.answers.push(match self.call(module, member.membership) {
                Call::Answered(answer) => Some(answer),
                Call::Passed => None,
                Call::Awaited => {
                    self.registry[module].awaited_as = Some(index);
                    firing.awaited += 1;
                    None
                }
            });
        }
        self.stage = Stage::Firing(firing);
    }

    fn call(&mut self, module: ModuleId, phase: u32) -> Call {
        let entry = &mut self.registry[module];
        let Some(joined) = &entry.joined else { return Call::Passed };
        let Some(join) = joined.membership(phase) else { return Call::Passed };
        let mut instance = entry.instance.as_mut().filter(|instance| instance.declared);
        if let Some(answer) = instance.as_mut().and_then(|i| i.ahead.take_if(|a| a.phase == phase))
        {
            return Call::Answered(answer);
        }
        let has_news = |&slot: &u32| {
            let channel = self.memory.channel(joined.block(slot));
            channel.is_some_and(|channel| channel.has_news_for(Reader { module, slot }))
        };
        if !join.wakes_on.is_empty() && !join.wakes_on.iter().any(has_news) {
            return Call::Passed;
        }
        let Some(instance) = instance else { return Call::Awaited };

        let mut changes = Vec::new();
        for &slot in &join.reads {
            self.memory.catch_up(joined.block(slot), Reader { module, slot }, &mut changes);
        }
        instance.observations += u64::from(join.observer);
        let unanswered = join.observer && instance.observations % OBSERVATIONS_PER_ANSWER != 0;
        let (step, time_ns) = (self.steps_done, self.timetable.now_ns());
        let achieve = AchievePhase { phase, step, time_ns, changes, unanswered };
        self.outbox.push((instance.id, to_module::Kind::AchievePhase(achieve)));
        if !join.observer {
            return Call::Awaited;
        }
        instance.answers_owed += u32::from(!unanswered);
        if !unanswered && instance.answers_owed == MOST_ANSWERS_OWED {
            self.stragglers.push(module);
        }
        self.commit_places(module, phase);
        Call::Passed
    }

    /// Calls a new instance to the phase that its predecessor did not finish.
    pub(super) fn repeat_phase_for(&mut self, module: ModuleId) {
        if let (Stage::Firing(firing), Some(index)) =
            (&self.stage, self.registry[module].awaited_as)
            && !matches!(
                self.call(module, firing.phase(&self.plan).members[index].membership),
                Call::Awaited
            )
        {
            self.excuse(module);
        }
    }

    /// The running phase no longer waits for the module.
    pub(super) fn excuse(&mut self, module: ModuleId) {
        if let (Stage::Firing(firing), Some(_)) =
            (&mut self.stage, self.registry[module].awaited_as.take())
        {
            firing.awaited -= 1;
        }
    }

    pub(super) fn achieved(
        &mut self,
        module: ModuleId,
        mut answer: Achieved,
        now: Duration,
    ) -> Result<(), String> {
        let observer = self.check_answer(module, &answer)?;
        let entry = &mut self.registry[module];
        if let Some(instance) = entry.instance.as_mut().filter(|_| observer) {
            instance.answers_owed = instance.answers_owed.saturating_sub(1);
            if instance.answers_owed < MOST_ANSWERS_OWED {
                self.stragglers.retain(|&straggler| straggler != module);
            }
            return Ok(());
        }
        match (&mut self.stage, entry.awaited_as) {
            (Stage::Firing(firing), Some(index))
                if firing.phase(&self.plan).members[index].membership == answer.phase =>
            {
                // Taken now and not at the commit, which the release may well come before.
                if let Some(hold) = answer.hold.take() {
                    let until = hold.deadline_ns.map(|ns| now + Duration::from_nanos(ns));
                    self.holds.insert(module, Hold { until, reason: hold.reason });
                }
                if let Some(instance) = &mut entry.instance {
                    instance.complete(&mut answer);
                }
                let phase = firing.answers[index].insert(answer).phase;
                // The answer will commit even if its instance is lost, so its reading is done.
                self.commit_places(module, phase);
                self.excuse(module);
                Ok(())
            }
            _ => Err("it answered a phase that was not waiting for it".into()),
        }
    }

    /// Checks that the answer writes only what was declared. Says whether it is an observer's.
    pub(super) fn check_answer(&self, module: ModuleId, answer: &Achieved) -> Result<bool, String> {
        let joined = self.registry[module].joined.as_ref().ok_or("it answered before it joined")?;
        let join = joined.membership(answer.phase).ok_or("it answered a phase it did not join")?;
        match answer.changes.iter().find(|change| !join.writes.contains(&change.block)) {
            None => Ok(join.observer),
            Some(change) => Err(format!(
                "it wrote {} in phase `{}` without declaring so. Add it to that phase's writes.",
                describe_slot(joined, change.block),
                join.phase
            )),
        }
    }

    /// Once every member has answered, commits the phase and starts the next.
    pub(super) fn finish_phase(&mut self, now: Duration) -> Result<bool, String> {
        let mut firing = match std::mem::replace(&mut self.stage, Stage::BetweenSteps) {
            Stage::Firing(firing) if firing.awaited == 0 => firing,
            unfinished => {
                self.stage = unfinished;
                return Ok(false);
            }
        };
        self.check_rows(&firing)?;
        for index in 0..firing.answers.len() {
            if let Some(answer) = firing.answers[index].take() {
                self.commit(firing.phase(&self.plan).members[index].module, answer)?;
            }
        }
        firing.answers.clear();
        firing.position += 1;
        let sequence = &self.plan.sequences[firing.sequence];
        match sequence.trigger {
            _ if firing.position < sequence.phases.len() => self.start_phase(firing),
            Place::Timer(_) => self.steps_done += 1,
            Place::Setup => self.pacer.reached(0, now),
            _ => {}
        }
        Ok(true)
    }

    /// No two members may write the same row.
    fn check_rows(&self, firing: &Firing) -> Result<(), String> {
        let phase = firing.phase(&self.plan);
        if phase.members.len() < 2 {
            return Ok(());
        }
        let mut writers = BTreeMap::new();
        for (member, answer) in phase.members.iter().zip(&firing.answers) {
            let Some(joined) = &self.registry[member.module].joined else { continue };
            for change in answer.iter().flat_map(|answer| &answer.changes) {
                let block = joined.block(change.block);
                if self.memory.kind(block) == BlockKind::Table
                    && let Some(other) = writers.insert((block, change.key), &member.name)
                    && *other != member.name
                {
                    return Err(format!(
                        "modules `{other}` and `{}` both wrote row {} of table `{}` in phase `{}`. \
                         Give each its own rows, table or phase.",
                        member.name,
                        change.key,
                        self.memory.name(block),
                        phase.name
                    ));
                }
            }
        }
        Ok(())
    }

    fn commit_places(&mut self, module: ModuleId, phase: u32) {
        let Some(joined) = &self.registry[module].joined else { return };
        for &slot in joined.membership(phase).iter().flat_map(|join| &join.reads) {
            if let Some(channel) = self.memory.channel(joined.block(slot)) {
                channel.commit_place(Reader { module, slot });
            }
        }
    }

    fn commit(&mut self, module: ModuleId, answer: Achieved) -> Result<(), String> {
        let instance = self.registry[module].instance.as_mut();
        let kept = instance.is_some_and(|instance| std::mem::take(&mut instance.kept_its_answer));
        let Some(joined) = &self.registry[module].joined else { return Ok(()) };
        for change in answer.changes {
            let block = joined.block(change.block);
            if let Some(channel) = self.memory.channel(block).filter(|c| c.room() == 0) {
                let slowest = channel.slowest_reader().map_or(module, |reader| reader.module);
                return Err(format!(
                    "channel `{}` is full: module `{}` has left {CHANNEL_CAPACITY} messages \
                     unread. Run that module more often, or send less.",
                    self.memory.name(block),
                    self.registry[slowest].name
                ));
            }
            let write = Write { block, key: change.key, payload: change.payload };
            self.memory.write(write, kept.then_some(Reader { module, slot: change.block }));
        }
        if let Some(outcome) = answer.outcome {
            self.verdict.get_or_insert(Ending::Completed(outcome));
        }
        Ok(())
    }
}

pub(super) fn describe_slot(joined: &Joined, slot: u32) -> String {
    let block = joined.declaration.blocks.get(slot as usize);
    block.map_or(format!("block number {slot}"), |block| format!("block `{}`", block.name))
}
