//! The blocks of a rescue run. Tables are by id, and a row that is absent means that nothing has
//! happened there.

use libfuss::{Channel, Table, Value, protobuf_data};

use crate::*;

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/rescue.descriptors"));
protobuf_data!(DESCRIPTORS, "fuss.rescue.v1":
    Command, Fire, Hazard, Health, Hearing, Map, Person, Rubble, Ruin, Score, Settings, Sight,
    Subscription, Ward
);

pub const SETTINGS: Value<Settings> = Value::new("rescue.settings");
pub const MAP: Value<Map> = Value::new("rescue.map");
/// The highest id that has been given out.
pub const LAST_ID: Value<i64> = Value::new("rescue.last-id");
pub const SCORE: Value<Score> = Value::new("rescue.score");

/// Where civilians and platoon agents are.
pub const PEOPLE: Table<Person> = Table::new("rescue.people");
/// How they are.
pub const HEALTH: Table<Health> = Table::new("rescue.health");
/// By building.
pub const RUINS: Table<Ruin> = Table::new("rescue.ruins");
/// By road.
pub const RUBBLE: Table<Rubble> = Table::new("rescue.rubble");
/// By refuge.
pub const WARDS: Table<Ward> = Table::new("rescue.wards");
/// By building.
pub const FIRES: Table<Fire> = Table::new("rescue.fires");
/// The litres that a fire brigade's tank lacks.
pub const WATER_USED: Table<i64> = Table::new("rescue.water-used");

/// By agent.
pub const SIGHTS: Table<Sight> = Table::new("rescue.sights");
/// By agent.
pub const HEARINGS: Table<Hearing> = Table::new("rescue.hearings");
/// By agent.
pub const SUBSCRIPTIONS: Table<Subscription> = Table::new("rescue.subscriptions");

/// What agents and civilians ask for.
pub const COMMANDS: Channel<Command> = Channel::new("rescue.commands");
/// Those of a step's commands that count, by agent.
pub const HEEDED: Channel<Command> = Channel::new("rescue.heeded");
/// They take effect in the next step.
pub const HAZARDS: Channel<Hazard> = Channel::new("rescue.hazards");
