//! The server's parameters and player types, as it tells them.

use std::ops::Deref;

use fuss_soccer_model::settings::{Options, ServerOptions};
use fuss_soccer_model::{PlayerId, PlayerType};
use fuss_soccer_wire::sexp::Reader;

/// As many as the server allows.
const MOST_TYPES: usize = 1000;

/// What the server has told of its parameters. It dereferences to [`ServerOptions`].
#[derive(Clone, Debug)]
pub struct Rules {
    options: Options,
    standard: PlayerType,
    types: Vec<PlayerType>,
    /// The types of our players, from number 1.
    line_up: [usize; PlayerId::PER_SIDE as usize],
}

impl Deref for Rules {
    type Target = ServerOptions;

    fn deref(&self) -> &ServerOptions {
        &self.options.server
    }
}

impl Rules {
    /// Those that hold until the server tells its own.
    pub(crate) fn new() -> Self {
        let options = Options::default();
        let standard = PlayerType::standard(&options);
        Self { options, standard, types: Vec::new(), line_up: Default::default() }
    }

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
    pub(crate) fn type_of(&self, number: Option<u32>) -> &PlayerType {
        let index = number.and_then(|it| self.line_up.get((it as usize).checked_sub(1)?));
        index.and_then(|&it| self.types.get(it)).unwrap_or(&self.standard)
    }

    pub(crate) fn top_speed(&self, kind: &PlayerType) -> f64 {
        let push = self.max_dash_power * kind.dash_power_rate * kind.effort_max;
        (push / (1.0 - kind.player_decay)).min(kind.player_speed_max)
    }

    pub(crate) fn kick_range(&self, kind: &PlayerType) -> f64 {
        kind.player_size + self.ball_size + kind.kickable_margin
    }
}

fn read_type(mut kind: PlayerType, mut reader: Reader) -> Option<PlayerType> {
    while let Some(name) = reader.head() {
        let value = reader.number()?;
        reader.close()?;
        *match name {
            "player_speed_max" => &mut kind.player_speed_max,
            "stamina_inc_max" => &mut kind.stamina_inc_max,
            "player_decay" => &mut kind.player_decay,
            "inertia_moment" => &mut kind.inertia_moment,
            "dash_power_rate" => &mut kind.dash_power_rate,
            "player_size" => &mut kind.player_size,
            "kickable_margin" => &mut kind.kickable_margin,
            "kick_rand" => &mut kind.kick_rand,
            "effort_max" => &mut kind.effort_max,
            "kick_power_rate" => &mut kind.kick_power_rate,
            "extra_stamina" => &mut kind.extra_stamina,
            "effort_min" => &mut kind.effort_min,
            "foul_detect_probability" => &mut kind.foul_detect_probability,
            "catchable_area_l_stretch" => &mut kind.catchable_area_l_stretch,
            _ => continue,
        } = value;
    }
    Some(kind)
}
