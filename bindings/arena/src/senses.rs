//! What a player proxy does for a player with a brain: its senses, and the reading of its commands.

use fuss_soccer_model::action::{Kind, Tackle};
use fuss_soccer_model::pitch::Landmark;
use fuss_soccer_model::{Orders, Player, PlayerId, Polar, Settings, Speech, World};
use fuss_soccer_team::{Action, Brain};
use fuss_soccer_wire::agent::Agent;
use fuss_soccer_wire::body::Sensing;
use fuss_soccer_wire::player_command::{self, PlayerCommand};
use fuss_soccer_wire::see::Gaze;

/// All that one player does in a cycle.
#[derive(Default)]
pub struct Deeds {
    pub orders: Orders,
    pub action: Option<Kind>,
    pub words: Option<String>,
}

impl Deeds {
    pub fn of_action(action: Action, player: &Player) -> Self {
        let polar = |length, angle: f64| Polar { length, direction: angle.to_degrees() };
        let command = match action {
            Action::Move(spot) => PlayerCommand::Move(spot),
            Action::Turn { moment } => PlayerCommand::Turn(moment.to_degrees()),
            Action::Dash { power, angle } => PlayerCommand::Dash(polar(power, angle)),
            Action::Kick { power, angle } => PlayerCommand::Kick(polar(power, angle)),
            Action::Tackle { angle } => {
                PlayerCommand::Tackle { direction: angle.to_degrees(), foul: false }
            }
            Action::Catch { angle } => PlayerCommand::Catch(angle.to_degrees()),
            _ => PlayerCommand::Done,
        };
        let mut deeds = Self::default();
        deeds.add(command, player);
        deeds
    }

    pub fn of_text(text: &str, player: &Player) -> Self {
        let mut deeds = Self::default();
        player_command::parse(text).flatten().for_each(|command| deeds.add(command, player));
        deeds
    }

    /// Those that a brain sends, of which only one is for the body.
    fn add(&mut self, command: PlayerCommand, player: &Player) {
        use PlayerCommand::*;
        let Self { orders, action, words } = self;
        match command {
            Say(text) => *words = Some(text),
            TurnNeck(degrees) => orders.turn_neck = Some(degrees),
            AttentionTo(whom) => {
                let attention = whom.and_then(|(_, number)| PlayerId::new(player.side(), number));
                orders.head = Some(fuss_soccer_model::Head { attention, ..player.head });
            }
            _ if player.is_down() => {}
            Dash(dash) => (orders.left_leg, orders.right_leg) = (Some(dash), Some(dash)),
            DashLegs { left, right } => (orders.left_leg, orders.right_leg) = (left, right),
            Turn(degrees) => orders.turn = Some(degrees),
            Kick(kick) => *action = Some(Kind::Kick(kick)),
            PlayerCommand::Tackle { direction, foul } => {
                *action = Some(Kind::Tackle(self::Tackle { direction, foul }))
            }
            Catch(direction) => *action = Some(Kind::Catch(direction)),
            Move(spot) => *action = Some(Kind::MoveTo(spot)),
            _ => {}
        }
    }
}

pub struct Scene<'a> {
    pub world: &'a World,
    pub settings: &'a Settings,
    pub landmarks: &'a [Landmark],
    /// The referee's, and the players', in the cycle that has just ended.
    pub calls: &'a [String],
    pub speech: &'a [Speech],
}

impl Scene<'_> {
    pub fn tell(&self, id: PlayerId, brain: &mut Brain) {
        let Self { world, settings, .. } = *self;
        let (player, time, mut text) = (&world[id], world.clock.time, String::with_capacity(2048));
        for call in self.calls {
            brain.receive(&format!("(hear {time} referee {call})"));
        }
        let sensing =
            Sensing { world, settings, player, head: &player.head, protocol: player.protocol };
        sensing.put_body(&mut text, true);
        brain.receive(&text);
        if let Some(Speech { speaker, text }) = self.heard_by(player) {
            brain.receive(&format!("(hear {time} 0 our {} \"{text}\")", speaker.number()));
        }
        text.clear();
        Gaze::new(sensing, true, world.random(settings, "see", Some(id)))
            .put_see(&mut text, self.landmarks);
        brain.receive(&text);
    }

    /// The teammate whom it attends to, or else one by lot.
    fn heard_by(&self, player: &Player) -> Option<&Speech> {
        let mut audible = self.speech.iter().filter(|Speech { speaker, .. }| {
            let is_near = self.world[*speaker].pos.distance(player.pos)
                <= self.settings.server.audio_cut_dist;
            speaker.side() == player.side() && *speaker != player.id && is_near
        });
        let attended = audible.clone().find(|it| Some(it.speaker) == player.head.attention);
        attended.or_else(|| {
            let count = audible.clone().count().max(1);
            audible.nth(self.world.random(self.settings, "hear", Some(player.id)).below(count))
        })
    }
}
