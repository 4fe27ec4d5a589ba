//! A scenario for learning: who plays, where they start, and what ends an episode.

use std::collections::BTreeMap;
use std::sync::Arc;

use fuss_sdk::Random;
use fuss_soccer_charging::ChargingReferee;
use fuss_soccer_model::settings::Options;
use fuss_soccer_model::{PlayMode, PlayerId, Settings, Side};
use fuss_soccer_team::{Agreement, Brain};
use fuss_soccer_wire::agent::Agent;
use serde::Deserialize;
use serde_json::Value;

type Result<T = (), E = fuss_sdk::Error> = std::result::Result<T, E>;

const FORMAT: u32 = 1;
const MOST_GOALS: i64 = 1000;

/// What a task's own parameters are laid over.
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
    /// An index among the player types.
    #[serde(rename = "type")]
    pub kind: Option<Range>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BallStart {
    pub x: Range,
    pub y: Range,
    pub vx: Range,
    pub vy: Range,
}

/// The text of each one's team file. Empty is the default team's.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Teams {
    left: String,
    right: String,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Types {
    #[default]
    Default,
    /// Those that the built-in team's coach would choose.
    Coach,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    format: Option<u32>,
    game: Game,
    cycles: Option<std::num::NonZeroU32>,
    mode: Option<String>,
    #[serde(default)]
    time: Range,
    score: Option<Score>,
    ball: Option<BallStart>,
    players: BTreeMap<String, Start>,
    #[serde(default)]
    types: Types,
    #[serde(default)]
    teams: Teams,
    #[serde(default)]
    parameters: BTreeMap<String, Value>,
    charging: Option<ChargingReferee>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Score {
    pub left: Range,
    pub right: Range,
}

pub struct Task {
    /// As it was given.
    pub json: String,
    pub(crate) game: Game,
    /// After which an episode is cut off.
    pub(crate) cycles: u32,
    /// `None` for the game's own.
    pub(crate) mode: Option<PlayMode>,
    pub(crate) time: Range,
    pub(crate) score: Option<Score>,
    pub(crate) ball: BallStart,
    pub(crate) players: BTreeMap<PlayerId, Start>,
    pub(crate) types: Types,
    /// The left team's and the right one's.
    pub(crate) agreements: [Arc<Agreement>; 2],
    pub(crate) options: Options,
    pub(crate) charging: Option<ChargingReferee>,
    /// The parameters that each episode draws.
    ranges: Vec<(String, Range)>,
    pub agents: Vec<PlayerId>,
}

impl Task {
    pub fn from_json(json: &str) -> Result<Self> {
        let mut unknown = None;
        let mut note = |key: serde_ignored::Path| unknown = Some(key.to_string().replace("?.", ""));
        let content =
            serde_ignored::Deserializer::new(serde_json::from_str::<Value>(json)?, &mut note);
        let written: Written = serde_path_to_error::deserialize(content)?;
        if let Some(key) = unknown {
            return Err(format!("there is no {key}. Check its spelling.").into());
        }
        if written.format.is_some_and(|format| format != FORMAT) {
            return Err(format!("this release reads tasks of format {FORMAT}").into());
        }
        let mode = written.mode.as_deref().map(|name| opening(name, written.game)).transpose()?;
        let (options, ranges) = written.read_parameters(mode)?;
        written.check_numbers(&options, mode)?;
        let Written { game, cycles, time, score, ball, players, types, teams, charging, .. } =
            written;
        let player = |(name, start): (String, Start)| match PlayerId::from_name(&name)
            .filter(|id| id.name() == name)
        {
            Some(id) => Ok((id, start)),
            None => Err(format!("there is no player {name:?}. Give l1 to l11, or r1 to r11.")),
        };
        let players: BTreeMap<_, _> = players.into_iter().map(player).collect::<Result<_, _>>()?;
        let agents = Vec::from_iter(
            players.iter().filter(|it| it.1.by == Controller::Agent).map(|it| *it.0),
        );
        if agents.is_empty() {
            return Err("no player is an agent. Give at least one `by = \"agent\"`.".into());
        }
        let agreements =
            [Brain::agree("teams.left", &teams.left)?, Brain::agree("teams.right", &teams.right)?];
        let (json, cycles) = (json.into(), cycles.map_or(u32::MAX, u32::from));
        Ok(Self {
            json,
            game,
            cycles,
            mode,
            time,
            score,
            ball: ball.unwrap_or_default(),
            players,
            types,
            agreements,
            options,
            charging,
            ranges,
            agents,
        })
    }

    /// That of the larger team.
    pub fn team_size(&self) -> usize {
        let count = |side| self.players.keys().filter(|id| id.side() == side).count();
        count(Side::Left).max(count(Side::Right))
    }

    /// Whether its episodes differ in their parameters, player types or weather.
    pub(crate) fn has_drawn_settings(&self) -> bool {
        !self.ranges.is_empty()
            || self.options.player.random_seed < 0
            || self.options.server.wind_random
    }

    pub(crate) fn settings(&self, seed: u64) -> Settings {
        let mut options = self.options.clone();
        for (name, range) in &self.ranges {
            // Each by its name, so that one more range changes no other.
            let random = Random::new(seed, name, 0, 0);
            if options.set(name, &range.draw(&mut random.clone()).to_string()).is_err() {
                options.set(name, &range.draw_whole(&mut random.clone()).to_string()).ok();
            }
        }
        Settings::new(options, seed)
    }
}

impl Written {
    fn read_parameters(&self, mode: Option<PlayMode>) -> Result<(Options, Vec<(String, Range)>)> {
        let (mut options, mut ranges) = (Options::default(), Vec::new());
        DEFAULTS.iter().try_for_each(|(name, value)| options.set(name, value))?;
        options.server.keepaway = self.game == Game::Keepaway;
        options.server.use_offside = !options.server.keepaway;
        if self.types == Types::Coach || self.players.values().any(|start| start.kind.is_some()) {
            options.player.random_seed = -1;
        }
        if mode == Some(PlayMode::BeforeKickOff) {
            options.server.connect_wait = options.server.kick_off_wait;
        }
        for (name, value) in &self.parameters {
            let Value::Array(ends) = value else {
                options.set(name, &value.as_str().map_or(value.to_string(), String::from))?;
                continue;
            };
            let range = Range::deserialize(value).map_err(|fault| format!("{name}: {fault}"))?;
            ends.iter().try_for_each(|end| options.set(name, &end.to_string()))?;
            ranges.push((name.clone(), range));
        }
        Ok((options, ranges))
    }

    fn check_numbers(&self, options: &Options, mode: Option<PlayMode>) -> Result {
        let check = |key: &str, range: Range, end: i64| match range.is_within(end) {
            true => Ok(()),
            false => Err(format!("{key} must be from 0 to {}.", end - 1)),
        };
        let end_of_play = Some(options.server.normal_cycles()).filter(|&cycles| cycles > 0);
        check("time", self.time, end_of_play.unwrap_or(i32::MAX.into()))?;
        if mode == Some(PlayMode::BeforeKickOff) && !self.time.is_within(1) {
            return Err("a task that begins before the kick-off can have no `time`.".into());
        }
        let needs_spot =
            |mode: &PlayMode| mode.taker().is_some() && !matches!(mode, PlayMode::KickOff(_));
        if let Some(mode) = mode.filter(needs_spot).filter(|_| self.ball.is_none()) {
            Err(format!(
                "a {} is taken where the ball lies. Give the task a `ball`.",
                mode.name()
            ))?;
        }
        let Score { left, right } = self.score.unwrap_or_default();
        check("score.left", left, MOST_GOALS).and(check("score.right", right, MOST_GOALS))?;
        for (name, start) in &self.players {
            let (key, types) = (format!("players.{name}.type"), options.player.player_types.into());
            start.kind.into_iter().try_for_each(|kind| check(&key, kind, types))?;
        }
        Ok(())
    }
}

fn opening(name: &str, game: Game) -> Result<PlayMode, String> {
    let is_possible = |mode: &PlayMode| match game {
        _ if *mode == PlayMode::PlayOn => true,
        Game::Match => mode.taker().is_some() || *mode == PlayMode::BeforeKickOff,
        Game::Offence => mode.taker().is_some(),
        Game::Keepaway => false,
    };
    PlayMode::from_name(name).filter(is_possible).ok_or_else(|| {
        format!(
            "this game cannot begin in the mode {name:?}. Give play_on or, but for keepaway, a kick-off, \
             kick-in, corner, goal kick or free kick, as in corner_kick_l. A match may also begin with before_kick_off."
        )
    })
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

    fn ends(self) -> [f64; 2] {
        match self {
            Self::Exactly(number) => [number; 2],
            Self::Between(one, other) => [one.min(other), one.max(other)],
        }
    }

    fn is_within(self, end: i64) -> bool {
        self.ends().iter().all(|it| (0.0..end as f64).contains(it))
    }

    /// Either end is as likely as any number between.
    pub fn draw_whole(self, random: &mut Random) -> i64 {
        let [least, most] = self.ends().map(|end| end as i32 as i64);
        least + random.below((most - least + 1) as usize) as i64
    }

    pub fn draw(self, random: &mut Random) -> f64 {
        match self {
            Self::Exactly(number) => number,
            Self::Between(low, high) => random.uniform(low, high),
        }
    }
}
