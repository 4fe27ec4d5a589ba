//! An episode as bytes, which users keep.

use std::collections::BTreeMap;

use fuss_sdk::{Data, Result};
use fuss_soccer_model::{Notebook, Player, World};
use fuss_soccer_wire::agent::Agent;
use prost::Message;

use super::{Episode, Template};

const FORMAT: u32 = 1;

/// A field's tag must never change.
#[derive(Message)]
struct Snapshot {
    #[prost(uint32, required, tag = 1)]
    format: u32,
    #[prost(uint64, required, tag = 2)]
    seed: u64,
    #[prost(bytes, required, tag = 3)]
    world: Vec<u8>,
    #[prost(message, required, tag = 4)]
    notes: Notebook,
    /// By the players' indexes.
    #[prost(btree_map = "uint32, bytes", tag = 5)]
    memories: BTreeMap<u32, Vec<u8>>,
    #[prost(uint32, required, tag = 6)]
    cycles: u32,
    #[prost(bool, required, tag = 7)]
    is_terminated: bool,
    /// Those that differ from the defaults.
    #[prost(btree_map = "string, string", tag = 8)]
    parameters: BTreeMap<String, String>,
}

impl Episode {
    pub fn snapshot(&self) -> Vec<u8> {
        let memories = self.brains.iter().map(|(id, brain)| (id.index() as u32, brain.memory()));
        let Self { cycles, is_terminated, .. } = *self;
        let (seed, world, notes) = (self.settings.seed, self.world.to_bytes(), self.notes.clone());
        Snapshot {
            format: FORMAT,
            seed,
            world,
            notes,
            memories: memories.collect(),
            parameters: self.settings.changed(),
            cycles,
            is_terminated,
        }
        .encode_to_vec()
    }

    pub fn restore(template: &Template, bytes: &[u8]) -> Result<Self> {
        let saved = Snapshot::decode(bytes)
            .ok()
            .filter(|it| it.format > 0)
            .ok_or("that is no snapshot. Give the bytes that `snapshot()` returned.")?;
        if saved.format > FORMAT {
            return Err("that snapshot is from a later release of FUSS. Use that.".into());
        }
        let (mut episode, world) =
            (Self::blank(template, saved.seed), World::from_bytes(&saved.world)?);
        let has_joined = |it: &Player| it.protocol > 0;
        let is_alike = world
            .players
            .iter()
            .all(|it| has_joined(it) == template.task.players.contains_key(&it.id))
            && saved.memories.keys().copied().eq(episode.brains.keys().map(|id| id.index() as u32));
        if !is_alike || saved.parameters != template.task.settings.changed() {
            return Err(
                "that snapshot is of another task, or of other `observations` or `actions`. Make the \
                 worlds as those were made.".into(),
            );
        }
        episode
            .brains
            .values_mut()
            .zip(saved.memories.values())
            .try_for_each(|(brain, it)| brain.recall(it))?;
        let Snapshot { notes, cycles, is_terminated, .. } = saved;
        let is_truncated = !is_terminated && cycles >= template.task.cycles;
        Ok(Self { world, notes, cycles, is_terminated, is_truncated, ..episode })
    }
}
