//! A scenario for learning: who plays, where they start, and what ends an episode.

use std::collections::BTreeMap;

use fuss_sdk::{Random, Result};
use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{PlayerId, Settings, Side};
use serde::Deserialize;

const FORMAT: u32 = 1;

/// What a task's own parameters are laid over. All players are of the default type.
const DEFAULTS: [(&str, &str); 8] = [
    ("server::synch_mode", "true"),
    ("server::auto_mode", "true"),
    ("server::kick_off_wait", "5"),
    ("server::nr_extra_halfs", "0"),
    ("server::penalty_shoot_outs", "false"),
    ("server::keepaway_start", "-1"),
    ("player::allow_mult_default_type", "true"),
    ("player::random_seed", "0"),
];

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    Match,
    Offence,
    Keepaway,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Controller {
    #[default]
    Agent,
    Builtin,
    Nobody,
}

/// A number, or the two between which one is drawn.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "give a number, or a list of the least and the most")]
pub enum Range {
    Exactly(f64),
    Between(f64, f64),
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    pub by: Controller,
    pub x: Range,
    pub y: Range,
    /// In degrees, from facing the ball.
    pub facing: Range,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BallStart {
    pub x: Range,
    pub y: Range,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    format: Option<u32>,
    game: Game,
    cycles: Option<std::num::NonZeroU32>,
    #[serde(default)]
    ball: BallStart,
    players: BTreeMap<String, Start>,
    #[serde(default)]
    parameters: BTreeMap<String, serde_json::Value>,
}

pub struct Task {
    pub(crate) game: Game,
    /// After which an episode is cut off.
    pub(crate) cycles: u32,
    pub(crate) ball: BallStart,
    pub(crate) players: BTreeMap<PlayerId, Start>,
    pub(crate) settings: Settings,
    pub agents: Vec<PlayerId>,
    /// Agents observe their beliefs, and not the true state.
    pub(crate) is_noisy: bool,
    /// Agents choose among skills, and not commands.
    pub(crate) has_skills: bool,
}

impl Task {
    pub fn from_json(text: &str, is_noisy: bool, has_skills: bool) -> Result<Self> {
        let written: Written =
            serde_path_to_error::deserialize(serde_json::from_str::<serde_json::Value>(text)?)?;
        if written.format.is_some_and(|format| format != FORMAT) {
            return Err(format!("this release reads tasks of format {FORMAT}").into());
        }
        let mut options = Options::default();
        DEFAULTS.iter().try_for_each(|(name, value)| options.set(name, value))?;
        options.server.keepaway = written.game == Game::Keepaway;
        options.server.use_offside = !options.server.keepaway;
        for (name, value) in &written.parameters {
            options.set(name, &value.as_str().map_or(value.to_string(), String::from))?;
        }
        let player = |(name, start): (String, Start)| match PlayerId::from_name(&name)
            .filter(|id| id.name() == name)
        {
            Some(id) => Ok((id, start)),
            None => Err(format!("there is no player {name:?}. Give l1 to l11, or r1 to r11.")),
        };
        let players: BTreeMap<_, _> =
            written.players.into_iter().map(player).collect::<std::result::Result<_, _>>()?;
        let agents = Vec::from_iter(
            players.iter().filter(|it| it.1.by == Controller::Agent).map(|it| *it.0),
        );
        if agents.is_empty() {
            return Err("no player is an agent. Give at least one `by = \"agent\"`.".into());
        }
        let (game, ball, settings) = (written.game, written.ball, Settings::new(options, 0));
        let cycles = written.cycles.map_or(u32::MAX, u32::from);
        Ok(Self { game, cycles, ball, players, settings, agents, is_noisy, has_skills })
    }

    /// An observation has room for this many teammates, and as many opponents and one more.
    pub(crate) fn most_mates(&self) -> usize {
        let count = |side| self.players.keys().filter(|id| id.side() == side).count();
        count(Side::Left).max(count(Side::Right)) - 1
    }

    /// Whether the player needs senses and beliefs.
    pub(crate) fn has_brain(&self, id: PlayerId) -> bool {
        match self.players.get(&id).map(|start| start.by) {
            Some(Controller::Agent) => self.is_noisy || self.has_skills,
            by => by == Some(Controller::Builtin),
        }
    }
}

impl Default for Range {
    fn default() -> Self {
        Self::Exactly(0.0)
    }
}

impl Range {
    pub fn middle(self) -> f64 {
        match self {
            Self::Exactly(number) => number,
            Self::Between(low, high) => low.midpoint(high),
        }
    }

    pub fn draw(self, random: &mut Random) -> f64 {
        match self {
            Self::Exactly(number) => number,
            Self::Between(low, high) => random.uniform(low, high),
        }
    }
}
