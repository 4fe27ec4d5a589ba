//! Solving a loop before the phase in which its first module is due, and committing it with that phase.

use std::collections::BTreeSet;

use fuss_proto::SAVE;

use super::Kernel;
use crate::error::{Result, VirtualTime};
use crate::loops::{self, Progress, Solve};
use crate::order::Place;
use crate::plan::Seat;

impl Kernel {
    /// Starts to solve a loop, if the phase that is about to begin calls for one.
    pub(super) fn start_a_loop(&mut self) {
        let (plan, roster) = (self.agenda.plan(), &self.roster);
        let Some((sequence, phase)) = self.firing.sequence().zip(self.firing.phase()) else {
            return;
        };
        let is_awake = |seat| !self.sleeps(seat);
        let is_event = matches!(phase.place, Place::Event(_));
        let due = |seat| {
            let &index = plan.loop_of.get(&seat)?;
            (!self.loops.is_done(index, is_event) && is_awake(seat)).then_some(index)
        };
        let Some(index) = self.firing.members().find_map(due) else { return };
        let cast = loops::cast(&self.agenda, index, sequence.rank, |part| is_awake(part.seat));

        let ahead = cast.iter().map(|part| part.rank).filter(|&rank| rank != sequence.rank);
        let ahead = BTreeSet::from_iter(ahead.map(|rank| self.agenda.turn_of(rank)));
        let savers = cast.iter().filter_map(|part| {
            let binding = roster[part.seat.module].binding();
            let binding = binding.filter(|it| !it.declaration().handles_rounds)?;
            Some(Seat { phase: binding.phase_named(SAVE)?, ..part.seat })
        });
        let savers = Vec::from_iter(BTreeSet::from_iter(savers));
        let with_mail = cast.into_iter().map(|part| {
            let binding = roster[part.seat.module].binding();
            (
                part,
                binding
                    .map(|it| it.take_messages(part.seat.phase, &mut self.memory))
                    .unwrap_or_default(),
            )
        });
        self.loops.start(Solve::new(index, with_mail.collect(), savers));
        ahead.into_iter().for_each(|turn| self.agenda.note_served(turn, index));
    }

    /// All whom the loop has called have answered.
    pub(super) fn finish_batch(&mut self) -> Result {
        let Some(solve) = self.loops.solving_mut() else { return Ok(()) };
        while let Some((module, answer)) = self.firing.take_answer() {
            let binding = self.roster[module].binding();
            binding.inspect(|binding| solve.take_answer(answer, binding, &mut self.memory));
        }
        self.firing.finish_batch();
        let (plan, time) =
            (&self.agenda.plan().loops[solve.index], VirtualTime(self.agenda.now_ns()));
        let progress = solve.advance(plan, time, &self.memory);
        self.note_round();
        let Some(solve) = self.loops.solving() else { return Ok(()) };
        match progress? {
            Progress::NextStage => {}
            Progress::NextRound => {
                for (module, state) in Vec::from_iter(solve.states()) {
                    let (member, context) = self.member(module);
                    member.put_back(state, context);
                }
            }
            Progress::Settled => {
                let (name, rounds) = (&self.agenda.plan().loops[solve.index].name, solve.round);
                tracing::debug!(
                    rounds,
                    "loop `{name}` has settled at time {time}, in round {rounds}"
                );
                self.loops.settle();
            }
        }
        Ok(())
    }

    /// The settled answers come first among the phase's. What they write is no news to their own loop.
    pub(super) fn commit_loops(&mut self) -> Result {
        for solve in self.loops.take_settled() {
            for _ in solve.seats() {
                let Some((module, answer)) = self.firing.take_answer() else { break };
                self.commit(module, answer, false)?;
            }
            let mut readers = BTreeSet::new();
            for Seat { module, phase } in solve.seats() {
                let Some(binding) = self.roster[module].binding() else { continue };
                for slot in binding.reads(phase).filter(|&slot| readers.insert((module, slot))) {
                    if let Some(channel) = self.memory.channel(binding.block(slot)) {
                        channel.skip(
                            binding.reader(slot),
                            solve.messages_read(binding.block(slot), module),
                        );
                    }
                }
            }
            for seat in solve.seats() {
                let binding = self.roster[seat.module].binding();
                self.agenda.calm(
                    seat,
                    binding.is_some_and(|it| it.has_messages(seat.phase, &self.memory)),
                );
            }
        }
        Ok(())
    }
}
