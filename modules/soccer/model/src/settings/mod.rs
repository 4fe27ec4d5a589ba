//! The parameters of a match, under rcssserver's names, and what follows from them.

mod parameter;
mod player;
mod player_type;
mod server;
mod trades;

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::ops::Deref;
use std::time::Duration;

use fuss_sdk::{Random, did_you_mean};

#[doc(hidden)]
pub use self::parameter::{Parameter, Setting};
pub use self::player::{CsvOptions, PlayerOptions};
pub use self::player_type::PlayerType;
pub use self::server::ServerOptions;
use crate::{Player, Vec2};

/// Every parameter, as a user gives them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Those named `server::`.
    pub server: ServerOptions,
    /// Those named `player::`.
    pub player: PlayerOptions,
    /// Those named `CSVSaver::`.
    pub csv: CsvOptions,
}

impl Options {
    /// Group by group, in the order in which they are declared.
    #[doc(hidden)]
    pub fn parameters() -> impl Iterator<Item = &'static Parameter> + Clone {
        [server::SERVER, player::PLAYER, player::CSV].into_iter().flatten()
    }

    /// `name` is a whole one, such as `server::half_time`.
    #[doc(hidden)]
    pub fn parameter(name: &str) -> Result<&'static Parameter, String> {
        Self::parameters().find(|known| known.full_name == name).ok_or_else(|| {
            // Without the group, whose letters every name shares.
            let short = name.rsplit("::").next().unwrap_or(name);
            let hint = did_you_mean(short, Self::parameters().map(Parameter::name));
            let hint = Self::parameters()
                .find(|known| hint.contains(&format!("`{}`", known.name())))
                .map_or(hint.clone(), |known| hint.replace(known.name(), known.full_name));
            format!("there is no parameter {name:?}. {hint}")
        })
    }

    /// Sets a parameter, such as `server::half_time`, from its text. The error is for a user to read.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        Self::parameter(name)?.set(self, text)
    }

    /// The parameters that differ from their defaults, in a form that [`Options::set`] takes.
    #[doc(hidden)]
    pub fn changed(&self) -> BTreeMap<String, String> {
        let defaults = Self::default();
        let changed = Self::parameters().filter(|p| p.get(self) != p.get(&defaults));
        changed.map(|p| (p.full_name.to_owned(), p.get(self).to_string())).collect()
    }
}

/// The options, with all that the seed makes of them. Nothing here changes during a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// They can also be read directly, as in `settings.server.half_time`.
    pub options: Options,
    /// The run's seed.
    pub seed: u64,
    /// The one with which the match began, and from which its weather is drawn.
    pub(crate) first_seed: u64,
    /// That of FUSS's modules with which the match began.
    #[doc(hidden)]
    pub edition: u32,
    /// Never empty. The first is the default type.
    pub types: Vec<PlayerType>,
    /// As it blows in the first half.
    pub wind: Vec2,
    /// The most that a gust adds to each coordinate of the wind.
    pub wind_noise: f64,
}

impl Settings {
    /// Draws the player types and the weather.
    pub fn new(mut options: Options, seed: u64) -> Self {
        if options.player.random_seed < 0 {
            options.player.random_seed = (seed % (1 << 31)) as i32;
        }
        let server = &options.server;
        let mut random = Random::new(seed, "weather", 0, 0);
        let (wind, wind_noise) = if server.wind_none {
            (Vec2::ZERO, 0.0)
        } else if server.wind_random {
            let wind = Vec2::polar(random.uniform(0.0, 100.0), random.uniform(-PI, PI));
            (wind, random.uniform(0.0, 0.5))
        } else {
            (Vec2::polar(server.wind_force, server.wind_dir.to_radians()), server.wind_rand)
        };
        let types = trades::draw_types(&options);
        Self {
            types,
            options,
            seed,
            first_seed: seed,
            edition: fuss_sdk::EDITION,
            wind,
            wind_noise,
        }
    }

    /// For the same match, going on with other options or another seed. Its players keep their
    /// types, so the `player::` options stay as they were.
    #[doc(hidden)]
    pub fn restored(&self, options: Options, seed: u64) -> Self {
        let options = Options { player: self.options.player.clone(), ..options };
        Self { seed, edition: self.edition, ..Self::new(options, self.first_seed) }
    }

    /// The type that a player has now.
    pub fn type_of(&self, player: &Player) -> &PlayerType {
        self.types.get(player.player_type as usize).unwrap_or(&self.types[0])
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Options::default(), 0)
    }
}

impl Deref for Settings {
    type Target = Options;

    fn deref(&self) -> &Options {
        &self.options
    }
}

impl ServerOptions {
    /// Without a referee, only the trainer changes the play mode.
    pub fn has_referee(&self) -> bool {
        !self.coach || self.coach_w_referee
    }

    /// Whether a trainer may connect.
    pub fn allows_trainer(&self) -> bool {
        self.coach || self.coach_w_referee
    }

    /// The length of a cycle in the match's own time.
    pub fn cycle_length(&self) -> Duration {
        Duration::from_millis(self.simulator_step.unsigned_abs().into())
    }

    /// The length of a half. If it is not positive, the match has no end.
    pub fn half_cycles(&self) -> i64 {
        self.cycles_in(self.half_time)
    }

    /// The length of a half of extra time.
    pub fn extra_half_cycles(&self) -> i64 {
        self.cycles_in(self.extra_half_time.max(0))
    }

    /// The time at which the normal halves are over.
    pub fn normal_cycles(&self) -> i64 {
        self.half_cycles() * i64::from(self.nr_normal_halfs)
    }

    /// The time at which the extra halves are over too.
    pub fn full_cycles(&self) -> i64 {
        self.normal_cycles() + self.extra_half_cycles() * i64::from(self.nr_extra_halfs)
    }

    fn cycles_in(&self, seconds: i32) -> i64 {
        (f64::from(seconds) * 1000.0 / f64::from(self.simulator_step) + 0.5) as i64
    }
}
