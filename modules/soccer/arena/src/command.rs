//! An agent's action: one of the protocol's commands, or one of the built-in team's skills.

use std::f64::consts::PI;

use fuss_soccer_model::pitch::{HALF_LENGTH, HALF_WIDTH};
use fuss_soccer_model::{Polar, Vec2, ViewWidth, wrap};
use fuss_soccer_team::skills::FULL_POWER;
use fuss_soccer_team::{Action, Mind};
use fuss_soccer_wire::player_command::{PlayerCommand, TeamName};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Wait,
    Dash,
    Turn,
    Kick,
    Tackle,
    Catch,
    Move,
    Stride,

    Run,
    Intercept,
    Hold,
    Pass,
    Shoot,
    Builtin,
    GoTo,
    Dribble,
    PassTo,
    TackleTo,
    CatchBall,
}

impl Kind {
    /// Those that are no skills. Each has its own number for its index here.
    pub const COMMANDS: [Self; 8] = {
        use Kind::*;
        [Wait, Dash, Turn, Kick, Tackle, Catch, Move, Stride]
    };
}

/// The arguments lie between -1 and 1.
#[derive(Clone, Copy, Default)]
pub struct Command {
    pub kind: Kind,
    pub arguments: [f64; 2],
    pub(crate) steering: Steering,
}

/// An agent's use of its head. What is `None` is left to the player.
#[derive(Clone, Copy, Default)]
pub struct Steering {
    /// From the body, in degrees.
    pub neck: Option<f64>,
    pub view: Option<ViewWidth>,
    /// It is said in place of the team's call.
    pub word: Option<u8>,
    pub listen_to: Option<i32>,
}

impl Steering {
    pub fn apply(self, mind: &Mind) {
        use PlayerCommand::{AttentionTo, ChangeView, Say, TurnNeck};
        let Self { neck, view, word, listen_to } = self;
        neck.inspect(|neck| mind.send(TurnNeck((neck - mind.me.neck.to_degrees()).round())));
        view.inspect(|&width| mind.send(ChangeView { width, low_quality: Some(false) }));
        word.inspect(|word| mind.send(Say(word.to_string())));
        listen_to.inspect(|&number| mind.send(AttentionTo(Some((TeamName::Our, number)))));
    }
}

impl Command {
    pub(crate) fn power(self) -> f64 {
        FULL_POWER * (self.arguments[1] + 1.0) / 2.0
    }

    pub(crate) fn angle(self) -> f64 {
        PI * self.arguments[0]
    }

    pub(crate) fn point(self) -> Vec2 {
        Vec2::new(self.arguments[0] * HALF_LENGTH, self.arguments[1] * HALF_WIDTH)
    }

    /// A skill comes to nothing here.
    pub(crate) fn raw(self) -> Action {
        let (power, angle, [left, right]) = (self.power(), self.angle(), self.arguments);
        match self.kind {
            Kind::Dash => Action::Dash { power, angle },
            Kind::Turn => Action::Turn { moment: angle },
            Kind::Kick => Action::Kick { power, angle },
            Kind::Tackle => Action::Tackle { angle },
            Kind::Catch => Action::Catch { angle },
            Kind::Move => Action::Move(self.point()),
            Kind::Stride => Action::Stride { left: FULL_POWER * left, right: FULL_POWER * right },
            _ => Action::Wait,
        }
    }

    /// That of its kind among [`Kind::COMMANDS`], and its arguments.
    pub(crate) fn numbers(self) -> [f32; 3] {
        [f32::from(self.kind as u8), self.arguments[0] as f32, self.arguments[1] as f32]
    }

    /// The reverse of [`Self::raw`].
    pub(crate) fn of(action: Action) -> Self {
        let half_turns = |angle| wrap(angle) / PI;
        let polar = |power: f64, angle| [half_turns(angle), 2.0 * power / FULL_POWER - 1.0];
        let (kind, arguments) = match action {
            // Older servers dash backwards with it.
            Action::Dash { power: power @ ..0.0, angle } => (Kind::Dash, polar(-power, angle + PI)),
            Action::Dash { power, angle } => (Kind::Dash, polar(power, angle)),
            Action::Turn { moment } => (Kind::Turn, [half_turns(moment), 0.0]),
            Action::Kick { power, angle } => (Kind::Kick, polar(power, angle)),
            Action::Tackle { angle } => (Kind::Tackle, [half_turns(angle), 0.0]),
            Action::Catch { angle } => (Kind::Catch, [half_turns(angle), 0.0]),
            Action::Move(spot) => (Kind::Move, [spot.x / HALF_LENGTH, spot.y / HALF_WIDTH]),
            Action::Stride { left, right } => {
                (Kind::Stride, [left, right].map(|it| it / FULL_POWER))
            }
            _ => (Kind::Wait, [0.0; 2]),
        };
        Self { kind, arguments: arguments.map(|it| it.clamp(-1.0, 1.0)), ..Self::default() }
    }
}

/// What a client would send for it, with none of the rounding of text.
pub fn exactly(action: Action) -> Option<PlayerCommand> {
    let polar = |length, angle: f64| Polar { length, direction: angle.to_degrees() };
    let leg = |power: f64| Some(polar(power.abs(), if power < 0.0 { PI } else { 0.0 }));
    Some(match action {
        Action::Move(spot) => PlayerCommand::Move(spot),
        Action::Turn { moment } => PlayerCommand::Turn(moment.to_degrees()),
        Action::Dash { power, angle } => PlayerCommand::Dash(polar(power, angle)),
        Action::Stride { left, right } => {
            PlayerCommand::DashLegs { left: leg(left), right: leg(right) }
        }
        Action::Kick { power, angle } => PlayerCommand::Kick(polar(power, angle)),
        Action::Tackle { angle } => {
            PlayerCommand::Tackle { direction: angle.to_degrees(), foul: false }
        }
        Action::Catch { angle } => PlayerCommand::Catch(angle.to_degrees()),
        _ => return None,
    })
}
