//! What a viewer needs beside the blocks: who ran when, and how the run is put together.

use std::time::Duration;

use serde::Serialize;

use super::Kernel;
use crate::order::Place;
use crate::plan::{Member, Phase};
use crate::registry::ModuleId;

/// One module's time in one phase.
#[derive(Clone)]
pub struct Turn {
    /// The step that it led up to, counted from one.
    pub step: u64,
    pub module: String,
    pub phase: String,
    pub began: Duration,
    /// `None` for an observer, whom nobody waits for.
    pub ended: Option<Duration>,
}

pub struct Outline {
    /// Each with its phases in order.
    pub sequences: Vec<Vec<PhaseOutline>>,
    pub blocks: Vec<BlockOutline>,
}

#[derive(Serialize)]
pub struct PhaseOutline {
    name: String,
    /// In words.
    place: String,
    mother: Option<String>,
    members: Vec<String>,
    observers: Vec<String>,
}

#[derive(Serialize)]
pub struct BlockOutline {
    name: String,
    kind: String,
    holds: String,
}

impl Kernel {
    /// From now on all blocks are sampled, and turns are noted.
    pub fn start_watching(&mut self) {
        self.turns = Some(Vec::new());
        self.memory.log_all();
    }

    pub fn turns(&mut self) -> Vec<Turn> {
        self.turns.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// `phase` is the module's own index for it.
    pub(super) fn note_turn(&mut self, module: ModuleId, phase: u32, began: Option<Duration>) {
        let (Some(turns), entry) = (&mut self.turns, &self.registry[module]) else { return };
        turns.extend(entry.joined.as_ref().and_then(|joined| joined.membership(phase)).map(
            |join| Turn {
                step: self.steps_done.saturating_add(1),
                module: entry.name.clone(),
                phase: join.phase.clone(),
                began: began.unwrap_or(self.now),
                ended: began.map(|_| self.now),
            },
        ));
    }

    /// That of the timer that fires most often, or a second if there is none.
    pub fn shortest_interval(&self) -> Duration {
        let intervals = self.plan.sequences.iter().filter_map(|sequence| match sequence.trigger {
            Place::Timer(timer) => Some(Duration::from_nanos(timer.interval_ns)),
            _ => None,
        });
        intervals.min().unwrap_or(Duration::from_secs(1))
    }

    pub fn outline(&self) -> Outline {
        let sequences = self.plan.in_use().into_iter().map(|sequence| {
            sequence.phases.iter().map(|phase| self.outline_phase(phase)).collect()
        });
        let blocks = self.memory.ids().map(|block| BlockOutline {
            name: self.memory.name(block).into(),
            kind: self.memory.kind(block).as_str_name().replace("BLOCK_KIND_", "").to_lowercase(),
            holds: self.memory.type_name(block).into(),
        });
        Outline { sequences: sequences.collect(), blocks: blocks.collect() }
    }

    fn outline_phase(&self, phase: &Phase) -> PhaseOutline {
        let observes = |member: &Member| {
            let joined = self.registry[member.module].joined.as_ref();
            joined.and_then(|j| j.membership(member.membership)).is_some_and(|join| join.observer)
        };
        let names = |observers| {
            let chosen = phase.members.iter().filter(|member| observes(member) == observers);
            chosen.map(|member| member.name.clone()).collect()
        };
        PhaseOutline {
            name: phase.name.clone(),
            place: phase.place.to_string(),
            mother: phase.place.mother().map(String::from),
            members: names(false),
            observers: names(true),
        }
    }
}
