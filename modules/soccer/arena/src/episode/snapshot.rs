//! An episode as bytes, which users keep.

use std::collections::BTreeMap;
use std::sync::Arc;

use fuss_sdk::{Data, Result};
use fuss_soccer_model::{Notebook, Player, PlayerId, Request, World, roster};
use fuss_soccer_wire::agent::Agent;
use prost::Message;

use super::Episode;
use super::clients::Client;
use super::ending::Ending;
use crate::template::Template;

const FORMAT: u32 = 2;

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
    /// This and the rest are there from format 2 on.
    #[prost(uint64, optional, tag = 9)]
    first_seed: Option<u64>,
    #[prost(enumeration = "Ending", optional, tag = 10)]
    ending: Option<i32>,
    /// One for each of the task's players. Their memories are above.
    #[prost(message, repeated, tag = 11)]
    seats: Vec<roster::Player>,
    #[prost(message, optional, tag = 12)]
    last_touch: Option<PlayerId>,
    #[prost(bool, tag = 13)]
    is_pass_under_way: bool,
    /// Those of added referees, which are yet to be served.
    #[prost(message, repeated, tag = 14)]
    requests: Vec<Request>,
    #[prost(double, repeated, tag = 15)]
    immunities: Vec<f64>,
}

impl Episode {
    pub fn snapshot(&self) -> Vec<u8> {
        let memory = |it: &Client| Some((it.seat.id.index() as u32, it.brain.as_ref()?.memory()));
        let seat = |Client { seat, .. }: &Client| roster::Player {
            id: seat.id,
            gaussian_see: seat.gaussian_see,
            left_ear: seat.ears.left,
            right_ear: seat.ears.right,
            moment: Some(seat.moment(Vec::new())),
            ..Default::default()
        };
        let request = |kind: &_| Request { kind: Some(Clone::clone(kind)), ..Request::default() };
        Snapshot {
            format: FORMAT,
            seed: self.seed(),
            world: self.world.to_bytes(),
            notes: self.notes.clone(),
            memories: self.clients.iter().filter_map(memory).collect(),
            parameters: self.conditions.settings.changed(),
            cycles: self.cycles,
            is_terminated: self.ending.is_some_and(|ending| ending != Ending::Cycles),
            first_seed: Some(self.first_seed),
            ending: self.ending.map(i32::from),
            seats: self.clients.iter().map(seat).collect(),
            last_touch: self.events.last_touch,
            is_pass_under_way: self.events.is_pass_under_way,
            requests: self.add_ons.requests.iter().map(request).collect(),
            immunities: self.add_ons.immunities.into(),
        }
        .encode_to_vec()
    }

    pub fn restore(template: &Arc<Template>, bytes: &[u8]) -> Result<Self> {
        let saved = Snapshot::decode(bytes)
            .ok()
            .filter(|it| it.format > 0)
            .ok_or("that is no snapshot. Give the bytes that `snapshot()` returned.")?;
        if saved.format > FORMAT {
            return Err("that snapshot is from a later release of FUSS. Use that.".into());
        }
        let mut episode = Self::blank(template, saved.first_seed.unwrap_or(saved.seed));
        (episode.world, episode.conditions.settings.seed) =
            (World::from_bytes(&saved.world)?, saved.seed);
        let (task, brainy) = (&template.task, PlayerId::all().filter(|&id| template.has_brain(id)));
        let is_alike = |it: &Player| (it.protocol > 0) == task.players.contains_key(&it.id);
        if !episode.world.players.iter().all(is_alike)
            || !saved.memories.keys().copied().eq(brainy.map(|id| id.index() as u32))
            || saved.parameters != episode.conditions.settings.changed()
        {
            return Err(
                "that snapshot is of another task, or of other `observations` or `actions`. Make the \
                 worlds as those were made.".into(),
            );
        }
        // Only one who has yet to act has not asked for its senses.
        episode
            .seat_clients(saved.seats.iter().any(|it| it.gaussian_see) || saved.seats.is_empty());
        for (Client { seat, .. }, saved) in episode.clients.iter_mut().zip(saved.seats) {
            (seat.ears.left, seat.ears.right) = (saved.left_ear, saved.right_ear);
            seat.gaussian_see = saved.gaussian_see;
            saved.moment.map(|moment| seat.return_to(moment));
        }
        let brains = episode.clients.iter_mut().flat_map(|client| &mut client.brain);
        brains.zip(saved.memories.values()).try_for_each(|(brain, it)| brain.recall(it))?;
        (episode.events.last_touch, episode.events.is_pass_under_way) =
            (saved.last_touch, saved.is_pass_under_way);
        episode.add_ons.requests = saved.requests.into_iter().flat_map(|it| it.kind).collect();
        episode.add_ons.immunities = saved.immunities.try_into().unwrap_or_default();
        let reason = saved.ending.and_then(|number| Ending::try_from(number).ok());
        let ending = match saved.is_terminated {
            true => Some(reason.unwrap_or(Ending::Stoppage)),
            false => (saved.cycles >= task.cycles).then_some(Ending::Cycles),
        };
        Ok(Self { notes: saved.notes, cycles: saved.cycles, ending, ..episode })
    }
}
