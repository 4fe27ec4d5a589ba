//! The server's parameters and player types, and what follows from them for one's own body.

use std::f64::consts::PI;
use std::ops::Deref;

use fuss_soccer_model::settings::{Options, ServerOptions};
use fuss_soccer_model::{PlayerId, PlayerType, Vec2};
use fuss_soccer_wire::sexp::Reader;

use super::{Map, World};

/// As many as the server allows.
const MOST_TYPES: usize = 1000;

/// The server's parameters, under their own names.
#[derive(Clone)]
pub struct Rules {
    options: Options,
    standard: PlayerType,
    types: Vec<PlayerType>,
    /// The types of our players, from number 1.
    line_up: [usize; PlayerId::PER_SIDE as usize],
}

impl Default for Rules {
    fn default() -> Self {
        let options = Options::default();
        let standard = PlayerType::standard(&options);
        Self { options, standard, types: Vec::new(), line_up: Default::default() }
    }
}

impl Deref for Rules {
    type Target = ServerOptions;

    fn deref(&self) -> &ServerOptions {
        &self.options.server
    }
}

impl Rules {
    /// `reader` is just after the message's name.
    pub(crate) fn learn(&mut self, message: &str, mut reader: Reader) -> Option<()> {
        match message {
            "server_param" => {
                while let (Some(name), Some(value)) = (reader.head(), reader.finish_list()) {
                    // A parameter that we do not know is one that we do not use.
                    let _ = self.options.set(&format!("server::{name}"), value.trim());
                }
                self.standard = PlayerType::standard(&self.options);
            }
            "player_type" if self.types.len() < MOST_TYPES => {
                self.types.push(read_type(self.standard.clone(), reader)?);
            }
            "change_player_type" => {
                let index = usize::try_from(reader.integer()?).ok()?.checked_sub(1)?;
                *self.line_up.get_mut(index)? = reader.integer()?.try_into().ok()?;
            }
            _ => {}
        }
        Some(())
    }

    pub(crate) fn types(&self) -> &[PlayerType] {
        &self.types
    }

    /// That of a teammate, or the standard one if we cannot tell who it is.
    pub(crate) fn build_of(&self, number: Option<u32>) -> &PlayerType {
        let index = number.and_then(|it| self.line_up.get((it as usize).checked_sub(1)?));
        index.and_then(|&it| self.types.get(it)).unwrap_or(&self.standard)
    }

    pub(crate) fn top_speed(&self, build: &PlayerType) -> f64 {
        let push = self.max_dash_power * build.dash_power_rate * build.effort_max;
        (push / (1.0 - build.player_decay)).min(build.player_speed_max)
    }

    pub(crate) fn kick_range(&self, build: &PlayerType) -> f64 {
        build.player_size + self.ball_size + build.kickable_margin
    }
}

fn read_type(mut build: PlayerType, mut reader: Reader) -> Option<PlayerType> {
    while let Some(name) = reader.head() {
        let value = reader.number()?;
        reader.close()?;
        *match name {
            "player_speed_max" => &mut build.player_speed_max,
            "stamina_inc_max" => &mut build.stamina_inc_max,
            "player_decay" => &mut build.player_decay,
            "inertia_moment" => &mut build.inertia_moment,
            "dash_power_rate" => &mut build.dash_power_rate,
            "player_size" => &mut build.player_size,
            "kickable_margin" => &mut build.kickable_margin,
            "kick_rand" => &mut build.kick_rand,
            "effort_max" => &mut build.effort_max,
            "kick_power_rate" => &mut build.kick_power_rate,
            _ => continue,
        } = value;
    }
    Some(build)
}

impl World {
    /// The strengths and weaknesses of our own player type.
    pub fn build(&self) -> &PlayerType {
        self.rules.build_of(Some(self.id.number()))
    }

    /// How far from our centre we can kick the ball.
    pub fn kick_range(&self) -> f64 {
        self.rules.kick_range(self.build())
    }

    pub(crate) fn learn(&mut self, message: &str, reader: Reader) {
        if self.rules.learn(message, reader).is_some() && message == "server_param" {
            self.map = Map::new(self.map.home, self.rules.goal_width);
        }
    }

    /// Any nearer, the ball would bounce off us.
    pub(crate) fn body_range(&self) -> f64 {
        self.build().player_size + self.rules.ball_size
    }

    /// By how much our speed divides a turn.
    pub(crate) fn inertia(&self) -> f64 {
        1.0 + self.build().inertia_moment * self.me.vel.length()
    }

    /// The acceleration from a dash straight ahead or, with a negative power, straight back.
    pub(crate) fn thrust(&self, power: f64) -> f64 {
        let rate = if power < 0.0 { self.rules.back_dash_rate } else { 1.0 };
        power * rate * self.build().dash_power_rate * self.me.effort
    }

    pub(crate) fn kick_rate(&self) -> f64 {
        self.kick_rate_at(self.ball.pos - self.me.pos)
    }

    /// The ball's acceleration for each unit of power, which is best close in front.
    pub(crate) fn kick_rate_at(&self, offset: Vec2) -> f64 {
        let gap = (offset.length() - self.body_range()) / self.build().kickable_margin;
        let askew = self.me.bearing(self.me.pos + offset).abs() / PI;
        self.build().kick_power_rate * (1.0 - 0.25 * askew - 0.25 * gap)
    }
}
