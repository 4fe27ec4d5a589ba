//! The checked plan of a run: which phases there are, in which order, and with which members.

mod couplings;
mod loops;
mod text;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use fuss_proto::kernel::{BlockKind, join_phase};
use fuss_text::did_you_mean;

pub use self::couplings::Coupling;
pub use self::loops::{Loop, Part};
use crate::binding::Binding;
use crate::error::PlanError;
use crate::memory::{BlockId, Memory, Rows};
use crate::module_id::ModuleId;
use crate::order::{self, BUILT_IN, Place};
use crate::scenario::{Delay, Scenario};

#[derive(Default)]
pub struct Plan {
    /// In the order of their roots' names.
    pub sequences: Vec<Arc<Sequence>>,
    /// Those of them that serve requests, each with its channel.
    pub requests: Vec<(BlockId, Arc<Sequence>)>,
    pub delays: BTreeMap<BlockId, Delay>,
    /// In the order of their names.
    pub loops: Vec<Loop>,
    /// The index of the loop that each seat is a part of.
    pub loop_of: BTreeMap<Seat, usize>,
    pub couplings: Vec<Coupling>,
    /// The same for those.
    pub coupling_of: BTreeMap<Seat, usize>,
    /// What arrives at the time limit is the result of a step before it, and is let in.
    pub has_late_results: bool,
    /// Something may yet come from outside and fire a phase.
    pub awaits_input: bool,
}

/// The order of sequences within a round: by priority, then by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub priority: Reverse<i32>,
    /// An index into the plan's sequences.
    pub sequence: usize,
}

/// A module in one of its phases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat {
    pub module: ModuleId,
    /// An index into the module's declared phases.
    pub phase: u32,
}

/// A phase that is no adjunct, with all its adjuncts.
pub struct Sequence {
    pub root: String,
    pub trigger: Place,
    pub rank: Rank,
    pub phases: Vec<Phase>,
}

pub struct Phase {
    pub name: String,
    pub place: Place,
    /// How long the phase waits for its members, in wall time.
    pub deadline: Option<Duration>,
    /// In the order of their names, which is the order in which their writes commit.
    pub members: Vec<Participant>,
}

/// A member of one phase.
pub struct Participant {
    pub seat: Seat,
    pub name: String,
    pub is_observer: bool,
    pub wakes_on: BTreeSet<Rows>,
    pub reads: BTreeSet<Rows>,
    pub writes: BTreeSet<BlockId>,
}

impl Plan {
    /// `modules` come in the order of their names.
    pub fn new(
        modules: &[&Binding],
        memory: &Memory,
        scenario: &Scenario,
    ) -> Result<Self, PlanError> {
        let places = agreed_places(modules, memory)?;
        let mut members = members_by_phase(modules, &places)?;
        let orders = order::sequences(&places)?.into_iter().enumerate();
        let sequences = orders.map(|(sequence, (root, names))| {
            let phases = names.into_iter().map(|name| Phase {
                name: name.into(),
                place: places[name].clone(),
                deadline: scenario.phases.get(name).and_then(|spec| spec.deadline),
                members: members.remove(name).unwrap_or_default(),
            });
            let trigger = places[root].clone();
            let rank = Rank { priority: Reverse(trigger.priority()), sequence };
            Arc::new(Sequence { root: root.into(), trigger, rank, phases: phases.collect() })
        });
        let sequences = Vec::from_iter(sequences);
        let requests = sequences.iter().filter_map(|sequence| {
            let Place::Request { channel } = &sequence.trigger else { return None };
            Some((memory.id(channel)?, Arc::clone(sequence)))
        });
        let delays = scenario.delays.iter().filter_map(|(name, &it)| Some((memory.id(name)?, it)));
        let mut plan = Self {
            requests: requests.collect(),
            delays: delays.collect(),
            sequences,
            ..Self::default()
        };
        plan.awaits_input = !plan.requests.is_empty() || plan.wakes_on_uploads(modules);
        plan.loops =
            Loop::all_of(scenario, &plan.sequences, |block| plan.holds_back(block), memory)?;
        for (index, it) in plan.loops.iter().enumerate() {
            plan.loop_of.extend(it.parts.iter().map(|part| (part.seat, index)));
        }
        plan.couplings = Coupling::all_of(scenario, &plan.sequences, modules, memory)?;
        for (index, it) in plan.couplings.iter().enumerate() {
            plan.coupling_of.extend(it.seats.iter().map(|&seat| (seat, index)));
        }
        plan.has_late_results = scenario.has_late_results();
        for phase in plan.phases() {
            phase.check_writers(memory)?;
        }
        plan.check_requests(memory)?;
        Ok(plan)
    }

    /// The sequence of a phase that is no adjunct.
    pub fn sequence(&self, root: &str) -> Option<&Arc<Sequence>> {
        let index = self.sequences.binary_search_by(|sequence| sequence.root.as_str().cmp(root));
        self.sequences.get(index.ok()?)
    }

    /// The sequences that have members, in the order in which a reader wants them.
    pub fn in_use(&self) -> Vec<&Sequence> {
        let has_work = |sequence: &&Sequence| sequence.phases.iter().any(|p| !p.members.is_empty());
        let mut shown: Vec<_> = self.sequences.iter().map(Arc::as_ref).filter(has_work).collect();
        shown.sort_by_key(|sequence| match sequence.trigger {
            Place::Setup => 0,
            Place::Timer(_) | Place::Event(_) => 1,
            Place::Request { .. } => 2,
            _ => 3,
        });
        shown
    }

    /// The channels that request phases serve.
    pub fn request_channels(&self) -> impl Iterator<Item = BlockId> {
        self.requests.iter().map(|&(channel, _)| channel)
    }

    /// Whether readers see the block's writes only after the step that made them.
    pub fn holds_back(&self, block: BlockId) -> bool {
        self.delays.contains_key(&block) || self.request_channels().any(|channel| channel == block)
    }

    fn wakes_on_uploads(&self, modules: &[&Binding]) -> bool {
        let uploaded = BTreeSet::from_iter(modules.iter().flat_map(|binding| binding.uploaded()));
        let events = self.phases().filter(|phase| matches!(phase.place, Place::Event(_)));
        let mut watched = events.flat_map(|phase| &phase.members).flat_map(|it| &it.wakes_on);
        watched.any(|(block, _)| uploaded.contains(block))
    }

    pub fn phases(&self) -> impl Iterator<Item = &Phase> {
        self.sequences.iter().flat_map(|sequence| &sequence.phases)
    }

    /// Requests that could set themselves off would never let time move.
    fn check_requests(&self, memory: &Memory) -> Result<(), PlanError> {
        let mut requests = BTreeMap::new();
        for &(channel, ref sequence) in &self.requests {
            if let Some(other) = requests.insert(channel, sequence) {
                return Err(PlanError::TwoServers {
                    first: other.root.clone(),
                    second: sequence.root.clone(),
                    channel: memory.name(channel).into(),
                });
            }
        }
        for (&channel, &start) in &requests {
            let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
            while let Some(sequence) = open.pop() {
                for (phase, member, block) in sequence.writes() {
                    if block == channel {
                        return Err(PlanError::EndlessRequests {
                            module: member.name.clone(),
                            channel: memory.name(channel).into(),
                            phase: phase.name.clone(),
                        });
                    }
                    open.extend(requests.get(&block).filter(|_| reached.insert(block)));
                }
            }
        }
        Ok(())
    }
}

impl Sequence {
    pub fn is_step(&self) -> bool {
        matches!(self.trigger, Place::Timer(_) | Place::Event(_))
    }

    pub fn initialises_fmus(&self) -> bool {
        self.root.starts_with(fuss_proto::FMU_INITIALISE)
    }

    pub fn is_event(&self) -> bool {
        matches!(self.trigger, Place::Event(_))
    }

    /// Saving happens by the wall clock and changes nothing, so a recording leaves it out.
    pub fn is_recorded(&self) -> bool {
        self.trigger != Place::Save
    }

    /// The blocks that its members use, each with whether that use is a write.
    pub fn uses(&self) -> impl Iterator<Item = (BlockId, bool)> {
        let members = self.phases.iter().flat_map(|phase| &phase.members);
        members.flat_map(|it| {
            it.reads
                .iter()
                .map(|&(block, _)| (block, false))
                .chain(it.writes.iter().map(|&block| (block, true)))
        })
    }

    fn writes(&self) -> impl Iterator<Item = (&Phase, &Participant, BlockId)> {
        let members = self.phases.iter().flat_map(|p| p.members.iter().map(move |m| (p, m)));
        members.flat_map(|(phase, member)| member.writes.iter().map(move |&b| (phase, member, b)))
    }
}

impl Phase {
    fn check_writers(&self, memory: &Memory) -> Result<(), PlanError> {
        let mut writers = BTreeMap::new();
        for member in &self.members {
            for &block in member.writes.iter().filter(|&&b| memory.kind(b) == BlockKind::Value) {
                if let Some(other) = writers.insert(block, &member.name) {
                    return Err(PlanError::TwoWriters {
                        first: other.clone(),
                        second: member.name.clone(),
                        block: memory.name(block).into(),
                        phase: self.name.clone(),
                    });
                }
            }
        }
        Ok(())
    }
}

fn agreed_places(
    modules: &[&Binding],
    memory: &Memory,
) -> Result<BTreeMap<String, Place>, PlanError> {
    let mut places =
        BTreeMap::from(BUILT_IN.map(|(name, place)| (name, (place, "the kernel".to_owned()))));
    for binding in modules {
        let module = binding.name();
        for join in &binding.declaration().phases {
            let place = match &join.place {
                None => continue,
                Some(join_phase::Place::Timer(timer)) => Place::Timer(*timer),
                Some(join_phase::Place::Event(event)) => Place::Event(*event),
                Some(join_phase::Place::Adjunct(adjunct)) => Place::Adjunct(adjunct.clone()),
                Some(join_phase::Place::Request(request)) => {
                    Place::Request { channel: memory.name(binding.block(request.channel)).into() }
                }
            };
            let claim = || (place.clone(), format!("module `{module}`"));
            let (first, giver) = places.entry(&join.phase).or_insert_with(claim);
            if *first != place {
                return Err(PlanError::Disagreement {
                    phase: join.phase.clone(),
                    first: format!("\"{first}\" for {giver}"),
                    second: format!("\"{place}\" for module `{module}`"),
                });
            }
        }
    }
    Ok(places.into_iter().map(|(name, (place, _))| (name.into(), place)).collect())
}

fn members_by_phase<'a>(
    modules: &[&'a Binding],
    places: &BTreeMap<String, Place>,
) -> Result<BTreeMap<&'a str, Vec<Participant>>, PlanError> {
    let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for binding in modules {
        let (module, name) = (binding.module(), binding.name());
        for (phase, join) in (0..).zip(&binding.declaration().phases) {
            if !places.contains_key(&join.phase) {
                let hint = did_you_mean(&join.phase, places.keys().map(String::as_str));
                return Err(PlanError::NoPlace {
                    module: name.into(),
                    phase: join.phase.clone(),
                    hint,
                });
            }
            let rows = |slots: &[u32]| slots.iter().flat_map(|&it| binding.rows_read(it)).collect();
            let member = Participant {
                seat: Seat { module, phase },
                name: name.into(),
                is_observer: join.observer,
                wakes_on: rows(&join.wakes_on),
                reads: rows(&join.reads),
                writes: join.writes.iter().map(|&slot| binding.block(slot)).collect(),
            };
            members.entry(join.phase.as_str()).or_default().push(member);
        }
    }
    Ok(members)
}
