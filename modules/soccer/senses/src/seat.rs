//! What the server keeps for one player, beside its body in the world.

use std::borrow::Cow;
use std::mem;
use std::sync::Arc;

use fuss_soccer_model::action::Kind as Action;
use fuss_soccer_model::roster::Moment;
use fuss_soccer_model::settings::ServerOptions;
use fuss_soccer_model::{
    Head, Orders, PlayMode, PlayerId, Polar, Settings, Side, Speech, Vec2, ViewWidth, World, bound,
    wrap,
};
use fuss_soccer_wire::Refusal;
use fuss_soccer_wire::body::Sensing;
use fuss_soccer_wire::intent::Intent;
use fuss_soccer_wire::player_command::{PlayerCommand, TeamName};

use crate::ears::{Ears, Heard};
use crate::gaze::Gaze;

const FARTHEST_FOCUS: f64 = 40.0;

#[derive(Clone)]
pub struct Seat {
    pub id: PlayerId,
    pub head: Head,
    pub intent: Intent,
    pub ears: Ears,
    pub gaussian_see: bool,
    beats_since_see: u32,
}

/// What is left to do about a command.
pub enum Sequel {
    Reply(Cow<'static, str>),
    Spread(Speech),
    /// It is about the connection, or asks a question.
    Serve(PlayerCommand),
}

impl Seat {
    pub fn new(id: PlayerId, head: Head, server: &ServerOptions) -> Self {
        let (intent, ears) = (Intent::default(), Ears::new(server));
        Self { id, head, intent, ears, gaussian_see: false, beats_since_see: 0 }
    }

    pub fn obey(
        &mut self,
        command: PlayerCommand,
        world: &World,
        settings: &Settings,
    ) -> Option<Sequel> {
        use PlayerCommand::*;
        let reply = |words: &'static str| Some(Sequel::Reply(words.into()));
        match command {
            Move(spot) => return self.move_to(spot, world, settings).and_then(reply),
            ChangeView { low_quality: Some(true), .. } if self.head.synchronised => {}
            ChangeView { width, low_quality } => {
                self.head.set_view_width(width);
                self.head.low_quality = low_quality == Some(true);
                self.head.view_changes += 1;
                // rcssserver leaves the focus outside the view if a quality is given.
                if low_quality.is_none() && self.head.focus.is_some() {
                    shift_focus(&mut self.head, Polar::default(), settings);
                }
            }
            ChangeFocus(shift) => {
                shift_focus(&mut self.head, shift, settings);
                self.head.focus_changes += 1;
            }
            SynchSee => {
                (self.head.synchronised, self.head.low_quality) = (true, false);
                return reply("(ok synch_see)");
            }
            GaussianSee => {
                self.gaussian_see = true;
                return reply("(ok gaussian_see)");
            }
            Say(text) if text.len() <= settings.server.say_msg_size.unsigned_abs() as usize => {
                self.head.says += 1;
                return Some(Sequel::Spread(Speech { speaker: self.id, text }));
            }
            Say(_) => {}
            AttentionTo(whom) => self.attend(whom, world),
            Ear { team: Some(TeamName::Named(name)), .. } if world.side_named(&name).is_none() => {
                return Some(Sequel::Reply(format!("(error no team with name {name})").into()));
            }
            Ear { on, team, partial, complete } => {
                let side = team.and_then(|team| side_of(&team, self.id, world));
                self.ears.set(side, on, partial, complete);
            }
            other => {
                return self
                    .intent
                    .obey(other, &world[self.id], &settings.server)
                    .map(Sequel::Serve);
            }
        }
        None
    }

    /// The cycle's commands, for the field.
    pub fn hand_in(&mut self, world: &World) -> (Orders, Option<Action>) {
        let (orders, action) = mem::take(&mut self.intent).outstanding();
        let head = Some(self.head).filter(|head| *head != world[self.id].head);
        (Orders { head, ..orders }, action)
    }

    pub fn sensing<'a>(
        &'a self,
        world: &'a World,
        settings: &'a Settings,
        protocol: u32,
    ) -> Sensing<'a> {
        Sensing { world, settings, player: &world[self.id], head: &self.head, protocol }
    }

    /// For each beat of its sight. A wider view comes less often.
    pub fn look<'a>(
        &'a mut self,
        world: &'a World,
        settings: &'a Settings,
        protocol: u32,
    ) -> Option<Gaze<'a>> {
        self.beats_since_see += 1;
        if self.beats_since_see < beats_between_sees(&self.head) {
            return None;
        }
        self.beats_since_see = 0;
        let noise = world.sensory_noise(settings, "see", self.id);
        Some(Gaze::new(self.sensing(world, settings, protocol), self.gaussian_see, noise))
    }

    /// `said` is what has reached its ears, by speaker.
    pub fn hear<'a>(
        &mut self,
        said: &mut Vec<&'a Speech>,
        world: &World,
        settings: &Settings,
        tell: impl FnMut(Heard<'a>),
    ) {
        if !said.is_empty() {
            let lot = world.sensory_noise(settings, "hear", self.id);
            self.ears.hear((self.id, self.head.attention), said, lot, &settings.server, tell);
        }
    }

    /// With what is the player's own to remember.
    pub fn moment(&self, memory: Vec<u8>) -> Moment {
        let (orders, kind) = self.intent.outstanding();
        Moment {
            head: self.head,
            orders,
            action: fuss_soccer_model::Action { player: self.id, kind },
            unheard_announcements: self.ears.from_trainer.clone(),
            unheard_speech: self.ears.from_players.iter().map(|said| Speech::clone(said)).collect(),
            beats_since_see: self.beats_since_see,
            memory,
        }
    }

    /// Returns what is the player's own to remember.
    pub fn return_to(&mut self, moment: Moment) -> Vec<u8> {
        (self.head, self.beats_since_see) = (moment.head, moment.beats_since_see);
        self.intent = Intent { orders: moment.orders, action: moment.action.kind, is_spent: false };
        self.ears.from_trainer = moment.unheard_announcements;
        self.ears.from_players = moment.unheard_speech.into_iter().map(Arc::new).collect();
        moment.memory
    }

    /// A `move` that the play mode does not allow leaves the cycle free for another command.
    fn move_to(&mut self, spot: Vec2, world: &World, settings: &Settings) -> Option<Refusal> {
        let player = &world[self.id];
        let remark = match world.mode {
            _ if !self.intent.is_open(player) => return None,
            PlayMode::BeforeKickOff => {
                let too_far =
                    settings.server.forbid_kick_off_offside && spot.x >= -player.size(settings);
                too_far.then_some("(warning moving_to_opponent_field)")
            }
            PlayMode::Goal(_) => None,
            PlayMode::FreeKick(_) if world.catcher == Some(self.id) => {
                (!player.has_moves_left(settings)).then_some("(error too_many_moves)")
            }
            _ => return None,
        };
        self.intent.act(Action::MoveTo(spot), player);
        remark
    }

    fn attend(&mut self, whom: Option<(TeamName, i32)>, world: &World) {
        let find = |(team, number)| world.member(side_of(&team, self.id, world)?, number);
        self.head.attention = match whom.map(find) {
            None => None,
            Some(Some(other)) if other != self.id => Some(other),
            Some(_) => return,
        };
        self.head.attention_changes += 1;
    }
}

/// `shift` has its direction in degrees. The focus stays within the view.
fn shift_focus(head: &mut Head, shift: Polar, settings: &Settings) {
    let (focus, half_view) = (head.focus.unwrap_or_default(), head.view_angle(settings) / 2.0);
    head.focus = Some(Polar {
        length: bound(focus.length + shift.length, 0.0, FARTHEST_FOCUS),
        direction: bound(
            wrap(focus.direction + shift.direction.to_radians()),
            -half_view,
            half_view,
        ),
    });
}

fn side_of(team: &TeamName, speaker: PlayerId, world: &World) -> Option<Side> {
    match team {
        TeamName::Our => Some(speaker.side()),
        TeamName::Opp => Some(speaker.side().other()),
        TeamName::Side(side) => Some(*side),
        TeamName::Named(name) => world.side_named(name),
    }
}

/// A synchronised view has one beat to a cycle.
fn beats_between_sees(head: &Head) -> u32 {
    let (synchronised, own_rhythm) = match head.view_width() {
        ViewWidth::Narrow => (1, 2),
        ViewWidth::Normal => (2, 4),
        ViewWidth::Wide => (3, 8),
    };
    if head.synchronised { synchronised } else { own_rhythm / if head.low_quality { 2 } else { 1 } }
}
