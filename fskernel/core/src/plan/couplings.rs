//! A scenario's couplings, with the timers that their modules step on and the values that they exchange.

use std::collections::BTreeSet;
use std::sync::Arc;

use fuss_proto::kernel::{BlockKind, Timer};

use super::{Participant, Seat, Sequence};
use crate::binding::Binding;
use crate::error::PlanError;
use crate::memory::{BlockId, Memory};
use crate::order::Place;
use crate::scenario::{CouplingSpec, Scenario};

pub struct Coupling {
    pub name: String,
    pub spec: CouplingSpec,
    /// Indexes of its timers' sequences.
    pub sequences: Vec<usize>,
    /// What those have in common.
    pub interval_ns: u64,
    pub offset_ns: u64,
    pub seats: Vec<Seat>,
    /// The values that one of its modules writes and another reads, but for those that it holds.
    pub signals: BTreeSet<BlockId>,
}

impl Coupling {
    pub(super) fn all_of(
        scenario: &Scenario,
        sequences: &[Arc<Sequence>],
        modules: &[&Binding],
        memory: &Memory,
    ) -> Result<Vec<Self>, PlanError> {
        scenario
            .couplings
            .iter()
            .map(|(name, spec)| Self::new(name, spec, sequences, modules, memory))
            .collect()
    }

    fn new(
        name: &str,
        spec: &CouplingSpec,
        all: &[Arc<Sequence>],
        modules: &[&Binding],
        memory: &Memory,
    ) -> Result<Self, PlanError> {
        let misfit = |module: &str, fault: String| PlanError::Uncoupled {
            coupling: name.into(),
            module: module.into(),
            fault,
        };
        let (mut timer, mut sequences, mut members) =
            (None::<(Timer, &str)>, Vec::new(), Vec::<&Participant>::new());
        for sequence in all.iter().filter(|sequence| !sequence.initialises_fmus()) {
            let Place::Timer(own) = sequence.trigger else { continue };
            let (inside, outside): (Vec<_>, Vec<_>) = sequence
                .phases
                .iter()
                .flat_map(|phase| &phase.members)
                .partition(|it| spec.modules.contains(&it.name));
            let Some(first) = inside.first() else { continue };
            let (common, other) = *timer.get_or_insert((own, &first.name));
            if (own.interval_ns, own.offset_ns) != (common.interval_ns, common.offset_ns) {
                let [its, theirs] =
                    [own, common].map(|it| Place::Timer(Timer { priority: 0, ..it }));
                let fault = format!(
                    "it steps {its}, and module `{other}` {theirs}. Give them the same step."
                );
                return Err(misfit(&first.name, fault));
            }
            if let Some(stranger) =
                outside.iter().find(|it| !it.is_observer).filter(|_| spec.tolerance.is_some())
            {
                let fault = format!(
                    "it shares the timer `{}`, whose steps would vary. Name it in the coupling too.",
                    sequence.root
                );
                return Err(misfit(&stranger.name, fault));
            }
            sequences.push(sequence.rank.sequence);
            members.extend(inside);
        }
        for module in modules.iter().filter(|it| spec.modules.iter().any(|name| name == it.name()))
        {
            if members.iter().all(|member| member.name != module.name()) {
                return Err(misfit(module.name(), "it has no timer to step on".into()));
            } else if spec.tolerance.is_some() && !module.declaration().takes_any_interval {
                let fault = "it cannot take steps of varying length. Leave out the `tolerance`, or let it advance by the \
                             cycle's `interval` and declare `takes_any_interval`.";
                return Err(misfit(module.name(), fault.into()));
            }
        }
        let is_exchanged = |block: &BlockId, writer: &Participant| {
            let mut others = members.iter().filter(|it| it.seat.module != writer.seat.module);
            memory.kind(*block) == BlockKind::Value
                && !spec.hold.iter().any(|held| held == memory.name(*block))
                && others.any(|reader| reader.reads.contains(&(*block, None)))
        };
        let signals = members.iter().flat_map(|writer| {
            writer.writes.iter().copied().filter(|block| is_exchanged(block, writer))
        });
        let Timer { interval_ns, offset_ns, .. } =
            timer.map(|(timer, _)| timer).unwrap_or_default();
        let (signals, seats) =
            (signals.collect(), members.iter().map(|member| member.seat).collect());
        Ok(Self {
            name: name.into(),
            spec: spec.clone(),
            sequences,
            interval_ns,
            offset_ns,
            seats,
            signals,
        })
    }
}
