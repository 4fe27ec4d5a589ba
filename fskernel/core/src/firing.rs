//! The sequence of phases that is running: which phase it is in, and whose replies it has.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use fuss_proto::kernel::{Achieved, BlockKind};
use fuss_proto::recording::answer::Miss;

use crate::error::BlockError;
use crate::memory::Memory;
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::plan::{Participant, Phase, Sequence};
use crate::roster::Roster;

#[derive(Default)]
pub struct Firing {
    /// `None` between steps.
    sequence: Option<Arc<Sequence>>,
    position: usize,
    /// When the phase began. `None` until it has.
    began: Option<Duration>,
    /// One for each member of the phase that it has turned to.
    replies: VecDeque<Reply>,
    /// By module.
    awaited: Vec<Option<Awaited>>,
    awaited_count: usize,
}

/// A member that the running phase waits for.
#[derive(Clone, Copy)]
pub struct Awaited {
    /// Its own index for the phase.
    pub phase: u32,
    /// Whether an instance, this or an earlier one, has been sent the phase.
    pub was_called: bool,
    /// Its index among the phase's members.
    index: usize,
}

/// What calling a member came to.
pub enum Reply {
    Passed,
    Answered(Achieved),
    Missed(Miss),
}

impl Firing {
    pub fn start(&mut self, sequence: Arc<Sequence>) {
        (self.sequence, self.position, self.began) = (Some(sequence), 0, None);
    }

    pub fn sequence(&self) -> Option<&Sequence> {
        self.sequence.as_deref()
    }

    pub fn is_of(&self, trigger: &Place) -> bool {
        self.sequence().is_some_and(|sequence| sequence.trigger == *trigger)
    }

    pub fn phase(&self) -> Option<&Phase> {
        self.sequence()?.phases.get(self.position)
    }

    pub fn began(&self) -> Option<Duration> {
        self.began
    }

    pub fn begin_phase(&mut self, now: Duration) {
        self.began = Some(now);
    }

    /// Turns to the phase's next member, and waits for it from now on.
    pub fn await_next(&mut self) -> Option<ModuleId> {
        let index = self.replies.len();
        let &Participant { module, membership: phase, .. } = self.phase()?.members.get(index)?;
        if self.awaited.len() <= module.0 {
            self.awaited.resize(module.0 + 1, None);
        }
        self.awaited[module.0] = Some(Awaited { phase, was_called: false, index });
        self.awaited_count += 1;
        self.replies.push_back(Reply::Passed);
        Some(module)
    }

    pub fn awaited(&self, module: ModuleId) -> Option<Awaited> {
        *self.awaited.get(module.0)?
    }

    /// In the order of their names.
    pub fn all_awaited(&self) -> Vec<ModuleId> {
        let members = self.phase().into_iter().flat_map(|phase| &phase.members);
        members.map(|member| member.module).filter(|&it| self.awaited(it).is_some()).collect()
    }

    pub fn note_call(&mut self, module: ModuleId) {
        self.awaited.get_mut(module.0).into_iter().flatten().for_each(|it| it.was_called = true);
    }

    /// The phase no longer waits for the module.
    pub fn settle(&mut self, module: ModuleId, reply: Reply) {
        if let Some(awaited) = self.awaited.get_mut(module.0).and_then(Option::take) {
            self.replies[awaited.index] = reply;
            self.awaited_count -= 1;
        }
    }

    pub fn has_all_replies(&self) -> bool {
        self.awaited_count == 0
    }

    /// Whether the module is done with any of the sequence's phases.
    pub fn has_passed(&self, module: ModuleId) -> bool {
        let is_done_with_this = self.began.is_some() && self.awaited(module).is_none();
        let phases = self.sequence().into_iter().flat_map(|sequence| &sequence.phases);
        let done = phases.take(self.position + usize::from(is_done_with_this));
        done.flat_map(|phase| &phase.members).any(|member| member.module == module)
    }

    pub fn replies(&self) -> impl Iterator<Item = (&Participant, &Reply)> {
        self.phase().into_iter().flat_map(|phase| &phase.members).zip(&self.replies)
    }

    /// Two members that wrote the same row, the later first.
    pub fn find_clash(
        &self,
        roster: &Roster,
        memory: &Memory,
    ) -> Option<([ModuleId; 2], BlockError)> {
        let phase = self.phase().filter(|phase| phase.members.len() > 1)?;
        let mut writers = BTreeMap::<_, &Participant>::new();
        for (member, reply) in self.replies() {
            let (Some(binding), Reply::Answered(answer)) = (roster[member.module].binding(), reply)
            else {
                continue;
            };
            for change in &answer.changes {
                let (block, key) = (binding.block(change.block), change.key);
                if memory.kind(block) == BlockKind::Table
                    && let Some(other) = writers.insert((block, key), member)
                    && other.module != member.module
                {
                    let (first, second) = (other.name.clone(), member.name.clone());
                    let (block, phase) = (memory.name(block).into(), phase.name.clone());
                    let clash = BlockError::RowClash { first, second, key, block, phase };
                    return Some(([member.module, other.module], clash));
                }
            }
        }
        None
    }

    /// The answers in the order in which they commit, once all replies are in.
    pub fn take_answer(&mut self) -> Option<(ModuleId, Achieved)> {
        loop {
            if let Reply::Answered(answer) = self.replies.pop_front()? {
                let members = &self.phase()?.members;
                return Some((members[members.len() - self.replies.len() - 1].module, answer));
            }
        }
    }

    /// Goes on to the next phase. After the last, returns the sequence that is over.
    pub fn finish_phase(&mut self) -> Option<Arc<Sequence>> {
        (self.position, self.began) = (self.position + 1, None);
        self.sequence.take_if(|sequence| self.position == sequence.phases.len())
    }
}
