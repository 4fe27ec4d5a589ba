//! Obeying an online coach or the trainer.

use fuss_soccer_model::Action;
use fuss_soccer_model::request::{Act, Kind};
use fuss_soccer_wire::coach_command::{CoachCommand, Role, check_ball};

use super::client::{PlayerSeat, Seat};
use super::{Scene, Sessions};
use crate::outbox::Line;

impl Sessions {
    pub(super) fn obey_coach(&mut self, line: Line, command: CoachCommand) {
        let Some(client) = self.clients.get_mut(&line) else { return };
        let Seat::Coach(seat) = &mut client.seat else { return };
        let Scene { world, settings, .. } = &self.scene;
        let confirmation = command.confirmation(seat.role);
        let answer = match command {
            CoachCommand::Done => return client.owes_done = false,
            CoachCommand::Bye => return self.hang_up(line),
            CoachCommand::Compression(level) => return self.set_compression(line, level),
            CoachCommand::Look => self.scene.overview(seat, client.protocol).look(),
            CoachCommand::TeamNames => self.scene.overview(seat, client.protocol).team_names(),
            CoachCommand::CheckBall => check_ball(world, settings),
            CoachCommand::Eye(on) => {
                (seat.eye, self.roster_has_changed) = (on, true);
                confirmation
            }
            CoachCommand::Ear(on) => {
                (seat.ear, self.roster_has_changed) = (on, true);
                confirmation
            }
            _ => match command.request(seat.role, world, settings) {
                Some(Ok(request)) => {
                    if seat.role == Role::Trainer && !matches!(request, Kind::Announce(_)) {
                        self.carry_out_deeds();
                    }
                    return self.request_for(line, request, confirmation);
                }
                Some(Err(refusal)) => refusal.into(),
                None => confirmation,
            },
        };
        self.outbox.send(line, &answer);
    }

    /// What players have sent is judged as things stand, before the trainer changes them.
    fn carry_out_deeds(&mut self) {
        let actions =
            Vec::from_iter(self.player_seats().filter_map(|seat| {
                Some(Action { player: seat.id, kind: Some(seat.intent.deed()?) })
            }));
        if !actions.is_empty() {
            self.note_spent(&actions);
            self.request(Kind::Act(Act { actions }), None);
        }
    }

    pub(super) fn note_spent(&mut self, actions: &[Action]) {
        for seat in self.player_seats() {
            let is_among = |kind| actions.contains(&Action { player: seat.id, kind: Some(kind) });
            seat.intent.is_spent |= seat.intent.deed().is_some_and(is_among);
        }
    }

    fn player_seats(&mut self) -> impl Iterator<Item = &mut PlayerSeat> {
        self.clients.values_mut().filter_map(|client| match &mut client.seat {
            Seat::Player(seat) => Some(&mut **seat),
            Seat::Coach(_) => None,
        })
    }
}
