//! The sequence of phases that is running: which phase it is in, and whose replies it has.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use fuss_proto::kernel::{Achieved, BlockKind};
use fuss_proto::recording::answer::Miss;

use crate::error::BlockError;
use crate::memory::{BlockId, Memory};
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::plan::{Phase, Seat, Sequence};
use crate::roster::Roster;

#[derive(Default)]
pub struct Firing {
    /// `None` between steps.
    sequence: Option<Arc<Sequence>>,
    position: usize,
    /// The members of its event phase that are due, if it has one.
    due: Vec<Seat>,
    /// When the calls under way began: those of the phase, or of a loop's stage. `None` until they have.
    began: Option<Duration>,
    /// In the order in which they commit.
    replies: VecDeque<(Seat, Reply)>,
    /// By module.
    awaited: Vec<Option<Awaited>>,
    awaited_count: usize,
}

/// A member that is waited for.
#[derive(Clone, Copy)]
pub struct Awaited {
    /// Its own index for the phase.
    pub phase: u32,
    /// Whether an instance, this or an earlier one, has been sent the phase.
    pub was_called: bool,
    /// Its index among the replies.
    index: usize,
}

/// What calling a member came to.
pub enum Reply {
    Passed,
    Answered(Achieved),
    Missed(Miss),
}

impl Firing {
    pub fn start(&mut self, sequence: Arc<Sequence>, due: Vec<Seat>) {
        (self.sequence, self.due, self.position, self.began) = (Some(sequence), due, 0, None);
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

    /// Those that the phase is for: all its members, unless it is an event phase.
    pub fn members(&self) -> impl Iterator<Item = Seat> {
        let (all, due) = match self.phase() {
            Some(Phase { place: Place::Event(_), .. }) | None => (&[][..], &self.due[..]),
            Some(phase) => (&phase.members[..], &[][..]),
        };
        all.iter().map(|member| member.seat).chain(due.iter().copied())
    }

    /// Waits from `now` on for each of the phase's members that is `wanted`.
    pub fn begin_phase(&mut self, now: Duration, wanted: impl Fn(Seat) -> bool) {
        let mut replies = mem::take(&mut self.replies);
        let first = replies.len();
        replies
            .extend(self.members().filter(|&seat| wanted(seat)).map(|seat| (seat, Reply::Passed)));
        self.replies = replies;
        self.await_from(first, now);
    }

    /// The same for the calls of a loop, which come before the phase.
    pub fn begin_batch(&mut self, now: Duration, seats: Vec<Seat>) {
        self.replies.extend(seats.into_iter().map(|seat| (seat, Reply::Passed)));
        self.await_from(0, now);
    }

    pub fn finish_batch(&mut self) {
        self.began = None;
    }

    /// A loop's, which is to commit with the phase that is about to begin.
    pub fn add_answer(&mut self, seat: Seat, answer: Achieved) {
        self.replies.push_back((seat, Reply::Answered(answer)));
    }

    fn await_from(&mut self, first: usize, now: Duration) {
        for (index, &(Seat { module, phase }, _)) in self.replies.iter().enumerate().skip(first) {
            if self.awaited.len() <= module.0 {
                self.awaited.resize(module.0 + 1, None);
            }
            self.awaited[module.0] = Some(Awaited { phase, was_called: false, index });
            self.awaited_count += 1;
        }
        self.began = Some(now);
    }

    /// The module whose reply has this index.
    pub fn module_at(&self, index: usize) -> Option<ModuleId> {
        self.replies.get(index).map(|(seat, _)| seat.module)
    }

    pub fn awaited(&self, module: ModuleId) -> Option<Awaited> {
        *self.awaited.get(module.0)?
    }

    /// In the order of their names.
    pub fn all_awaited(&self) -> Vec<ModuleId> {
        self.replies()
            .map(|(seat, _)| seat.module)
            .filter(|&it| self.awaited(it).is_some())
            .collect()
    }

    pub fn note_call(&mut self, module: ModuleId) {
        self.awaited.get_mut(module.0).into_iter().flatten().for_each(|it| it.was_called = true);
    }

    /// The phase no longer waits for the module.
    pub fn settle(&mut self, module: ModuleId, reply: Reply) {
        if let Some(awaited) = self.awaited.get_mut(module.0).and_then(Option::take) {
            self.replies[awaited.index].1 = reply;
            self.awaited_count -= 1;
        }
    }

    pub fn awaits_only(&self, module: ModuleId) -> bool {
        self.awaited_count == 1 && self.awaited(module).is_some()
    }

    pub fn has_all_replies(&self) -> bool {
        self.awaited_count == 0
    }

    /// Whether the module is done with any of the sequence's phases.
    pub fn has_passed(&self, module: ModuleId) -> bool {
        let is_done_with_this = self.began.is_some() && self.awaited(module).is_none();
        let phases = self.sequence().into_iter().flat_map(|sequence| &sequence.phases);
        let done = phases.take(self.position + usize::from(is_done_with_this));
        done.flat_map(|phase| &phase.members).any(|member| member.seat.module == module)
    }

    pub fn replies(&self) -> impl Iterator<Item = (Seat, &Reply)> {
        self.replies.iter().map(|(seat, reply)| (*seat, reply))
    }

    /// Two members that wrote the same row in one phase, the later first.
    pub fn find_clash(
        &self,
        roster: &Roster,
        memory: &Memory,
    ) -> Option<([ModuleId; 2], BlockError)> {
        let (mut writers, contested) = (BTreeMap::new(), self.contested_tables(roster, memory));
        for (Seat { module, phase }, reply) in self.replies().filter(|_| !contested.is_empty()) {
            let (Some(binding), Reply::Answered(answer)) = (roster[module].binding(), reply) else {
                continue;
            };
            for change in &answer.changes {
                let (block, key) = (binding.block(change.block), change.key);
                if contested.contains(&block)
                    && let phase = &binding.phase(phase)?.phase
                    && let Some(other) = writers.insert((block, key, phase), module)
                    && other != module
                {
                    let (first, second) = (roster[other].name().into(), binding.name().into());
                    let named = change.payload.as_ref().or(memory.row((block, key)));
                    let name = named.filter(|_| memory.is_keyed_by_text(block));
                    let key = name.map_or(key.to_string(), |row| format!("{:?}", row.name()));
                    let (block, phase) = (memory.name(block).into(), phase.clone());
                    let clash = BlockError::RowClash { first, second, key, block, phase };
                    return Some(([module, other], clash));
                }
            }
        }
        None
    }

    /// The tables that more than one of those who have answered may write.
    fn contested_tables(&self, roster: &Roster, memory: &Memory) -> BTreeSet<BlockId> {
        let (mut writers, mut contested) = (BTreeMap::new(), BTreeSet::new());
        for (Seat { module, phase }, _) in self.replies().filter(|_| self.replies.len() > 1) {
            let Some(binding) = roster[module].binding() else { continue };
            for &slot in binding.phase(phase).into_iter().flat_map(|join| &join.writes) {
                let block = binding.block(slot);
                if memory.kind(block) == BlockKind::Table
                    && *writers.entry(block).or_insert(module) != module
                {
                    contested.insert(block);
                }
            }
        }
        contested
    }

    /// The answers in the order in which they commit, once all replies are in.
    pub fn take_answer(&mut self) -> Option<(ModuleId, Achieved)> {
        loop {
            if let (seat, Reply::Answered(answer)) = self.replies.pop_front()? {
                return Some((seat.module, answer));
            }
        }
    }

    /// Goes on to the next phase. After the last, returns the sequence that is over.
    pub fn finish_phase(&mut self) -> Option<Arc<Sequence>> {
        (self.position, self.began) = (self.position + 1, None);
        self.sequence.take_if(|sequence| self.position == sequence.phases.len())
    }
}
