//! Obeying an online coach or the trainer.

use fuss_soccer_wire::coach_command::{CoachCommand, check_ball};

use super::client::Seat;
use super::{Desk, Scene};
use crate::mail::Line;

impl Desk {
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
                Some(Ok(request)) => return self.request_for(line, request, confirmation),
                Some(Err(refusal)) => refusal.into(),
                None => confirmation,
            },
        };
        self.mail.send(line, &answer);
    }
}
