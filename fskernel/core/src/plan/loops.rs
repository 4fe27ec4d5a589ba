//! A scenario's loops, with the phases in which their modules take part and the blocks that they exchange.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fuss_proto::FMU_INITIALISE;

use super::{Rank, Seat, Sequence};
use crate::error::PlanError;
use crate::memory::{BlockId, Memory, Rows};
use crate::order::Place;
use crate::scenario::{LoopSpec, Scenario};

pub struct Loop {
    pub name: String,
    pub spec: LoopSpec,
    /// It is none of the scenario's, but that in which FMUs agree on their first values.
    pub is_initial: bool,
    /// By sequence, then by phase, then by name.
    pub parts: Vec<Part>,
    /// Those that one of its modules writes and another reads, with no delay.
    pub exchanged: BTreeSet<BlockId>,
}

/// One of a loop's modules, in a phase of a step. Observing is no part, since it wants the result.
pub struct Part {
    pub seat: Seat,
    /// The module's.
    pub name: String,
    pub rank: Rank,
    /// The index of its phase in the sequence.
    pub position: usize,
    pub is_event: bool,
    pub reads: BTreeSet<Rows>,
    /// Only those that its readers see at once.
    pub writes: BTreeSet<BlockId>,
}

impl Part {
    pub fn blocks_read(&self) -> impl Iterator<Item = BlockId> {
        self.reads.iter().map(|&(block, _)| block)
    }
}

impl Loop {
    pub(super) fn all_of(
        scenario: &Scenario,
        sequences: &[Arc<Sequence>],
        is_held_back: impl Fn(BlockId) -> bool,
        memory: &Memory,
    ) -> Result<Vec<Self>, PlanError> {
        let (mut loops, mut indexes) = (Vec::new(), BTreeMap::new());
        for (name, spec) in &scenario.loops {
            indexes.extend(spec.modules.iter().map(|module| (module, loops.len())));
            let (name, spec) = (name.clone(), spec.clone());
            loops.push(Self::new(name, spec, false));
        }
        let fmus = Vec::from_iter(
            scenario
                .modules
                .iter()
                .filter(|(_, it)| it.fmu.is_some())
                .map(|(name, _)| name.clone()),
        );
        if !fmus.is_empty() {
            loops.push(Self::new(FMU_INITIALISE.into(), LoopSpec::initial(fmus), true));
        }
        let initial = loops.iter().position(|it| it.is_initial);
        for sequence in sequences.iter().filter(|sequence| sequence.is_step()) {
            for (position, phase) in sequence.phases.iter().enumerate() {
                for member in &phase.members {
                    let index = indexes.get(&member.name).filter(|_| !member.is_observer);
                    let index = match sequence.initialises_fmus() {
                        true => initial.filter(|_| phase.name == sequence.root),
                        false => index.copied(),
                    };
                    let Some(index) = index else { continue };
                    loops[index].parts.push(Part {
                        seat: member.seat,
                        name: member.name.clone(),
                        rank: sequence.rank,
                        position,
                        is_event: matches!(phase.place, Place::Event(_)),
                        reads: member.reads.clone(),
                        writes: member
                            .writes
                            .iter()
                            .copied()
                            .filter(|&it| !is_held_back(it))
                            .collect(),
                    });
                }
            }
        }
        loops.iter_mut().for_each(Self::find_exchanged);
        check_channels(&loops, memory).map(|()| loops)
    }

    fn new(name: String, spec: LoopSpec, is_initial: bool) -> Self {
        Self { name, spec, is_initial, parts: Vec::new(), exchanged: BTreeSet::new() }
    }

    fn find_exchanged(&mut self) {
        let mut writers = BTreeMap::<_, BTreeSet<_>>::new();
        for part in &self.parts {
            part.writes
                .iter()
                .for_each(|&it| _ = writers.entry(it).or_default().insert(part.seat.module));
        }
        for part in &self.parts {
            let has_another_writer = |block: &_| {
                writers.get(block).into_iter().flatten().any(|&it| it != part.seat.module)
            };
            self.exchanged.extend(part.blocks_read().filter(has_another_writer));
        }
    }

    fn writes(&self, block: BlockId) -> bool {
        self.parts.iter().any(|part| part.writes.contains(&block))
    }
}

/// A reader has one place in a channel. It could not pass over what it has read in its own loop, and
/// yet get what another loop sent in the same phase.
fn check_channels(loops: &[Loop], memory: &Memory) -> Result<(), PlanError> {
    for reader in loops {
        let reads = reader.parts.iter().flat_map(Part::blocks_read);
        for channel in reads.filter(|&block| memory.is_channel(block) && reader.writes(block)) {
            if let Some(other) =
                loops.iter().find(|it| it.name != reader.name && it.writes(channel))
            {
                let (reader, other) = (reader.name.clone(), other.name.clone());
                return Err(PlanError::ChannelOfTwoLoops {
                    channel: memory.name(channel).into(),
                    reader,
                    other,
                });
            }
        }
    }
    Ok(())
}
