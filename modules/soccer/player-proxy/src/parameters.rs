//! What a scenario can tell a player proxy.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use fuss_soccer_model::Side;
use fuss_soccer_wire::agent::team_name;
use fuss_soccer_wire::init::PROTOCOLS;
use serde::{Deserialize, Deserializer, de};

#[derive(Deserialize)]
#[serde(default)]
pub struct Parameters {
    pub(crate) listen: IpAddr,
    /// The first of three ports, for a proxy that is not to use the match's own. Zero is any.
    pub(crate) port: Option<u16>,
    /// Serve only the team on this side.
    #[serde(deserialize_with = "side")]
    pub(crate) side: Option<Side>,
    /// Serve only players of these protocols: the oldest and the newest.
    #[serde(deserialize_with = "protocols")]
    pub(crate) protocols: (u32, u32),
    /// How long synch mode waits for `(done)`. `None` is for ever.
    #[serde(deserialize_with = "patience")]
    pub(crate) synch_wait: Option<Duration>,
    /// The match ends when it has waited in vain more often than this in a row, unless it is zero.
    pub(crate) miss_limit: u32,
    /// Hold the first step for this many players. No others are then waited for.
    pub(crate) expect_players: Option<usize>,
    /// The names of the built-in teams that play inside this proxy.
    pub(crate) builtin: BuiltIn,
    pub(crate) team_files: TeamFiles,
    /// The deepest layer of reasons that built-in players give. Zero is none.
    pub(crate) disclose: u32,
    pub(crate) quiet: bool,
}

/// Their text, so that a recording or a checkpoint has them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TeamFiles {
    pub(crate) left: String,
    pub(crate) right: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct BuiltIn {
    #[serde(deserialize_with = "name")]
    left: Option<String>,
    #[serde(deserialize_with = "name")]
    right: Option<String>,
}

impl BuiltIn {
    pub(crate) fn has_any(&self) -> bool {
        self.left.is_some() || self.right.is_some()
    }

    pub(crate) fn on(&self, side: Side) -> Option<&String> {
        side.pick(&self.left, &self.right).as_ref()
    }
}

impl Default for Parameters {
    /// The wait and the limit are rcssserver's.
    fn default() -> Self {
        Self {
            listen: Ipv4Addr::LOCALHOST.into(),
            port: None,
            side: None,
            protocols: PROTOCOLS.into_inner(),
            synch_wait: Some(Duration::from_millis(1250)),
            miss_limit: 20,
            expect_players: None,
            builtin: BuiltIn::default(),
            team_files: TeamFiles::default(),
            disclose: 0,
            quiet: false,
        }
    }
}

fn name<'de, D: Deserializer<'de>>(text: D) -> Result<Option<String>, D::Error> {
    team_name(&String::deserialize(text)?).map(Some).map_err(de::Error::custom)
}

fn side<'de, D: Deserializer<'de>>(text: D) -> Result<Option<Side>, D::Error> {
    match String::deserialize(text)?.to_lowercase().as_str() {
        "left" => Ok(Some(Side::Left)),
        "right" => Ok(Some(Side::Right)),
        other => Err(de::Error::unknown_variant(other, &["left", "right"])),
    }
}

fn protocols<'de, D: Deserializer<'de>>(pair: D) -> Result<(u32, u32), D::Error> {
    let (oldest, newest) = Deserialize::deserialize(pair)?;
    if oldest <= newest && PROTOCOLS.contains(&oldest) && PROTOCOLS.contains(&newest) {
        return Ok((oldest, newest));
    }
    let (first, last) = PROTOCOLS.into_inner();
    Err(de::Error::custom(format!("give the oldest and then the newest, from {first} to {last}")))
}

fn patience<'de, D: Deserializer<'de>>(text: D) -> Result<Option<Duration>, D::Error> {
    let text = String::deserialize(text)?;
    if text.eq_ignore_ascii_case("forever") {
        return Ok(None);
    }
    humantime::parse_duration(&text).map(Some).map_err(|_| {
        de::Error::custom(format!("{text:?} is no time. Give one such as \"5s\", or \"forever\"."))
    })
}

#[test]
fn a_range_of_protocols_runs_upwards_within_those_that_are_spoken() {
    use serde::de::IntoDeserializer;
    let read = |pair: [u32; 2]| -> Result<_, de::value::Error> {
        protocols(pair.to_vec().into_deserializer())
    };
    assert_eq!(read([7, 14]), Ok((7, 14)));
    assert!([[14, 7], [15, 25], [6, 9]].into_iter().all(|pair| read(pair).is_err()));
}
