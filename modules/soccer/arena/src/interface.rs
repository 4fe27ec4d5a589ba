//! How agents observe and act. It is the same in all worlds of a batch, whatever their tasks.

use fuss_soccer_model::{PlayerId, ViewWidth};
use serde::Deserialize;

use crate::command::{Command, Kind, Steering};

/// From a quarter turn to the left to one to the right, in steps that the server tells exactly.
const NECK_ANGLES: i64 = 13;
const NECK_STEP_DEGREES: f64 = 15.0;

#[derive(Clone, Deserialize)]
#[serde(default)]
pub struct Interface {
    /// Agents observe their beliefs, and not the true state.
    pub is_noisy: bool,
    /// Observations have the further part of the full layout.
    pub is_full: bool,
    /// Observations have room for teams of this size, or of the tasks' own if that is larger.
    pub team_size: usize,
    pub kinds: Vec<Kind>,
    /// Actions come from a table, which has no places to move to.
    pub is_flat: bool,
    /// Agents use their own neck, view, voice and ears.
    pub steers_head: bool,
}

impl Default for Interface {
    fn default() -> Self {
        let kinds = Kind::COMMANDS[..7].into();
        Self {
            is_noisy: false,
            is_full: false,
            team_size: 0,
            kinds,
            is_flat: false,
            steers_head: false,
        }
    }
}

impl Interface {
    /// Each of the four choices for the head is below its count here. Zero leaves it to the player.
    pub const HEAD_CHOICES: [i64; 4] = [NECK_ANGLES + 1, 3, 256, PlayerId::PER_SIDE as i64 + 1];

    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    /// `kind` is an index among this interface's. The error is for the user.
    pub fn command(
        &self,
        kind: i64,
        arguments: [f64; 2],
        head: [i64; 4],
    ) -> Result<Command, String> {
        let known = usize::try_from(kind).ok().and_then(|index| self.kinds.get(index));
        let last = self.kinds.len().saturating_sub(1);
        let &kind = known.ok_or_else(|| format!("the kind is {kind}. Give 0 to {last}."))?;
        if !arguments.iter().all(|argument| argument.is_finite()) {
            return Err(format!("the arguments are {arguments:?}. Give numbers from -1 to 1."));
        }
        if !head.iter().zip(Self::HEAD_CHOICES).all(|(choice, count)| (0..count).contains(choice)) {
            let counts = Self::HEAD_CHOICES;
            return Err(format!(
                "the head is {head:?}. Give whole numbers from 0 to below {counts:?}."
            ));
        }
        let [neck, view, word, listen_to] = head.map(|choice| (choice > 0).then_some(choice));
        let steering = Steering {
            neck: neck.map(|it| (it - 1 - NECK_ANGLES / 2) as f64 * NECK_STEP_DEGREES),
            view: view.map(|it| if it == 1 { ViewWidth::Normal } else { ViewWidth::Wide }),
            word: word.map(|it| it as u8),
            listen_to: listen_to.map(|it| it as i32),
        };
        Ok(Command { kind, arguments: arguments.map(|it| it.clamp(-1.0, 1.0)), steering })
    }

    pub(crate) fn needs_beliefs(&self) -> bool {
        self.is_noisy
            || self.steers_head
            || self.kinds.iter().any(|kind| !Kind::COMMANDS.contains(kind))
    }

    pub(crate) fn can_move(&self) -> bool {
        !self.is_flat && self.kinds.contains(&Kind::Move)
    }
}
