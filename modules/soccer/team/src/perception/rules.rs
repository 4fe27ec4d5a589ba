//! The server's parameters and player types, as it tells them.

use std::ops::Deref;
use std::sync::Arc;

use fuss_soccer_model::settings::{Options, ServerOptions};
use fuss_soccer_model::{PlayerId, PlayerType, Settings, Vec2, pitch};
use fuss_soccer_wire::agent::PROTOCOL;
use fuss_soccer_wire::parameters;
use fuss_soccer_wire::sexp::Reader;

/// As many as the server allows.
const MOST_TYPES: usize = 1000;

/// What the server has told of its parameters. It dereferences to [`ServerOptions`].
#[derive(Clone, Debug)]
pub struct Rules {
    /// The players of a world for learning share it.
    told: Arc<Told>,
    /// The types of our players, from number 1.
    line_up: [usize; PlayerId::PER_SIDE as usize],
}

#[derive(Clone, Debug)]
struct Told {
    options: Options,
    standard: PlayerType,
    types: Vec<PlayerType>,
    landmarks: Vec<Vec2>,
}

impl Deref for Rules {
    type Target = ServerOptions;

    fn deref(&self) -> &ServerOptions {
        &self.told.options.server
    }
}

impl Told {
    fn new(options: Options, types: Vec<PlayerType>) -> Self {
        let landmarks =
            pitch::landmarks(options.server.goal_width).iter().map(|it| it.pos).collect();
        Self { standard: PlayerType::standard(&options), options, types, landmarks }
    }
}

impl Rules {
    /// Those that hold until the server tells its own.
    pub(crate) fn new() -> Self {
        Self { told: Told::new(Options::default(), Vec::new()).into(), line_up: Default::default() }
    }

    /// As a server with these settings would tell them.
    #[doc(hidden)]
    pub fn told_of(settings: &Settings) -> Self {
        let mut rules = Self::new();
        for message in parameters::messages(settings, PROTOCOL) {
            let mut reader = Reader::new(&message);
            reader.head().and_then(|name| rules.learn(name, reader));
        }
        rules
    }

    /// `reader` is just after the message's name.
    pub(crate) fn learn(&mut self, message: &str, mut reader: Reader) -> Option<()> {
        match message {
            "server_param" => {
                let mut options = self.told.options.clone();
                while let (Some(name), Some(value)) = (reader.head(), reader.finish_list()) {
                    // A parameter that we do not know is one that we do not use.
                    let _ = options.set(&format!("server::{name}"), value.trim());
                }
                self.told = Told::new(options, self.told.types.clone()).into();
            }
            "player_type" if self.types().len() < MOST_TYPES => {
                let kind = read_type(self.told.standard.clone(), reader)?;
                Arc::make_mut(&mut self.told).types.push(kind);
            }
            "change_player_type" => {
                let number = reader.integer()?.try_into().ok()?;
                self.note_type(number, reader.integer()?.try_into().ok()?);
            }
            _ => {}
        }
        Some(())
    }

    /// The teammate with this number has this type.
    #[doc(hidden)]
    pub fn note_type(&mut self, number: usize, kind: usize) {
        self.line_up.get_mut(number.wrapping_sub(1)).into_iter().for_each(|it| *it = kind);
    }

    pub(crate) fn types(&self) -> &[PlayerType] {
        &self.told.types
    }

    pub(crate) fn landmarks(&self) -> &[Vec2] {
        &self.told.landmarks
    }

    /// That of a teammate, or the standard one if we cannot tell who it is.
    pub(crate) fn type_of(&self, number: Option<u32>) -> &PlayerType {
        let index = number.and_then(|it| self.line_up.get((it as usize).checked_sub(1)?));
        index.and_then(|&it| self.types().get(it)).unwrap_or(&self.told.standard)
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
        parameters::set_in_type(&mut kind, name, reader.number()?);
        reader.close()?;
    }
    Some(kind)
}
