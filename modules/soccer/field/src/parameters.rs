//! What a scenario can tell the field.

use std::fmt;

use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{PlayerId, World};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Field;

/// rcssserver's options, group by group, and the players who are to fail.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Parameters {
    #[serde(deserialize_with = "server")]
    server: Options,
    #[serde(deserialize_with = "player")]
    player: Options,
    #[serde(rename = "CSVSaver", deserialize_with = "csv")]
    csv: Options,
    disable: Vec<Breakdown>,
}

impl From<Parameters> for Field {
    fn from(Parameters { server: mut options, player, csv, disable }: Parameters) -> Self {
        (options.player, options.csv) = (player.player, csv.csv);
        Self { options, breakdowns: disable }
    }
}

fn server<'de, D: Deserializer<'de>>(table: D) -> Result<Options, D::Error> {
    table.deserialize_map(Group("server"))
}

fn player<'de, D: Deserializer<'de>>(table: D) -> Result<Options, D::Error> {
    table.deserialize_map(Group("player"))
}

fn csv<'de, D: Deserializer<'de>>(table: D) -> Result<Options, D::Error> {
    table.deserialize_map(Group("CSVSaver"))
}

struct Group(&'static str);

impl<'de> Visitor<'de> for Group {
    type Value = Options;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a table of {}:: parameters", self.0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Options, A::Error> {
        let mut options = Options::default();
        while let Some(name) = table.next_key::<String>()? {
            table.next_value_seed(Assignment(&mut options, format!("{}::{name}", self.0)))?;
        }
        Ok(options)
    }
}

/// Sets a parameter while its value is being read, so that a mistake is reported at its line.
struct Assignment<'a>(&'a mut Options, String);

impl<'de> DeserializeSeed<'de> for Assignment<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        let value = Value::deserialize(value)?;
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        self.0.set(&self.1, &text).map_err(de::Error::custom)
    }
}

/// A player who leaves the pitch for good at a chosen time: `l7@3000`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Breakdown {
    player: PlayerId,
    time: u32,
}

impl Breakdown {
    pub fn apply(&self, world: &mut World) {
        if world.clock.time >= self.time && world[self.player].on_pitch {
            world.take_off(self.player);
        }
    }
}

impl TryFrom<String> for Breakdown {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parsed = text.to_lowercase().split_once('@').and_then(|(player, time)| {
            Some(Self { player: PlayerId::from_name(player)?, time: time.parse().ok()? })
        });
        parsed.ok_or_else(|| format!("{text:?} is no player and cycle. Write it as in l7@3000."))
    }
}
