//! What is to happen: the plan, its timers and events, the writes that are on their way, the
//! requests that wait, and how far the run has got.

mod course;
mod instant;
mod sleepers;
mod timetable;
mod transit;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use fuss_proto::NEVER;
use fuss_proto::kernel::{Timer, status};
use fuss_proto::recording::{Schedule, schedule};

pub use self::course::Course;
use self::instant::Instant;
pub use self::instant::{MOST_ROUNDS, Waking};
use self::sleepers::Sleepers;
use self::timetable::{Cause, Timetable, Turn};
pub use self::transit::Transit;
use crate::error::{Breach, VirtualTime};
use crate::memory::{Memory, Write};
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::plan::{Plan, Rank, Seat, Sequence};
use crate::settings::Limits;

#[derive(Default)]
pub struct Agenda {
    plan: Plan,
    /// A module has come or gone since the plan was made.
    is_stale: bool,
    timetable: Timetable,
    sleepers: Sleepers,
    transit: Transit,
    instant: Instant,
    /// The coming steps in which a loop has done its part already, by sequence and loop.
    served: BTreeMap<(usize, usize), Turn>,
    /// By the coupling's name, from its first step on.
    courses: BTreeMap<String, Course>,
    steps_done: u64,
}

/// One that has begun.
pub struct Step {
    pub sequence: Arc<Sequence>,
    /// If its root is an event phase, the members that are due, in the order of their names.
    pub due: Vec<Seat>,
    /// The loops that have done their part in it already.
    pub served: Vec<usize>,
}

impl Agenda {
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// `newcomers` inherit nothing from an earlier module of their name.
    pub fn follow(&mut self, plan: Plan, newcomers: &[ModuleId], memory: &mut Memory) {
        for channel in self.plan.request_channels().chain(plan.request_channels()) {
            let is_served = plan.request_channels().any(|served| served == channel);
            memory.channel(channel).into_iter().for_each(|channel| channel.set_gated(is_served));
        }
        let sleepers = self.sleepers.save(|module| !newcomers.contains(&module));
        let served = self.save_served();
        (self.plan, self.is_stale) = (plan, false);
        self.fill_timetable(&sleepers, &served, memory);
    }

    fn fill_timetable(
        &mut self,
        sleepers: &[schedule::Sleeper],
        served: &[schedule::Served],
        memory: &Memory,
    ) {
        self.timetable.follow(&self.plan);
        (0..self.plan.couplings.len()).for_each(|index| self.follow_course(index));
        self.sleepers = Sleepers::new(&self.plan, memory, sleepers, &mut self.timetable);
        self.served.clear();
        for schedule::Served { root, r#loop, due } in served {
            let index = self.plan.loops.iter().position(|known| known.name == *r#loop);
            let sequence = self.plan.sequence(root).filter(|sequence| sequence.is_step());
            if let Some((sequence, index)) = sequence.zip(index) {
                self.note_served(
                    self.timetable.restored(due.unwrap_or_default(), sequence.rank),
                    index,
                );
            }
        }
    }

    /// Has the coupling's timers fire when its step ends, if they have been called for that.
    fn follow_course(&mut self, index: usize) {
        let coupling = &self.plan.couplings[index];
        let Some(course) =
            self.courses.get(&coupling.name).filter(|_| coupling.spec.tolerance.is_some())
        else {
            return;
        };
        for sequence in coupling.sequences.iter().map(|&it| &self.plan.sequences[it]) {
            let priority = sequence.trigger.priority();
            self.timetable.reset(
                sequence,
                &Timer { interval_ns: course.interval_ns, offset_ns: course.time_ns, priority },
            );
        }
    }

    /// A step of this sequence has begun.
    fn steer(&mut self, sequence: usize, memory: &Memory) {
        for index in 0..self.plan.couplings.len() {
            let (coupling, now_ns) = (&self.plan.couplings[index], self.now_ns());
            if coupling.sequences.contains(&sequence)
                && self.courses.get(&coupling.name).is_none_or(|it| it.time_ns != now_ns)
            {
                let course =
                    Course::next(self.courses.remove(&coupling.name), coupling, now_ns, memory);
                self.courses.insert(coupling.name.clone(), course);
                self.follow_course(index);
            }
        }
    }

    /// That of the coupling in which the seat steps.
    pub fn course_of(&self, seat: Seat) -> Option<&Course> {
        self.courses.get(&self.plan.couplings[*self.plan.coupling_of.get(&seat)?].name)
    }

    /// How long it is until the sequence fires again, if it is a timer's, or else zero.
    pub fn interval_ns(&self, sequence: &Sequence) -> u64 {
        let Place::Timer(timer) = sequence.trigger else { return 0 };
        let coupling =
            self.plan.couplings.iter().find(|it| it.sequences.contains(&sequence.rank.sequence));
        coupling
            .and_then(|it| self.courses.get(&it.name))
            .map_or(timer.interval_ns, |it| it.interval_ns)
    }

    pub fn couplings(&self) -> Vec<status::Coupling> {
        let status = |(name, course): (&String, &Course)| status::Coupling {
            name: name.clone(),
            interval_ns: course.interval_ns,
        };
        self.courses.iter().map(status).collect()
    }

    pub fn steps_done(&self) -> u64 {
        self.steps_done
    }

    /// Virtual time.
    pub fn now_ns(&self) -> u64 {
        self.timetable.now_ns()
    }

    /// That of the next step or arrival.
    pub fn next_time_ns(&self) -> Option<u64> {
        self.next_arrival_ns().or(self.timetable.next().map(|turn| turn.time_ns))
    }

    pub fn next_sequence(&self) -> Option<&Sequence> {
        Some(&self.plan.sequences[self.timetable.next()?.rank.sequence])
    }

    /// The time at which delayed writes arrive, if that comes before any step.
    pub fn next_arrival_ns(&self) -> Option<u64> {
        let time_ns = self.transit.next_time_ns()?.max(self.now_ns());
        self.timetable.next().is_none_or(|turn| time_ns <= turn.time_ns).then_some(time_ns)
    }

    /// Moves time to [`Self::next_arrival_ns`].
    pub fn begin_arrival(&mut self, time_ns: u64) {
        self.leave_instant_for(time_ns);
        self.timetable.move_to(time_ns);
    }

    fn leave_instant_for(&mut self, time_ns: u64) {
        if time_ns != self.now_ns() {
            self.instant = Instant::default();
        }
    }

    pub fn transit(&mut self) -> &mut Transit {
        &mut self.transit
    }

    pub fn in_transit(&self) -> usize {
        self.transit.len()
    }

    /// Moves time to the next step. The error is the circle that would keep it at one instant.
    pub fn begin_step(&mut self, memory: &Memory) -> Result<Option<Step>, Vec<Waking>> {
        let Some(turn) = self.timetable.next() else { return Ok(None) };
        self.leave_instant_for(turn.time_ns);
        self.instant.circle(turn.round).map_or(Ok(()), Err)?;
        let (index, mut due) = (turn.rank.sequence, Vec::new());
        let sequence = Arc::clone(&self.plan.sequences[index]);
        self.timetable.begin(turn, &sequence.root);
        while let Some(cause) = self.timetable.take_cause(turn) {
            due.extend(self.sleepers.take_turn(cause));
        }
        self.sleepers.put_in_order(&mut due);
        self.steer(index, memory);
        let served = self.served.extract_if((index, 0)..(index + 1, 0), |_, _| true);
        Ok(Some(Step { sequence, due, served: served.map(|((_, it), _)| it).collect() }))
    }

    pub fn complete_step(&mut self) {
        self.steps_done = self.steps_done.saturating_add(1);
    }

    /// `None` for a member that is called whether it is roused or not.
    pub fn is_roused(&self, seat: Seat) -> Option<bool> {
        self.sleepers.is_roused(seat, self.now_ns())
    }

    /// Wakes those who wait for this. Call it before the write is made.
    pub fn note_write(&mut self, write: &Write, writer: Option<ModuleId>, memory: &Memory) {
        if self.sleepers.is_watched(write.block) && memory.would_change(write) {
            let (round, through) = (self.timetable.round(), Some(write.block));
            let note = |Seat { module: woken, .. }| {
                writer.inspect(|&by| self.instant.note(round, Waking { by, through, woken }));
            };
            let (row, is_message) = (memory.row_of(write), memory.is_channel(write.block));
            self.sleepers.note_news(row, is_message, &mut self.timetable, note);
        }
    }

    pub fn note_upload(&mut self) {
        self.instant = Instant::default();
        self.instant.input_round = self.timetable.round();
    }

    /// The member has had its turn, and its answer is about to commit.
    pub fn note_call(&mut self, seat: Seat) {
        self.sleepers.note_call(seat, &mut self.timetable);
    }

    /// The member has seen all that has changed.
    pub fn calm(&mut self, seat: Seat, has_messages: bool) {
        self.sleepers.calm(seat, has_messages, &mut self.timetable);
    }

    pub fn set_alarm(&mut self, asker: Seat, time_ns: u64) -> Result<(), Breach> {
        let now_ns = self.now_ns();
        if time_ns < now_ns {
            return Err(Breach::WakesInThePast {
                asked: VirtualTime(time_ns),
                now: VirtualTime(now_ns),
            });
        }
        self.sleepers.set_alarm(
            asker,
            Some(time_ns).filter(|&it| it != NEVER),
            &mut self.timetable,
        )?;
        if time_ns == now_ns {
            let waking = Waking { by: asker.module, through: None, woken: asker.module };
            self.instant.note(self.timetable.round(), waking);
        }
        Ok(())
    }

    /// The earliest time at which the module is due in an event phase.
    pub fn due_ns(&self, module: ModuleId) -> Option<u64> {
        self.sleepers.due_ns(module)
    }

    /// Whether a sequence has a step coming at the present time, in which the loop has yet to do its part.
    pub fn is_coming(&self, rank: Rank, loop_index: usize) -> bool {
        !self.served.contains_key(&(rank.sequence, loop_index))
            && self.timetable.pending(rank).is_some()
    }

    /// The turn that a sequence has at the present time, or would have if it were woken.
    pub fn turn_of(&self, rank: Rank) -> Turn {
        self.timetable.pending(rank).unwrap_or_else(|| self.timetable.turn_at(self.now_ns(), rank))
    }

    /// A loop does its part in that step ahead of it.
    pub fn note_served(&mut self, turn: Turn, loop_index: usize) {
        self.served.insert((turn.rank.sequence, loop_index), turn);
        self.timetable.add(turn, Cause::Served);
    }

    fn save_served(&self) -> Vec<schedule::Served> {
        let served = self.served.iter().map(|(&(sequence, index), turn)| schedule::Served {
            root: self.plan.sequences[sequence].root.clone(),
            r#loop: self.plan.loops[index].name.clone(),
            due: Some(turn.saved()),
        });
        served.collect()
    }

    pub fn has_requests(&self, memory: &mut Memory) -> bool {
        let mut channels = self.plan.request_channels();
        channels.any(|channel| memory.channel(channel).is_some_and(|it| it.has_request()))
    }

    /// Lets a request that waits through to its readers, and returns the sequence that serves it.
    pub fn admit_request(&self, memory: &mut Memory) -> Option<Arc<Sequence>> {
        let served = self.plan.requests.iter().find(|&&(channel, _)| {
            memory.channel(channel).is_some_and(|channel| channel.admit_request())
        });
        served.map(|(_, sequence)| Arc::clone(sequence))
    }

    /// The run's outcome, if nothing will ever fire again.
    pub fn exhausted(&self) -> Option<&'static str> {
        (self.next_time_ns().is_none() && !self.plan.awaits_input).then(|| {
            match self.plan.sequences.iter().any(|sequence| sequence.is_event()) {
                true => "no event is left",
                false => "no timer is left to fire",
            }
        })
    }

    /// The run's outcome, if it has reached one of these.
    pub fn reached(&self, Limits { steps, until }: Limits) -> Option<&'static str> {
        let next = || self.next_time_ns().map(Duration::from_nanos);
        let is_result = || self.plan.has_late_results && self.next_arrival_ns().is_some();
        if steps.is_some_and(|limit| self.steps_done >= limit) {
            Some("reached the step limit")
        } else if until.is_some_and(|limit| {
            next().is_some_and(|next| next > limit || next == limit && !is_result())
        }) {
            Some("reached the time limit")
        } else {
            None
        }
    }

    /// With no history, and none of the writes in transit.
    pub fn save(&self, memory: &Memory) -> Schedule {
        let (last, arrival_ns) = self.timetable.save();
        Schedule {
            steps: self.steps_done,
            last,
            arrival_ns,
            sleepers: self.sleepers.save(|_| true),
            served: self.save_served(),
            input_round: self.instant.input_round,
            history: String::new(),
            courses: self.courses.iter().map(|(name, course)| course.save(name, memory)).collect(),
        }
    }

    pub fn restore(&mut self, saved: Schedule, memory: &Memory) {
        (self.steps_done, self.instant.input_round) = (saved.steps, saved.input_round);
        self.courses = saved
            .courses
            .iter()
            .map(|it| (it.coupling.clone(), Course::restore(it, memory)))
            .collect();
        self.timetable.restore(saved.last, saved.arrival_ns);
        self.fill_timetable(&saved.sleepers, &saved.served, memory);
    }
}
