//! Making one module's declaration of those of its instances.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::PathBuf;

use fuss_proto::kernel::join_phase::Place;
use fuss_proto::kernel::{BlockKind, JoinPhase};
use fuss_proto::{LOAD, SAVE};

use super::{Crowd, Instance, Roll};
use crate::{Declaration, Result};

pub struct Gathering {
    module: String,
    seed: u64,
    all: Declaration,
    crowd: Crowd,
    input_files: BTreeSet<(String, PathBuf)>,
    /// The tables of which some instance wants all rows.
    read_whole: BTreeSet<u32>,
    /// By channel and phase, how many instances are sure to be called with its messages.
    listeners: BTreeMap<(u32, usize), usize>,
    /// By channel, how many read it at all.
    readers: BTreeMap<u32, usize>,
    /// Some have private state that they do not save.
    is_unsavable: bool,
    all_handle_rounds: bool,
}

impl Gathering {
    /// `all` has what is declared for the whole module.
    pub fn new(module: &str, seed: u64, all: Declaration) -> Self {
        let (crowd, input_files, read_whole, listeners, readers, is_unsavable) = Default::default();
        let module = module.into();
        Self {
            module,
            seed,
            all,
            crowd,
            input_files,
            read_whole,
            listeners,
            readers,
            is_unsavable,
            all_handle_rounds: true,
        }
    }

    /// An empty one, for the instance to fill in.
    pub fn declaration_for(&self, name: &str) -> Declaration {
        Declaration::of(name, Instance::new(&self.module, name).seed(self.seed), |_| {})
    }

    pub fn add(&mut self, one: Declaration) -> Result {
        let mut new = Instance::new(&self.module, one.name());
        let added = self.merge(one, &mut new);
        added.map_err(|fault| format!("instance `{}`: {fault}", new.name))?;
        self.crowd.by_key.insert(new.key, self.crowd.instances.len());
        self.crowd.instances.push(new);
        Ok(())
    }

    fn merge(&mut self, mut one: Declaration, instance: &mut Instance) -> Result {
        let Declaration { wire, contents, input_files, fault, has_used_seed, .. } = &mut one;
        let mut slots = Vec::new();
        for (mut block, content) in wire.blocks.drain(..).zip(contents.drain(..)) {
            if block.uploads {
                return Err("an instance cannot upload outside its phases".into());
            }
            let keys = BTreeSet::from_iter(mem::take(&mut block.keys));
            let slot = self.all.add_block(block, content);
            instance.wanted.extend((!keys.is_empty()).then_some((slot, keys)));
            slots.push(slot);
        }
        fault.take().or(self.all.fault.take()).map_or(Ok(()), Err)?;
        wire.descriptors.iter().for_each(|descriptors| self.all.add_descriptors(descriptors));
        self.input_files.extend(input_files.drain(..));
        *self.all.has_used_seed.get_mut() |= *has_used_seed.get_mut();
        self.all.wire.edge |= wire.edge;
        self.all.wire.private_state |= wire.private_state;
        self.all.wire.takes_any_interval |= wire.takes_any_interval;
        self.all.wire.handles_rounds |= wire.handles_rounds;
        self.all_handle_rounds &= wire.handles_rounds || !wire.private_state;
        self.is_unsavable |=
            wire.private_state && wire.phases.iter().all(|join| join.phase != SAVE);
        let mut read = BTreeSet::new();
        for mut join in wire.phases.drain(..) {
            let request = join.place.iter_mut().flat_map(|it| {
                if let Place::Request(it) = it { Some(&mut it.channel) } else { None }
            });
            let all_slots = join
                .reads
                .iter_mut()
                .chain(&mut join.writes)
                .chain(&mut join.wakes_on)
                .chain(request);
            all_slots.for_each(|slot| *slot = slots[*slot as usize]);
            read.extend(&join.reads);
            self.join(join)?;
        }
        for slot in read {
            match self.kind(slot) {
                BlockKind::Channel => *self.readers.entry(slot).or_default() += 1,
                _ => self.read_whole.extend((!instance.wanted.contains_key(&slot)).then_some(slot)),
            }
        }
        Ok(())
    }

    fn join(&mut self, join: JoinPhase) -> Result {
        let phase = self.phase(&join);
        let (known, is_event) = (&self.all.wire.phases[phase], self.crowd.rolls[phase].is_event);
        if (&known.place, known.observer) != (&join.place, join.observer) {
            return Err(format!(
                "it joins phase `{}` otherwise than an earlier instance, as with another interval. Give \
                 each such timer a name of its own, or use an event phase.",
                join.phase
            )
            .into());
        }
        let is_always_called = !is_event && join.wakes_on.is_empty();
        for &slot in &join.reads {
            if self.kind(slot) == BlockKind::Channel {
                *self.listeners.entry((slot, phase)).or_default() +=
                    usize::from(is_always_called || join.wakes_on.contains(&slot));
            }
        }
        let wakes_on = join.wakes_on.iter().map(|&slot| (slot, self.kind(slot))).collect();
        self.crowd.rolls[phase].enter(self.crowd.instances.len(), wakes_on);
        let JoinPhase { reads, writes, wakes_on, .. } = &mut self.all.wire.phases[phase];
        for (all, own) in [(reads, join.reads), (writes, join.writes), (wakes_on, join.wakes_on)] {
            own.into_iter().for_each(|slot| all.extend((!all.contains(&slot)).then_some(slot)));
        }
        Ok(())
    }

    /// The module joins it, if it has not yet.
    fn phase(&mut self, JoinPhase { phase, place, observer, .. }: &JoinPhase) -> usize {
        let phases = &mut self.all.wire.phases;
        phases.iter().position(|known| known.phase == *phase).unwrap_or_else(|| {
            let mut roll = Roll::default();
            roll.is_event = matches!(place, Some(Place::Event(_)));
            self.crowd.rolls.push(roll);
            phases.push(JoinPhase {
                phase: phase.clone(),
                place: place.clone(),
                observer: *observer,
                ..JoinPhase::default()
            });
            phases.len() - 1
        })
    }

    fn kind(&self, slot: u32) -> BlockKind {
        self.all.wire.blocks[slot as usize].kind()
    }

    pub fn finish(mut self) -> Result<(Declaration, Option<Crowd>)> {
        self.check()?;
        // Who waits for what is private state of the module's.
        if self.crowd.rolls.iter().any(Roll::has_sleepers) && !self.is_unsavable {
            for phase in [SAVE, LOAD] {
                self.phase(&JoinPhase { phase: phase.into(), ..JoinPhase::default() });
            }
        }
        let Self { mut all, crowd, input_files, read_whole, .. } = self;
        for (join, roll) in all.wire.phases.iter_mut().zip(&crowd.rolls) {
            join.wakes_on.retain(|_| roll.always.is_empty());
        }
        let mut wanted = BTreeMap::<u32, BTreeSet<u64>>::new();
        for (&slot, keys) in crowd
            .instances
            .iter()
            .flat_map(|it| &it.wanted)
            .filter(|(it, _)| !read_whole.contains(it))
        {
            wanted.entry(slot).or_default().extend(keys);
        }
        wanted
            .into_iter()
            .for_each(|(slot, keys)| all.wire.blocks[slot as usize].keys.extend(keys));
        all.input_files.extend(input_files);
        all.wire.instances = crowd.instances.len() as u64;
        Ok((all, Some(crowd)))
    }

    /// What the kernel could do for each alone, and cannot for all as one.
    fn check(&self) -> Result {
        let wire = &self.all.wire;
        let missed = self.listeners.iter().find(|((slot, _), count)| self.readers[slot] != **count);
        if let Some((&(slot, phase), _)) = missed {
            let (channel, phase) = (&wire.blocks[slot as usize].name, &wire.phases[phase].phase);
            return Err(format!(
                "some instances would miss the messages that channel `{channel}` brings in phase `{phase}`. Have \
                 all its readers read it in the same phases, and wake on it where they wake on anything."
            )
            .into());
        }
        if self.is_unsavable && wire.phases.iter().any(|join| join.phase == SAVE) {
            return Err(
                "some instances save their state, and others do not. Have all do so.".into()
            );
        }
        if wire.handles_rounds
            && (!self.all_handle_rounds || self.crowd.rolls.iter().any(Roll::has_sleepers))
        {
            return Err("instances can handle rounds only if all do, and none waits for events. Have them save their state.".into());
        }
        Ok(())
    }
}
