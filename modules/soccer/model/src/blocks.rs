//! The blocks of shared memory.

use fuss_sdk::{Channel, Data, Table, Value};
use prost::Message;

use crate::{
    Action, Analysis, Benches, Clock, Contact, Incident, News, Notebook, Orders, Play, PlayerId,
    Remark, Request, Roster, Settings, Speech, Thought, Transcript, World, schema,
};

/// Written in setup, and again when the match is restored. It is no part of the digest, since it
/// has ports and paths.
pub const SETTINGS: Value<Settings> = Value::new("soccer.settings").transient();
/// The state of the match.
pub const WORLD: Value<World> = Value::new("soccer.world");
/// The referee's memory.
#[doc(hidden)]
pub const NOTEBOOK: Value<Notebook> = Value::new("soccer.notebook");
/// The coach module's memory.
#[doc(hidden)]
pub const BENCHES: Value<Benches> = Value::new("soccer.benches");

/// This cycle's orders, keyed by [`PlayerId::index`].
pub const ORDERS: Table<Orders> = Table::new("soccer.orders").transient();
/// A row for each player proxy.
#[doc(hidden)]
pub const ROSTERS: Table<Roster> = Table::new("soccer.rosters").transient();
/// This cycle's kicks, tackles, catches and moves.
pub const ACTIONS: Channel<Action> = Channel::new("soccer.actions");
/// What players say in this cycle.
pub const SPEECH: Channel<Speech> = Channel::new("soccer.speech");
/// What clients sent, for the logs.
#[doc(hidden)]
pub const TRANSCRIPTS: Channel<Transcript> = Channel::new("soccer.transcripts");
/// Joins, and the decisions of trainers, coaches, monitors and added rules. Each is served between
/// two steps.
pub const REQUESTS: Channel<Request> = Channel::new("soccer.requests");

/// What players have just done to the ball, or tried to.
pub const PLAYS: Channel<Play> = Channel::new("soccer.plays");
/// The players who collided in the last step.
pub const CONTACTS: Channel<Contact> = Channel::new("soccer.contacts");
/// The start of each half.
pub const KICK_OFFS: Channel<Clock> = Channel::new("soccer.kick-offs");
/// The referee's calls, answers to requests, and all else that proxies pass on.
pub const NEWS: Channel<News> = Channel::new("soccer.news");

/// By a player's index, if its proxy has been asked to `disclose` them.
pub const THOUGHTS: Table<Thought> = Table::new("soccer.thoughts").transient();

/// The analyst's totals. It and the next four need an analyst and a commentator in the run.
pub const ANALYSIS: Value<Analysis> = Value::new("soccer.analysis").transient();
/// How often one player has passed to another. The key is `22 * passer + receiver`, by index.
pub const PASSES: Table<i64> = Table::new("soccer.passes").transient();
/// Cycles of open play in each of 21 by 14 cells. The key is `(14 * player + row) * 21 + column`.
pub const HEAT: Table<i64> = Table::new("soccer.heat").transient();
/// Passes, shots and calls, as the analyst finds them.
pub const INCIDENTS: Channel<Incident> = Channel::new("soccer.incidents");
/// What the commentator says. Any module may add to it.
pub const COMMENTARY: Channel<Remark> = Channel::new("soccer.commentary");

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors"));

fuss_sdk::protobuf_data!(DESCRIPTORS, "fuss.soccer.v1":
    Action, Analysis, Benches, Clock, Contact, Incident, News, Notebook, Orders, Play, Remark,
    Request, Roster, Speech, Thought, Transcript);

impl Data for World {
    const TYPE_NAME: &'static str = "fuss.soccer.v1.World";
    const DESCRIPTORS: &'static [u8] = DESCRIPTORS;

    fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }

    fn from_bytes(bytes: &[u8]) -> fuss_sdk::Result<Self> {
        let world = Self::decode(bytes)?;
        if !world.players.iter().map(|player| player.id).eq(PlayerId::all()) {
            return Err("it must have the players l1 to r11, in that order".into());
        }
        Ok(world)
    }
}

impl Data for Settings {
    const TYPE_NAME: &'static str = "fuss.soccer.v1.Settings";
    const DESCRIPTORS: &'static [u8] = DESCRIPTORS;

    fn to_bytes(&self) -> Vec<u8> {
        let Self { seed, first_seed, .. } = *self;
        let edition = Some(self.edition).filter(|&edition| edition > 0);
        schema::Settings { options: self.options.changed(), seed, first_seed, edition }
            .encode_to_vec()
    }

    fn from_bytes(bytes: &[u8]) -> fuss_sdk::Result<Self> {
        let schema::Settings { options: changed, seed, first_seed, edition } =
            Message::decode(bytes)?;
        let mut options = crate::settings::Options::default();
        changed.iter().try_for_each(|(name, value)| options.set(name, value))?;
        Ok(Self { seed, edition: edition.unwrap_or(0), ..Self::new(options, first_seed) })
    }
}
