//! Repeating a loop's modules until what they exchange has settled. Only then does anything commit.

mod anderson;
mod cast;
mod draft;
mod guesses;
mod solve;

use std::collections::BTreeMap;
use std::mem;

use fuss_proto::kernel::status;

pub use self::cast::cast;
pub use self::solve::{Progress, Solve};
use crate::plan::Plan;

#[derive(Default)]
pub struct Loops {
    solving: Option<Solve>,
    /// Those whose answers commit with the running phase.
    settled: Vec<Solve>,
    /// By the loop's index, as in all that follow.
    counts: BTreeMap<usize, status::Loop>,
    /// Those that were solved in the step under way.
    solved: Vec<usize>,
    /// Those that did their part in it ahead, in an earlier step of this instant.
    served: Vec<usize>,
}

impl Loops {
    pub fn begin_step(&mut self, served: Vec<usize>) {
        self.solved.clear();
        self.served = served;
    }

    /// Whether the loop is done with a phase of the step under way. A member that is due in an event
    /// phase has had news since an earlier step.
    pub fn is_done(&self, index: usize, is_event: bool) -> bool {
        self.solved.contains(&index) || !is_event && self.served.contains(&index)
    }

    pub fn start(&mut self, solve: Solve) {
        self.solved.push(solve.index);
        self.solving = Some(solve);
    }

    pub fn solving(&self) -> Option<&Solve> {
        self.solving.as_ref()
    }

    pub fn solving_mut(&mut self) -> Option<&mut Solve> {
        self.solving.as_mut()
    }

    /// The loop that is being solved, and its round, counted from one.
    pub fn round<'a>(&self, plan: &'a Plan) -> Option<(&'a str, u32)> {
        self.solving().map(|solve| (&*plan.loops[solve.index].name, solve.round.saturating_add(1)))
    }

    pub fn settle(&mut self) {
        let Some(solve) = self.solving.take() else { return };
        let counts = self.counts.entry(solve.index).or_default();
        counts.settled += 1;
        counts.rounds += u64::from(solve.round);
        counts.most_rounds = counts.most_rounds.max(solve.round);
        self.settled.push(solve);
    }

    pub fn settled(&mut self) -> &mut [Solve] {
        &mut self.settled
    }

    pub fn take_settled(&mut self) -> Vec<Solve> {
        mem::take(&mut self.settled)
    }

    pub fn status(&self, plan: &Plan) -> Vec<status::Loop> {
        let status =
            plan.loops.iter().enumerate().filter(|(_, it)| !it.is_initial).map(|(index, it)| {
                status::Loop {
                    name: it.name.clone(),
                    round: self
                        .solving()
                        .filter(|solve| solve.index == index)
                        .map(|solve| solve.round),
                    ..self.counts.get(&index).cloned().unwrap_or_default()
                }
            });
        status.collect()
    }
}
