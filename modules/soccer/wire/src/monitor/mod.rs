//! The monitor protocol, whose messages are also the records of a game log.

pub mod command;
pub mod comms;
pub mod notes;
pub mod show;

use fuss_soccer_model::Settings;

use crate::parameters;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    /// Monitor protocol 3, 4 or 5.
    Text(i32),
    Json,
}

impl Format {
    /// `None` for the binary protocols 1 and 2, and for those that do not exist.
    pub fn of_monitor(protocol: i32) -> Option<Self> {
        match protocol {
            -1 => Some(Self::Json),
            3..=5 => Some(Self::Text(protocol)),
            _ => None,
        }
    }

    /// A text log's version is one more than that of the protocol whose frames it holds.
    pub fn of_game_log(version: i32) -> Option<Self> {
        match version {
            -1 => Some(Self::Json),
            4..=6 => Some(Self::Text(version - 1)),
            _ => None,
        }
    }

    /// What a monitor or a log gets first.
    pub fn parameters(self, settings: &Settings) -> Vec<String> {
        match self {
            Self::Text(_) => parameters::messages(settings, parameters::ALL),
            Self::Json => parameters::json_messages(settings),
        }
    }
}

/// The text with a space for each character that could end a line or steer a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}

/// The text as a JSON string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Left's goalie has just kicked, and points. Right's first player has been sent off.
#[cfg(test)]
pub(crate) fn example() -> (fuss_soccer_model::World, Settings) {
    use fuss_soccer_model::{Arm, Clock, PlayMode, PlayerId, Polar, Vec2, World, events};

    let settings = Settings::default();
    let mut world = World::new(&settings);
    (world.clock, world.mode) = (Clock { time: 7, stoppage: 2 }, PlayMode::PlayOn);
    (world.left.name, world.left.score) = ("Left".into(), 1);
    world.ball.pos = Vec2::new(1.33185678, -0.5);
    world.players[11].cards = 2;
    let goalie = &mut world.players[0];
    (goalie.on_pitch, goalie.goalie, goalie.events) = (true, true, events::KICK);
    (goalie.body, goalie.counts.kicks) = (1.0, 3);
    goalie.arm = Some(Arm { target: Vec2::new(4.0, 5.0), age: 0 });
    goalie.head.focus = Some(Polar { length: 12.0, direction: 0.5 });
    goalie.head.attention = PlayerId::from_name("r2");
    (world, settings)
}
