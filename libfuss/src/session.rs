//! A module's side of the protocol, with no transport: phases in, answers out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fuss_proto::Payload;
use fuss_proto::kernel::{self as proto, AchievePhase, Achieved, Change};

use crate::replica::Content;
use crate::{Block, Cycle, Data, Declaration, Phase, Result};

pub struct Session {
    pub declaration: proto::Declaration,
    /// One for each declared block.
    pub contents: Vec<Content>,
    pub seed: u64,
    pub edition: u32,
    pub step: u64,
    pub time: Duration,
    pub is_catching_up: bool,
}

impl Session {
    pub fn new(declare: impl FnOnce(&mut Declaration)) -> Self {
        let mut me = Declaration::default();
        declare(&mut me);
        let (seed, step, time, is_catching_up) = Default::default();
        let (declaration, contents, edition) = (me.wire, me.contents, fskernel::EDITION);
        Self { declaration, contents, seed, edition, step, time, is_catching_up }
    }

    /// Which of `slots` is this block.
    pub fn find<B: Block>(&self, block: B, mut slots: impl Iterator<Item = u32>) -> Option<u32> {
        slots.find(|&slot| {
            let known = &self.declaration.blocks[slot as usize];
            known.name == block.name()
                && known.kind() == block.kind()
                && known.type_name == <B::Data as Data>::TYPE_NAME
        })
    }

    pub fn phase_named(&self, name: &str) -> Result<u32> {
        let names = || self.declaration.phases.iter().map(|join| join.phase.as_str());
        let index = names().position(|known| known == name).ok_or_else(|| {
            format!(
                "the module has not joined phase `{name}`. {}",
                fskernel::did_you_mean(name, names())
            )
        })?;
        Ok(index as u32)
    }

    pub fn apply(&mut self, change: Change) -> Result {
        let slot = change.block as usize;
        let content = self.contents.get_mut(slot).ok_or("the kernel sent an undeclared block")?;
        let applied = content.apply(change);
        Ok(applied.map_err(|e| format!("block `{}`: {e}", self.declaration.blocks[slot].name))?)
    }

    /// Runs a phase that the kernel has called.
    pub fn achieve(
        &mut self,
        mut call: AchievePhase,
        work: impl FnOnce(&mut Cycle) -> Result,
    ) -> Result<Achieved> {
        self.take_in(&mut call)?;
        let answer = self.run(call.phase, call.state.as_ref(), work)?;
        self.conclude(&answer).map(|()| answer)
    }

    /// Brings the module's copy of memory up to the start of the phase.
    pub fn take_in(&mut self, call: &mut AchievePhase) -> Result {
        (self.step, self.time) = (call.step, Duration::from_nanos(call.time_ns));
        (self.seed, self.edition, self.is_catching_up) =
            (call.seed, call.edition, call.catching_up);
        call.changes.drain(..).try_for_each(|change| self.apply(change))
    }

    /// The phase is over, and this is about to be its answer.
    pub fn conclude(&mut self, answer: &Achieved) -> Result {
        let join = self.declaration.phases.get(answer.phase as usize);
        if join.is_some_and(|join| join.phase == Phase::SAVE) && answer.state.is_none() {
            return Err(format!(
                "it joined phase `{}`, and must save its state there",
                Phase::SAVE
            )
            .into());
        }
        self.contents.iter_mut().for_each(|content| content.messages.clear());
        // The kernel does not send a module's own values back to it.
        for change in &answer.changes {
            if self.contents[change.block as usize].is_value() {
                self.apply(change.clone())?;
            }
        }
        Ok(())
    }

    pub fn run(
        &self,
        phase: u32,
        saved_state: Option<&Payload>,
        work: impl FnOnce(&mut Cycle) -> Result,
    ) -> Result<Achieved> {
        let join = self.declaration.phases.get(phase as usize).ok_or("no such phase was joined")?;
        let answer = Achieved { phase, ..Default::default() };
        let mut cycle = Cycle { session: self, join, answer, saved_state };
        let worked = without_panic(|| work(&mut cycle));
        worked
            .map_err(|error| format!("in phase `{}` of step {}: {error}", join.phase, self.step))?;
        Ok(cycle.answer)
    }
}

/// A module's panic is that module's failure, in whichever process it runs.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let literal = panic.downcast_ref::<&str>().copied();
        let text = literal.or(panic.downcast_ref::<String>().map(String::as_str));
        Err(format!("it panicked: {}", text.unwrap_or("with no message")).into())
    })
}
