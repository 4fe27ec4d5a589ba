//! One loop at one instant: its rounds, and what each call in them sees.
//!
//! A round has a stage for each phase. A call sees shared memory as it stood before the first round,
//! then what earlier stages have written in this round, and a guess of what the others will.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use fuss_proto::Payload;
use fuss_proto::kernel::{AchievePhase, Achieved, BlockKind, Change};

use super::draft::{Draft, Entry, rows_of};
use super::guesses::{Comparison, Guesses};
use crate::binding::Binding;
use crate::error::{Result, RunError, VirtualTime};
use crate::memory::{BlockId, Memory, RowId, Rows, Write};
use crate::module_id::ModuleId;
use crate::plan::{Loop, Part, Seat};

const MOST_BLOCKS_NAMED: usize = 8;

pub struct Solve {
    /// The loop's, in the plan.
    pub index: usize,
    /// How many have been completed.
    pub round: u32,
    /// The largest change of a float that is fed back, if a round has just been completed.
    pub residual: Option<f64>,
    /// `None` while private state is being saved.
    stage: Option<usize>,
    /// The calls that save it, and what they have given.
    savers: Vec<Seat>,
    states: BTreeMap<ModuleId, Payload>,
    calls: Vec<Call>,
    by_seat: BTreeMap<Seat, usize>,
    /// The calls that read them, in order.
    readers: BTreeMap<Rows, Vec<usize>>,
    /// Who may write what.
    writers: BTreeSet<(BlockId, ModuleId)>,
    written: Draft,
    guesses: Guesses,
}

struct Call {
    seat: Seat,
    stage: usize,
    writes: BTreeSet<BlockId>,
    /// The messages that were waiting before the first round. Every round gets them.
    mail: Vec<Change>,
    answer: Achieved,
}

pub enum Progress {
    NextStage,
    /// Private state is to be put back first.
    NextRound,
    Settled,
}

impl Solve {
    /// `cast` has each part with its mail.
    pub fn new(index: usize, cast: Vec<(&Part, Vec<Change>)>, savers: Vec<Seat>) -> Self {
        let (round, states, calls, by_seat, readers, writers, written, guesses) =
            Default::default();
        let stage = savers.is_empty().then_some(0);
        let mut solve = Self {
            index,
            round,
            residual: None,
            stage,
            savers,
            states,
            calls,
            by_seat,
            readers,
            writers,
            written,
            guesses,
        };
        let mut phases = Vec::new();
        for (call, (part, mail)) in cast.into_iter().enumerate() {
            if phases.last() != Some(&(part.rank, part.position)) {
                phases.push((part.rank, part.position));
            }
            solve.by_seat.insert(part.seat, call);
            part.reads.iter().for_each(|&rows| solve.readers.entry(rows).or_default().push(call));
            solve.writers.extend(part.writes.iter().map(|&block| (block, part.seat.module)));
            let (seat, stage, writes) = (part.seat, phases.len() - 1, part.writes.clone());
            solve.calls.push(Call { seat, stage, writes, mail, answer: Achieved::default() });
        }
        solve
    }

    /// Those who are to be called now, side by side.
    pub fn batch(&self) -> Vec<Seat> {
        let Some(stage) = self.stage else { return self.savers.clone() };
        let later = &self.calls[self.calls.partition_point(|call| call.stage < stage)..];
        later.iter().take_while(|call| call.stage == stage).map(|call| call.seat).collect()
    }

    pub fn states(&self) -> impl Iterator<Item = (ModuleId, Payload)> {
        self.states.iter().map(|(&module, state)| (module, state.clone()))
    }

    /// Adds what the loop has made to what a call brings from shared memory.
    pub fn amend(&self, call: &mut AchievePhase, binding: &Binding, memory: &mut Memory) {
        let seat = Seat { module: binding.module(), phase: call.phase };
        let Some(&index) = self.by_seat.get(&seat) else { return };
        let (mut rows, mut messages) = (BTreeMap::new(), self.calls[index].mail.clone());
        for slot in BTreeSet::from_iter(binding.reads(call.phase)) {
            let block = binding.block(slot);
            if memory.is_channel(block) {
                let change = |payload| Change { block: slot, payload, ..Change::default() };
                messages.extend(self.messages_for(index, block).into_iter().map(change));
                continue;
            }
            for wanted in binding.rows_read(slot) {
                let guessed = self.guessed_for(index, wanted);
                for (key, entry) in guessed.chain(rows_of(&self.written, wanted)) {
                    rows.insert((slot, key), entry.payload.clone());
                    // Its next call, in the loop or after it, brings the row again.
                    memory.resend_row((block, key), binding.reader(slot));
                }
            }
        }
        call.round = self.round;
        call.changes.retain(|change| !rows.contains_key(&(change.block, change.key)));
        let change = |((block, key), payload)| Change { block, key, payload, after_ns: 0 };
        let converted = call.changes.len();
        call.changes.extend(rows.into_iter().map(change).chain(messages));
        binding.convert_read(&mut call.changes[converted..], memory);
    }

    fn guessed_for(&self, call: usize, rows: Rows) -> impl Iterator<Item = (u64, &Entry)> {
        let Call { seat, stage, .. } = self.calls[call];
        let is_for_it =
            move |entry: &Entry| stage <= entry.stage && !entry.writers.contains(&seat.module);
        rows_of(self.guesses.rows(), rows).filter(move |(_, entry)| is_for_it(entry))
    }

    /// A module gets each of a round's messages once. One that sends on the channel itself gets only
    /// those that came before it, and the rest after the loop.
    fn messages_for(&self, call: usize, channel: BlockId) -> Vec<Option<Payload>> {
        let module = self.calls[call].seat.module;
        let earlier =
            self.stages_reading(channel, module).filter(|&it| it < self.calls[call].stage).last();
        let sent = rows_of(&self.written, (channel, None));
        let entries = match (self.writers.contains(&(channel, module)), earlier) {
            (true, _) => Vec::from_iter(sent.filter(|(_, it)| it.stage >= earlier.unwrap_or(0))),
            (false, None) => sent.chain(self.guessed_for(call, (channel, None))).collect(),
            (false, Some(_)) => Vec::new(),
        };
        entries
            .into_iter()
            .map(|(_, entry)| entry.payload.clone())
            .filter(Option::is_some)
            .collect()
    }

    fn stages_reading(&self, block: BlockId, module: ModuleId) -> impl Iterator<Item = usize> {
        self.calls_reading((block, None))
            .filter(move |it| it.seat.module == module)
            .map(|it| it.stage)
    }

    fn calls_reading(&self, rows: Rows) -> impl Iterator<Item = &Call> {
        self.readers.get(&rows).into_iter().flatten().map(|&call| &self.calls[call])
    }

    /// Whether a call has read the row before it was written, and so has had a guess of it.
    fn is_fed_back(&self, (block, key): RowId, entry: &Entry) -> bool {
        [None, Some(key)].into_iter().any(|rows| {
            let mut earlier =
                self.calls_reading((block, rows)).take_while(|it| it.stage <= entry.stage);
            earlier.any(|call| !entry.writers.contains(&call.seat.module))
        })
    }

    /// How many of the settled round's messages on a channel the module has had.
    pub fn messages_read(&self, channel: BlockId, module: ModuleId) -> u64 {
        let last = self.stages_reading(channel, module).last();
        let sends = self.writers.contains(&(channel, module));
        let is_read =
            |entry: &Entry| entry.payload.is_some() && (!sends || Some(entry.stage) < last);
        rows_of(&self.written, (channel, None)).filter(|(_, entry)| is_read(entry)).count() as u64
    }

    /// Call this for each answer to a batch, in their order, once all are in.
    pub fn take_answer(&mut self, answer: Achieved, binding: &Binding, memory: &mut Memory) {
        let module = binding.module();
        let Some(&index) = self.by_seat.get(&Seat { module, phase: answer.phase }) else {
            self.states.insert(module, *answer.state.unwrap_or_default());
            return;
        };
        let (stage, mut sent) = (self.calls[index].stage, BTreeMap::<_, u64>::new());
        for Change { block: slot, key, payload, after_ns } in answer.changes.iter().cloned() {
            let mut write = Write { block: binding.block(slot), key, payload };
            let mut row = memory.row_of(&write);
            if memory.kind(write.block) == BlockKind::Value {
                // The module has kept what it wrote.
                memory.resend(write.block, binding.reader(slot));
            }
            if after_ns > 0 || !self.calls[index].writes.contains(&write.block) {
                continue;
            }
            if memory.is_channel(write.block) {
                let count = sent.entry(write.block).or_insert((index as u64) << 32);
                (row.1, *count) = (*count, *count + 1);
                write.payload.get_or_insert_default();
            }
            let mut writers = self.written.remove(&row).map(|it| it.writers).unwrap_or_default();
            writers.insert(module);
            self.written.insert(row, Entry { payload: write.payload, stage, writers });
        }
        self.calls[index].answer = answer;
    }

    /// The batch's answers have been taken.
    pub fn advance(&mut self, plan: &Loop, time: VirtualTime, memory: &Memory) -> Result<Progress> {
        let next = self.stage.map_or(0, |stage| stage + 1);
        if self.calls.last().is_some_and(|last| next <= last.stage) {
            (self.stage, self.residual) = (Some(next), None);
            return Ok(Progress::NextStage);
        }
        (self.stage, self.round) = (Some(0), self.round + 1);
        self.guesses.complete(&mut self.written, memory);
        let fed_back = self.written.iter().filter(|&(&row, entry)| self.is_fed_back(row, entry));
        let comparison = self.guesses.compare(fed_back, plan.spec.tolerance, memory)?;
        self.residual = Some(comparison.changes.values().map(|it| it.largest).fold(0.0, f64::max));
        let is_asked_for = self.calls.iter().any(|call| call.answer.another_round);
        let (name, round) = (|| plan.name.clone(), self.round);
        // In the first round an FMU has its own start values, and not the zeros that were guessed.
        let is_early = plan.is_initial && round == 1 && !plan.exchanged.is_empty();
        if comparison.changes.values().any(|change| change.is_not_finite) && !plan.is_initial {
            let changes = self.exchanged(plan, memory)?.changes;
            let blocks = changes.iter().filter(|(_, it)| it.is_not_finite).take(MOST_BLOCKS_NAMED);
            let blocks = blocks.map(|(&block, _)| format!("block `{}`", memory.name(block)));
            let blocks = Vec::from_iter(blocks).join(" and ");
            return Err(RunError::NotFinite { name: name(), time, round, blocks }.into());
        } else if comparison.is_settled() && !is_asked_for && !is_early {
            return Ok(Progress::Settled);
        } else if round >= plan.spec.limit.get() {
            let (changes, tolerance) = (self.last_changes(plan, memory)?, plan.spec.tolerance);
            if plan.is_initial {
                return Err(RunError::NoFirstValues { rounds: round, changes }.into());
            }
            return Err(RunError::Unsettled {
                name: name(),
                time,
                rounds: round,
                changes,
                tolerance,
            }
            .into());
        }
        self.guesses.follow(mem::take(&mut self.written));
        // Without a circle, plain rounds give an FMU only values that another has written.
        if plan.spec.accelerate
            && !(plan.is_initial && round as usize <= plan.spec.modules.len() + 4)
        {
            self.guesses.accelerate(comparison, is_asked_for, memory)?;
        }
        Ok(Progress::NextRound)
    }

    /// All that the modules pass each other, whether it is fed back or not.
    fn exchanged(&self, plan: &Loop, memory: &Memory) -> Result<Comparison> {
        let rows = self.written.iter().filter(|((block, _), _)| plan.exchanged.contains(block));
        Ok(self.guesses.compare(rows, plan.spec.tolerance, memory)?)
    }

    /// In words, the largest first.
    fn last_changes(&self, plan: &Loop, memory: &Memory) -> Result<String> {
        let mut changes = Vec::from_iter(self.exchanged(plan, memory)?.changes);
        changes.retain(|(_, change)| change.is_otherwise || change.largest > 0.0);
        changes.sort_by(|(_, a), (_, b)| {
            b.is_otherwise.cmp(&a.is_otherwise).then(b.largest.total_cmp(&a.largest))
        });
        let blocks = changes.iter().take(MOST_BLOCKS_NAMED).map(|&(block, change)| {
            match change.is_otherwise {
                true => format!("block `{}` changed in more than its floats", memory.name(block)),
                false => {
                    format!("block `{}` changed by {:.2e}", memory.name(block), change.largest)
                }
            }
        });
        let askers =
            self.calls.iter().filter(|call| call.answer.another_round).take(MOST_BLOCKS_NAMED);
        let askers = askers.flat_map(|call| plan.parts.iter().find(|part| part.seat == call.seat));
        let askers = askers.map(|part| format!("module `{}` asked for another", part.name));
        Ok(Vec::from_iter(askers.chain(blocks)).join(", "))
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> {
        self.calls.iter().map(|call| call.seat)
    }

    /// Those of the settled round, in the order in which they commit.
    pub fn take_answers(&mut self) -> impl Iterator<Item = (Seat, Achieved)> {
        self.calls.iter_mut().map(|call| (call.seat, mem::take(&mut call.answer)))
    }
}
