//! Which timer fires next, in virtual time.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fuss_proto::kernel::Timer;
use fuss_proto::recording::schedule;

use crate::order::Place;
use crate::plan::Plan;

/// Ordered as firings happen: by time, then priority, then name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    time_ns: u64,
    priority: Reverse<i32>,
    name: String,
}

#[derive(Default)]
pub struct Timetable {
    /// Each timer's next turn, with its interval and its sequence in the plan.
    upcoming: BTreeSet<(Turn, u64, usize)>,
    last: Option<Turn>,
}

impl Timetable {
    /// Takes on a plan's timers, each from its first turn that has not been passed.
    pub fn follow(&mut self, plan: &Plan) {
        let timers = plan.sequences.iter().enumerate().filter_map(|(index, sequence)| {
            let Place::Timer(timer) = &sequence.trigger else { return None };
            Some((self.first_turn(&sequence.root, timer)?, timer.interval_ns, index))
        });
        self.upcoming = timers.collect();
    }

    fn first_turn(&self, name: &str, timer: &Timer) -> Option<Turn> {
        let priority = Reverse(timer.priority);
        let mut turn = Turn { time_ns: timer.offset_ns, priority, name: name.into() };
        if let Some(last) = self.last.as_ref().filter(|&last| turn <= *last) {
            turn.time_ns = last.time_ns - (last.time_ns - turn.time_ns) % timer.interval_ns;
            if turn <= *last {
                turn.time_ns = turn.time_ns.checked_add(timer.interval_ns)?;
            }
        }
        Some(turn)
    }

    pub fn last_turn(&self) -> Option<schedule::Turn> {
        let Turn { time_ns, priority: Reverse(priority), name } = self.last.clone()?;
        Some(schedule::Turn { time_ns, priority, timer: name })
    }

    /// Goes on after this turn.
    pub fn restore(&mut self, last: Option<schedule::Turn>, plan: &Plan) {
        self.last = last.map(|schedule::Turn { time_ns, priority, timer }| Turn {
            time_ns,
            priority: Reverse(priority),
            name: timer,
        });
        self.follow(plan);
    }

    pub fn now_ns(&self) -> u64 {
        self.last.as_ref().map_or(0, |turn| turn.time_ns)
    }

    pub fn next_time_ns(&self) -> Option<u64> {
        self.upcoming.first().map(|(turn, ..)| turn.time_ns)
    }

    /// Moves time to the next turn, and returns that timer's sequence.
    pub fn fire(&mut self) -> Option<usize> {
        let (turn, interval_ns, sequence) = self.upcoming.pop_first()?;
        if let Some(time_ns) = turn.time_ns.checked_add(interval_ns) {
            self.upcoming.insert((Turn { time_ns, ..turn.clone() }, interval_ns, sequence));
        }
        self.last = Some(turn);
        Some(sequence)
    }
}
