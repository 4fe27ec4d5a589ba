//! The checked plan of a run: which phases there are, in which order, and with which members.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use fuss_proto::kernel::{BlockKind, join_phase};
use fuss_text::did_you_mean;

use crate::binding::Binding;
use crate::error::PlanError;
use crate::memory::{BlockId, Memory};
use crate::module_id::ModuleId;
use crate::order::{self, BUILT_IN, Place};
use crate::scenario::Scenario;

#[derive(Default)]
pub struct Plan {
    /// In the order of their roots' names.
    pub sequences: Vec<Arc<Sequence>>,
}

/// A phase that is no adjunct, with all its adjuncts.
pub struct Sequence {
    pub root: String,
    pub trigger: Place,
    /// The channel that triggers it, if it is a request.
    pub channel: Option<BlockId>,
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
    pub module: ModuleId,
    pub name: String,
    /// An index into the module's declared phases.
    pub membership: u32,
    pub is_observer: bool,
    writes: BTreeSet<BlockId>,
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
        let sequences = order::sequences(&places)?.into_iter().map(|(root, names)| {
            let phases = names.into_iter().map(|name| Phase {
                name: name.into(),
                place: places[name].clone(),
                deadline: scenario.phases.get(name).and_then(|spec| spec.deadline),
                members: members.remove(name).unwrap_or_default(),
            });
            let trigger = places[root].clone();
            let channel = match &trigger {
                Place::Request { channel } => memory.find(channel).ok(),
                _ => None,
            };
            Arc::new(Sequence { root: root.into(), trigger, channel, phases: phases.collect() })
        });
        let plan = Self { sequences: sequences.collect() };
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
            Place::Timer(_) => 1,
            Place::Request { .. } => 2,
            _ => 3,
        });
        shown
    }

    /// The channels that request phases serve.
    pub fn request_channels(&self) -> impl Iterator<Item = BlockId> {
        self.sequences.iter().filter_map(|sequence| sequence.channel)
    }

    pub fn phases(&self) -> impl Iterator<Item = &Phase> {
        self.sequences.iter().flat_map(|sequence| &sequence.phases)
    }

    /// Requests that could set themselves off would never let time move.
    fn check_requests(&self, memory: &Memory) -> Result<(), PlanError> {
        let mut requests = BTreeMap::new();
        for sequence in &self.sequences {
            if let Some(channel) = sequence.channel
                && let Some(other) = requests.insert(channel, sequence)
            {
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
        matches!(self.trigger, Place::Timer(_))
    }

    /// Saving happens by the wall clock and changes nothing, so a recording leaves it out.
    pub fn is_recorded(&self) -> bool {
        self.trigger != Place::Save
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
        for (membership, join) in (0..).zip(&binding.declaration().phases) {
            if !places.contains_key(&join.phase) {
                let hint = did_you_mean(&join.phase, places.keys().map(String::as_str));
                return Err(PlanError::NoPlace {
                    module: name.into(),
                    phase: join.phase.clone(),
                    hint,
                });
            }
            let writes = join.writes.iter().map(|&slot| binding.block(slot)).collect();
            let member = Participant {
                module,
                name: name.into(),
                membership,
                is_observer: join.observer,
                writes,
            };
            members.entry(join.phase.as_str()).or_default().push(member);
        }
    }
    Ok(members)
}

/// The table that `fuss check` prints.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.in_use();
        let phases = || shown.iter().flat_map(|sequence| &sequence.phases);
        let name_width = phases().map(|p| p.name.chars().count()).max().unwrap_or(0);
        let place_width = phases().map(|p| p.place.to_string().chars().count()).max().unwrap_or(0);
        for sequence in &shown {
            writeln!(f, "{}: {}", sequence.root, sequence.trigger)?;
            for Phase { name, place, members, .. } in &sequence.phases {
                let members: Vec<_> = members.iter().map(|member| member.name.as_str()).collect();
                let (place, members) = (place.to_string(), members.join(", "));
                writeln!(f, "  {name:name_width$}  {place:place_width$}  {members}")?;
            }
        }
        Ok(())
    }
}
