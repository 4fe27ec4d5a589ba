//! Virtual time, and which step comes next in it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fuss_proto::kernel::Timer;
use fuss_proto::recording::schedule::{self, Due};

use crate::order::Place;
use crate::plan::{Plan, Rank, Sequence};

/// Ordered as steps happen: by time, then round within that time, then priority and name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub time_ns: u64,
    pub round: u64,
    pub rank: Rank,
}

/// Why a sequence has a turn. Sleepers go by their index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// A loop has called a member ahead, and the phase's adjuncts are yet to follow.
    Served,
    Timer {
        interval_ns: u64,
    },
    Alarm(usize),
    News(usize),
}

#[derive(Default)]
pub struct Timetable {
    upcoming: BTreeSet<(Turn, Cause)>,
    now_ns: u64,
    /// By name, since it outlasts the plan.
    last: Option<schedule::Turn>,
}

impl Turn {
    pub fn saved(self) -> Due {
        Due { time_ns: self.time_ns, round: self.round }
    }
}

impl Timetable {
    /// Starts anew with a plan's timers, each from its first turn that has not been passed.
    pub fn follow(&mut self, plan: &Plan) {
        self.upcoming.clear();
        for sequence in &plan.sequences {
            if let Place::Timer(timer) = &sequence.trigger {
                self.start(sequence, timer);
            }
        }
    }

    /// Gives the sequence another timer.
    pub fn reset(&mut self, sequence: &Sequence, timer: &Timer) {
        self.upcoming.retain(|(turn, cause)| {
            turn.rank != sequence.rank || !matches!(cause, Cause::Timer { .. })
        });
        self.start(sequence, timer);
    }

    fn start(&mut self, sequence: &Sequence, timer: &Timer) {
        if let Some(time_ns) = self.first_time_ns(&sequence.root, timer) {
            self.add(
                Turn { time_ns, round: 0, rank: sequence.rank },
                Cause::Timer { interval_ns: timer.interval_ns },
            );
        }
    }

    fn first_time_ns(&self, name: &str, timer: &Timer) -> Option<u64> {
        let intervals = self.now_ns.saturating_sub(timer.offset_ns).div_ceil(timer.interval_ns);
        let time_ns = intervals.checked_mul(timer.interval_ns)?.checked_add(timer.offset_ns)?;
        let is_passed = self.last_at(time_ns).is_some_and(|last| {
            (0, Reverse(timer.priority), name) <= (last.round, Reverse(last.priority), &last.timer)
        });
        if is_passed { time_ns.checked_add(timer.interval_ns) } else { Some(time_ns) }
    }

    fn last_at(&self, time_ns: u64) -> Option<&schedule::Turn> {
        self.last.as_ref().filter(|last| last.time_ns == time_ns)
    }

    /// An event phase's first turn at this time. It joins the round under way only if its priority is
    /// lower than the last step's, so that names never decide who sees what.
    pub fn turn_at(&self, time_ns: u64, rank: Rank) -> Turn {
        let round = |last: &schedule::Turn| {
            last.round.saturating_add((rank.priority <= Reverse(last.priority)).into())
        };
        Turn { time_ns, round: self.last_at(time_ns).map_or(0, round), rank }
    }

    /// The reverse of [`Turn::saved`]. A damaged file must not turn time back.
    pub fn restored(&self, Due { time_ns, round }: Due, rank: Rank) -> Turn {
        Turn { time_ns: time_ns.max(self.now_ns), round, rank }
    }

    /// The next turn that a sequence has at the present time.
    pub fn pending(&self, rank: Rank) -> Option<Turn> {
        let round = self.round();
        let turns = [round, round.saturating_add(1)].into_iter();
        turns.map(|round| Turn { time_ns: self.now_ns, round, rank }).find(|&turn| {
            self.upcoming.range((turn, Cause::Served)..).next().is_some_and(|next| next.0 == turn)
        })
    }

    pub fn add(&mut self, turn: Turn, cause: Cause) {
        self.upcoming.insert((turn, cause));
    }

    pub fn remove(&mut self, turn: Turn, cause: Cause) {
        self.upcoming.remove(&(turn, cause));
    }

    pub fn now_ns(&self) -> u64 {
        self.now_ns
    }

    /// That of the last step, if that was at the present time.
    pub fn round(&self) -> u64 {
        self.last_at(self.now_ns).map_or(0, |last| last.round)
    }

    pub fn next(&self) -> Option<Turn> {
        self.upcoming.first().map(|&(turn, _)| turn)
    }

    /// With no step. The time is not after the next turn's.
    pub fn move_to(&mut self, time_ns: u64) {
        self.now_ns = time_ns;
    }

    /// Moves time to the next turn, which is that of the phase `root`. Take its causes then.
    pub fn begin(&mut self, turn: Turn, root: &str) {
        let last = self.last.get_or_insert_default();
        (last.time_ns, last.round, last.priority) =
            (turn.time_ns, turn.round, turn.rank.priority.0);
        root.clone_into(&mut last.timer);
        self.now_ns = turn.time_ns;
    }

    pub fn take_cause(&mut self, turn: Turn) -> Option<Cause> {
        self.next().filter(|&next| next == turn)?;
        let (_, cause) = self.upcoming.pop_first()?;
        if let Cause::Timer { interval_ns } = cause
            && let Some(time_ns) = turn.time_ns.checked_add(interval_ns)
        {
            self.add(Turn { time_ns, ..turn }, cause);
        }
        Some(cause)
    }

    /// The last step, and the time if it has moved on since.
    pub fn save(&self) -> (Option<schedule::Turn>, Option<u64>) {
        let last_ns = self.last.as_ref().map_or(0, |last| last.time_ns);
        (self.last.clone(), Some(self.now_ns).filter(|&now_ns| now_ns != last_ns))
    }

    /// Then follow a plan.
    pub fn restore(&mut self, last: Option<schedule::Turn>, arrival_ns: Option<u64>) {
        self.now_ns = last.as_ref().map(|last| last.time_ns).max(arrival_ns).unwrap_or(0);
        self.last = last;
    }
}
