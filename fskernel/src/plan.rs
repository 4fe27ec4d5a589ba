//! The checked plan of a run: which phases there are, in which order, and with which members.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use fuss_proto::kernel::{BlockKind, join_phase};

use crate::hint::did_you_mean;
use crate::memory::{BlockId, Memory};
use crate::order::{self, BUILT_IN, Place};
use crate::registry::{Joined, ModuleId};

#[derive(Default)]
pub struct Plan {
    /// In the order of their roots' names.
    pub sequences: Vec<Sequence>,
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
    pub members: Vec<Member>,
}

pub struct Member {
    pub module: ModuleId,
    pub name: String,
    /// An index into the module's declared phases.
    pub membership: u32,
    writes: BTreeSet<BlockId>,
}

impl Plan {
    /// `modules` come in the order of their names.
    pub fn new(modules: &[(ModuleId, &str, &Joined)], memory: &Memory) -> Result<Self, String> {
        let places = agreed_places(modules, memory)?;
        let mut members = members_by_phase(modules, &places)?;
        let sequences = order::sequences(&places)?.into_iter().map(|(root, names)| {
            let phases = names.into_iter().map(|name| Phase {
                name: name.into(),
                place: places[name].clone(),
                deadline: None,
                members: members.remove(name).unwrap_or_default(),
            });
            let trigger = places[root].clone();
            let channel = match &trigger {
                Place::Request { channel } => memory.find(channel).ok(),
                _ => None,
            };
            Sequence { root: root.into(), trigger, channel, phases: phases.collect() }
        });
        let plan = Self { sequences: sequences.collect() };
        for phase in plan.phases() {
            phase.check_writers(memory)?;
        }
        plan.check_requests(memory)?;
        Ok(plan)
    }

    /// The sequence of a phase that is no adjunct.
    pub fn sequence(&self, root: &str) -> Option<usize> {
        self.sequences.binary_search_by(|sequence| sequence.root.as_str().cmp(root)).ok()
    }

    /// The sequences that have members, in the order in which a reader wants them.
    pub fn in_use(&self) -> Vec<&Sequence> {
        let has_work = |sequence: &&Sequence| sequence.phases.iter().any(|p| !p.members.is_empty());
        let mut shown: Vec<_> = self.sequences.iter().filter(has_work).collect();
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

    pub fn phases_mut(&mut self) -> impl Iterator<Item = &mut Phase> {
        self.sequences.iter_mut().flat_map(|sequence| &mut sequence.phases)
    }

    /// Requests that could set themselves off would never let time move.
    fn check_requests(&self, memory: &Memory) -> Result<(), String> {
        let mut requests = BTreeMap::new();
        for sequence in &self.sequences {
            if let Some(channel) = sequence.channel
                && let Some(other) = requests.insert(channel, sequence)
            {
                return Err(format!(
                    "request phases `{}` and `{}` both serve channel `{}`. \
                     Make one an adjunct of the other.",
                    other.root,
                    sequence.root,
                    memory.name(channel)
                ));
            }
        }
        for (&channel, &start) in &requests {
            let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
            while let Some(sequence) = open.pop() {
                for (phase, member, block) in sequence.writes() {
                    if block == channel {
                        return Err(format!(
                            "module `{}` writes channel `{}` in phase `{}`, which that channel \
                             sets off. Write it from a timer's phase, or upload to it.",
                            member.name,
                            memory.name(channel),
                            phase.name
                        ));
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

    fn writes(&self) -> impl Iterator<Item = (&Phase, &Member, BlockId)> {
        let members = self.phases.iter().flat_map(|p| p.members.iter().map(move |m| (p, m)));
        members.flat_map(|(phase, member)| member.writes.iter().map(move |&b| (phase, member, b)))
    }
}

impl Phase {
    fn check_writers(&self, memory: &Memory) -> Result<(), String> {
        let mut writers = BTreeMap::new();
        for member in &self.members {
            for &block in member.writes.iter().filter(|&&b| memory.kind(b) == BlockKind::Value) {
                if let Some(other) = writers.insert(block, &member.name) {
                    return Err(format!(
                        "modules `{other}` and `{}` both write value `{}` in phase `{}`. \
                         Move one to an adjunct phase, or rename its block in the scenario.",
                        member.name,
                        memory.name(block),
                        self.name
                    ));
                }
            }
        }
        Ok(())
    }
}

fn agreed_places(
    modules: &[(ModuleId, &str, &Joined)],
    memory: &Memory,
) -> Result<BTreeMap<String, Place>, String> {
    let mut places =
        BTreeMap::from(BUILT_IN.map(|(name, place)| (name, (place, "the kernel".to_owned()))));
    for &(_, module, joined) in modules {
        for join in &joined.declaration.phases {
            let place = match &join.place {
                None => continue,
                Some(join_phase::Place::Timer(timer)) => Place::Timer(*timer),
                Some(join_phase::Place::Adjunct(adjunct)) => Place::Adjunct(adjunct.clone()),
                Some(join_phase::Place::Request(request)) => {
                    Place::Request { channel: memory.name(joined.block(request.channel)).into() }
                }
            };
            let claim = || (place.clone(), format!("module `{module}`"));
            let (first, giver) = places.entry(&join.phase).or_insert_with(claim);
            if *first != place {
                return Err(format!(
                    "phase `{}` runs \"{first}\" for {giver}, but \"{place}\" for module \
                     `{module}`. Make them agree, or give the phases different names.",
                    join.phase
                ));
            }
        }
    }
    Ok(places.into_iter().map(|(name, (place, _))| (name.into(), place)).collect())
}

fn members_by_phase<'a>(
    modules: &[(ModuleId, &str, &'a Joined)],
    places: &BTreeMap<String, Place>,
) -> Result<BTreeMap<&'a str, Vec<Member>>, String> {
    let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(module, name, joined) in modules {
        for (membership, join) in (0..).zip(&joined.declaration.phases) {
            if !places.contains_key(&join.phase) {
                let hint = did_you_mean(&join.phase, places.keys().map(String::as_str));
                return Err(format!(
                    "module `{name}` joins phase `{}`, which no module gives a place. {hint}",
                    join.phase
                ));
            }
            let writes = join.writes.iter().map(|&slot| joined.block(slot)).collect();
            let member = Member { module, name: name.into(), membership, writes };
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
