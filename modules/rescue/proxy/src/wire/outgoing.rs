//! What agents are sent, as whole frames.

use std::collections::BTreeMap;

use bytes::Bytes;
use fuss_rescue_model::senses::Percept;
use fuss_rescue_model::{Health, Heard, Id, Map, Person, Settings};
use prost::Message;

use super::entities::{self, Entity, Property};
use super::{Envelope, Part, kinds, parts};

#[derive(Message)]
struct Entities {
    #[prost(message, repeated, tag = 1)]
    entities: Vec<Entity>,
}

#[derive(Message)]
struct Changes {
    #[prost(message, repeated, tag = 1)]
    changes: Vec<Change>,
}

/// An entity, with its first two fields the other way round.
#[derive(Message)]
struct Change {
    #[prost(uint32, tag = 1)]
    id: Id,
    #[prost(int32, tag = 2)]
    kind: i32,
    #[prost(message, repeated, tag = 3)]
    properties: Vec<Property>,
}

#[derive(Message)]
struct Messages {
    #[prost(message, repeated, tag = 1)]
    messages: Vec<Envelope>,
}

#[derive(Message)]
struct Published {
    #[prost(btree_map = "string, string", tag = 1)]
    settings: BTreeMap<String, String>,
}

/// What all agents are told when they connect.
pub struct Welcome {
    /// Each as a list of `Entities`. Lists are joined by putting one after the other.
    areas: BTreeMap<Id, Bytes>,
    homes: BTreeMap<Id, Bytes>,
    platoons: Vec<(Id, Person, Health)>,
    tank: u32,
    published: Bytes,
}

impl Welcome {
    /// `platoons` are all platoon agents, as they are now.
    pub fn new(
        map: &Map,
        settings: &Settings,
        platoons: Vec<(Id, Person, Health)>,
        wall_neighbour: i32,
    ) -> Self {
        let listed = |it: Entity| (it.id, encoded(Entities { entities: vec![it] }));
        let areas = map.areas.iter().map(|it| listed(entities::area(it, wall_neighbour))).collect();
        let centres = map.agents.iter().filter_map(|agent| map.area(agent.id));
        let homes = centres.map(|it| listed(entities::home(it, wall_neighbour))).collect();
        let published = encoded(Published { settings: settings.proxy.published.clone() });
        Self { areas, homes, platoons, tank: settings.fire.tank, published }
    }

    pub fn of(&self, agent: Id, request: i32) -> Bytes {
        let people = self.platoons.iter().map(|(id, person, health)| {
            entities::platoon(*id, person, Some(health).filter(|_| *id == agent), self.tank)
        });
        let mut entities = Vec::new();
        for (id, area) in &self.areas {
            entities.extend_from_slice(self.homes.get(id).filter(|_| *id == agent).unwrap_or(area));
        }
        entities.extend(encoded(Entities { entities: people.collect() }));
        frame(
            kinds::WELCOME,
            [
                (parts::REQUEST, Part::Number(request)),
                (parts::AGENT, Part::Id(agent.cast_signed())),
                (parts::ENTITIES, Part::Entities(entities.into())),
                (parts::SETTINGS, Part::Settings(self.published.clone())),
            ],
        )
    }
}

pub fn refusal(request: i32) -> Bytes {
    // The league's launchers start agents until they are told this.
    let reason = Part::Text("No more agents".into());
    frame(kinds::REFUSAL, [(parts::REQUEST, Part::Number(request)), (parts::REASON, reason)])
}

pub fn sense(step: u32, percept: &Percept) -> Bytes {
    let change = |Entity { kind, id, properties }| Change { id, kind, properties };
    let changes = entities::seen(percept).into_iter().map(change).collect();
    let speech = |Heard { speaker, speech }: &Heard| {
        Envelope::new(
            kinds::SPEAK,
            [
                (parts::AGENT, Part::Id(speaker.cast_signed())),
                (parts::TIME, Part::Number(step.cast_signed() - 1)),
                (parts::CHANNEL, Part::Number(speech.channel.cast_signed())),
                (parts::CONTENT, Part::Data(speech.content.clone())),
            ],
        )
    };
    let messages = percept.heard().iter().map(speech).collect();
    frame(
        kinds::SENSE,
        [
            (parts::AGENT, Part::Id(percept.agent.id.cast_signed())),
            (parts::TIME, Part::Number(step.cast_signed())),
            (parts::CHANGES, Part::Changes(encoded(Changes { changes }))),
            (parts::HEARING, Part::Messages(encoded(Messages { messages }))),
        ],
    )
}

pub fn shutdown() -> Bytes {
    frame(kinds::SHUTDOWN, [])
}

fn encoded(message: impl Message) -> Bytes {
    message.encode_to_vec().into()
}

fn frame<const N: usize>(kind: i32, parts: [(i32, Part); N]) -> Bytes {
    let message = Envelope::new(kind, parts).encode_to_vec();
    [&(message.len() as u32).to_be_bytes()[..], &message].concat().into()
}
