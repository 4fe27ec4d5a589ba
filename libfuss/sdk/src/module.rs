//! The two ways to write a module.

use crate::{Cycle, Declaration, Link, Result};

/// A part of a simulation, which the kernel calls in each phase that it has joined.
///
/// The type is made from the module's `parameters` in the scenario, with serde. `cycle` should be
/// a function of those and of the blocks that it reads: state that must last belongs in blocks.
pub trait Module: Send + 'static {
    /// Joins phases, and says which blocks the module reads and writes in each.
    fn declare(&self, me: &mut Declaration);

    /// Does the module's work in one phase. An error fails the run.
    fn cycle(&mut self, cycle: &mut Cycle) -> Result;
}

/// A module that faces the outside, and so needs a loop of its own to wait for both the kernel
/// and its sockets. A recording keeps its writes, and a replay does not run it.
///
/// It runs on a thread of its own, in a current-thread tokio runtime.
pub trait Edge: Send + 'static {
    /// As [`Module::declare`].
    fn declare(&self, me: &mut Declaration);

    /// Serves phases until [`Link::next_phase`] has no more. `check` also calls this, and gives it
    /// none: so open files and sockets in a phase. That is [`Phase::SETUP`](crate::Phase::SETUP) in
    /// a new run, and [`Phase::LOAD`](crate::Phase::LOAD) after a restart or a restore.
    fn run(self, link: &mut Link) -> impl Future<Output = Result>;
}
