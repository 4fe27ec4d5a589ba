//! All that one player sends in a cycle.

use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{Head, Player, PlayerId, Polar};
use fuss_soccer_team::Action;
use fuss_soccer_wire::intent::Intent;
use fuss_soccer_wire::player_command::PlayerCommand;

#[derive(Default)]
pub struct Input {
    pub intent: Intent,
    pub words: Option<String>,
}

impl Input {
    /// Of the commands that are not for the body, only those that a brain sends are heeded.
    pub fn new(
        commands: impl IntoIterator<Item = PlayerCommand>,
        player: &Player,
        server: &ServerOptions,
    ) -> Self {
        let mut input = Self::default();
        for command in commands {
            match input.intent.obey(command, player, server) {
                Some(PlayerCommand::Say(text)) => input.words = Some(text),
                Some(PlayerCommand::AttentionTo(whom)) => {
                    let attention =
                        whom.and_then(|(_, number)| PlayerId::new(player.side(), number));
                    input.intent.orders.head = Some(Head { attention, ..player.head });
                }
                _ => {}
            }
        }
        input
    }
}

/// What a client would send for it, with none of the rounding of text.
pub fn command_for(action: Action) -> Option<PlayerCommand> {
    let polar = |length, angle: f64| Polar { length, direction: angle.to_degrees() };
    Some(match action {
        Action::Move(spot) => PlayerCommand::Move(spot),
        Action::Turn { moment } => PlayerCommand::Turn(moment.to_degrees()),
        Action::Dash { power, angle } => PlayerCommand::Dash(polar(power, angle)),
        Action::Kick { power, angle } => PlayerCommand::Kick(polar(power, angle)),
        Action::Tackle { angle } => {
            PlayerCommand::Tackle { direction: angle.to_degrees(), foul: false }
        }
        Action::Catch { angle } => PlayerCommand::Catch(angle.to_degrees()),
        _ => return None,
    })
}
