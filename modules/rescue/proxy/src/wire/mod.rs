//! The league's messages. Each is a kind and some parts, and each kind of thing has a number.

mod entities;
mod incoming;
mod outgoing;

use std::collections::BTreeMap;

use bytes::Bytes;
use fuss_rescue_model::Role;
use prost::{Message, Oneof};

pub use self::incoming::{Request, parse};
pub use self::outgoing::{Welcome, refusal, sense, shutdown};

mod kinds {
    pub const CONNECT: i32 = 0x0112;
    pub const ACKNOWLEDGE: i32 = 0x0113;
    pub const WELCOME: i32 = 0x0114;
    pub const REFUSAL: i32 = 0x0115;
    pub const SENSE: i32 = 0x0116;
    pub const SHUTDOWN: i32 = 0x0117;

    pub const REST: i32 = 0x1301;
    pub const MOVE: i32 = 0x1302;
    pub const LOAD: i32 = 0x1303;
    pub const UNLOAD: i32 = 0x1304;
    pub const SAY: i32 = 0x1305;
    pub const TELL: i32 = 0x1306;
    pub const EXTINGUISH: i32 = 0x1307;
    pub const RESCUE: i32 = 0x1308;
    pub const CLEAR: i32 = 0x1309;
    pub const CLEAR_AREA: i32 = 0x130a;
    pub const SUBSCRIBE: i32 = 0x130b;
    pub const SPEAK: i32 = 0x130c;
}

mod parts {
    pub const REQUEST: i32 = 0x0201;
    pub const AGENT: i32 = 0x0202;
    pub const NAME: i32 = 0x0204;
    pub const WANTED_KINDS: i32 = 0x0205;
    pub const REASON: i32 = 0x020a;
    pub const ENTITIES: i32 = 0x020b;
    pub const SETTINGS: i32 = 0x020d;
    pub const TIME: i32 = 0x020e;
    pub const CHANGES: i32 = 0x020f;
    pub const HEARING: i32 = 0x0210;

    pub const TARGET: i32 = 0x1401;
    pub const X: i32 = 0x1402;
    pub const Y: i32 = 0x1403;
    pub const WATER: i32 = 0x1404;
    pub const PATH: i32 = 0x1405;
    pub const CONTENT: i32 = 0x1406;
    pub const CHANNEL: i32 = 0x1407;
    pub const CHANNELS: i32 = 0x1408;
}

pub fn kind_of(role: Role) -> i32 {
    match role {
        Role::FireStation => 0x1108,
        Role::AmbulanceCentre => 0x1109,
        Role::PoliceOffice => 0x110a,
        Role::FireBrigade => 0x110c,
        Role::AmbulanceTeam => 0x110d,
        Role::PoliceForce => 0x110e,
        // The league has no other people than civilians.
        _ => 0x110b,
    }
}

#[derive(Clone, PartialEq, Message)]
struct Envelope {
    #[prost(int32, tag = 1)]
    kind: i32,
    #[prost(btree_map = "int32, message", tag = 2)]
    parts: BTreeMap<i32, Slot>,
}

#[derive(Clone, PartialEq, Message)]
struct Slot {
    #[prost(oneof = "Part", tags = "1, 2, 3, 5, 6, 7, 9, 10, 11, 12")]
    part: Option<Part>,
}

/// Only we send the first three and `Entities`. They are held encoded, so that an agent's message
/// can have no depth to parse.
#[derive(Clone, PartialEq, Oneof)]
enum Part {
    #[prost(bytes, tag = 1)]
    Changes(Bytes),
    #[prost(bytes, tag = 2)]
    Messages(Bytes),
    #[prost(bytes, tag = 3)]
    Settings(Bytes),
    #[prost(int32, tag = 5)]
    Id(i32),
    #[prost(message, tag = 6)]
    Ids(Numbers),
    #[prost(bytes, tag = 7)]
    Entities(Bytes),
    #[prost(int32, tag = 9)]
    Number(i32),
    #[prost(message, tag = 10)]
    Numbers(Numbers),
    #[prost(bytes, tag = 11)]
    Data(Bytes),
    #[prost(string, tag = 12)]
    Text(String),
}

#[derive(Clone, PartialEq, Message)]
struct Numbers {
    #[prost(int32, repeated, tag = 1)]
    values: Vec<i32>,
}

impl Envelope {
    fn new<const N: usize>(kind: i32, parts: [(i32, Part); N]) -> Self {
        Self { kind, parts: parts.map(|(name, part)| (name, Slot { part: Some(part) })).into() }
    }
}
