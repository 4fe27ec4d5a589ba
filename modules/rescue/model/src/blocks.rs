//! The blocks of a rescue run. Tables are by id, and a row that is absent means that nothing has
//! happened there.

use fuss_sdk::{Channel, Table, Value, protobuf_data};

use crate::*;

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors"));
protobuf_data!(DESCRIPTORS, "fuss.rescue.v1":
    Command, Fire, Hazard, Health, Hearing, Map, Person, Rubble, Ruin, Score, Settings, Sight,
    Subscription, Ward
);

/// They are written once, in the setup phase.
pub const SETTINGS: Value<Settings> = Value::new("rescue.settings");
/// It is written once, in the setup phase.
pub const MAP: Value<Map> = Value::new("rescue.map");
/// The highest id that has been given out. Raise it to give a new blockade its id.
pub const LAST_ID: Value<i64> = Value::new("rescue.last-id");
/// How the city stood at the end of the last step.
pub const SCORE: Value<Score> = Value::new("rescue.score");

/// Where civilians and platoon agents are.
pub const PEOPLE: Table<Person> = Table::new("rescue.people");
/// How civilians and platoon agents are.
pub const HEALTH: Table<Health> = Table::new("rescue.health");
/// How buildings are broken.
pub const RUINS: Table<Ruin> = Table::new("rescue.ruins");
/// The blockades, by road.
pub const RUBBLE: Table<Rubble> = Table::new("rescue.rubble");
/// The patients, by refuge.
pub const WARDS: Table<Ward> = Table::new("rescue.wards");
/// How buildings burn.
pub const FIRES: Table<Fire> = Table::new("rescue.fires");
/// The litres that a fire brigade's tank lacks.
pub const WATER_USED: Table<i64> = Table::new("rescue.water-used");

/// What each agent sees.
pub const SIGHTS: Table<Sight> = Table::new("rescue.sights");
/// What each agent has heard.
pub const HEARINGS: Table<Hearing> = Table::new("rescue.hearings");
/// The channels to which each agent listens.
pub const SUBSCRIPTIONS: Table<Subscription> = Table::new("rescue.subscriptions");

/// What agents and civilians ask for.
pub const COMMANDS: Channel<Command> = Channel::new("rescue.commands");
/// Those of a step's commands that count, in the order of their agents' ids.
pub const HEEDED: Channel<Command> = Channel::new("rescue.heeded");
/// What befalls the people in buildings. It takes effect in the next step.
pub const HAZARDS: Channel<Hazard> = Channel::new("rescue.hazards");
