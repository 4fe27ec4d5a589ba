//! Obeying a player.

use fuss_soccer_model::action::Kind as Action;
use fuss_soccer_model::{
    Head, Language, PlayMode, PlayerId, Polar, Settings, Side, Speech, Vec2, World, bound, request,
    wrap,
};
use fuss_soccer_wire::Refusal;
use fuss_soccer_wire::player_command::{PlayerCommand, TeamName};

use super::client::{PlayerSeat, Seat};
use super::{Scene, Sessions};
use crate::outbox::Line;

const FARTHEST_FOCUS: f64 = 40.0;

impl Sessions {
    pub(super) fn obey_player(&mut self, line: Line, command: PlayerCommand) {
        use PlayerCommand::*;
        let Some(client) = self.clients.get_mut(&line) else { return };
        let Seat::Player(seat) = &mut client.seat else { return };
        let Scene { world, settings, .. } = &self.scene;
        let (id, player) = (seat.id, &world[seat.id]);
        match command {
            Done => client.owes_done = false,
            Bye => self.hang_up(line),

            Move(spot) => seat
                .move_to(spot, world, settings)
                .into_iter()
                .for_each(|r| self.outbox.send(line, r)),

            ChangeView { low_quality: Some(true), .. } if seat.head.synchronised => {}
            ChangeView { width, low_quality } => {
                seat.head.set_view_width(width);
                seat.head.low_quality = low_quality == Some(true);
                seat.head.view_changes += 1;
                // rcssserver leaves the focus outside the view if a quality is given.
                if low_quality.is_none() && seat.head.focus.is_some() {
                    shift_focus(&mut seat.head, Polar::default(), settings);
                }
            }
            ChangeFocus(shift) => {
                shift_focus(&mut seat.head, shift, settings);
                seat.head.focus_changes += 1;
            }
            SynchSee => {
                (seat.head.synchronised, seat.head.low_quality) = (true, false);
                self.outbox.send(line, "(ok synch_see)");
            }
            GaussianSee => {
                (seat.gaussian_see, self.roster_has_changed) = (true, true);
                self.outbox.send(line, "(ok gaussian_see)");
            }

            Say(text) if text.len() <= settings.server.say_msg_size.unsigned_abs() as usize => {
                seat.head.says += 1;
                let speech = Speech { speaker: id, text };
                self.tell_coaches(&speech);
                self.speech.push(speech);
            }
            Say(_) => {}
            AttentionTo(whom) => seat.attend(whom, world),
            Ear { team: Some(TeamName::Named(name)), .. } if world.side_named(&name).is_none() => {
                self.outbox.send(line, &format!("(error no team with name {name})"));
            }
            Ear { on, team, partial, complete } => {
                self.roster_has_changed = true;
                seat.ears.set(
                    team.and_then(|team| side_of(&team, id, world)),
                    on,
                    partial,
                    complete,
                );
            }

            SenseBody => self
                .outbox
                .write(line, |out| self.scene.sensing(seat, client.protocol).put_body(out, false)),
            Score => self.outbox.send(line, &self.scene.score(id.side())),
            Compression(level @ ..=9) => self.set_compression(line, level),
            Compression(_) => {}
            Clang { oldest, newest } => {
                let request = request::Kind::Language(Language { player: id, oldest, newest });
                self.request_for(line, request, format!("(ok clang (ver {oldest} {newest}))"));
            }
            body => _ = seat.intent.obey(body, player, &settings.server),
        }
    }
}

impl PlayerSeat {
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
