//! Obeying a player.

use fuss_soccer_model::{Language, request};
use fuss_soccer_senses::Sequel;
use fuss_soccer_wire::player_command::PlayerCommand;

use super::client::Seat;
use super::{Scene, Sessions};
use crate::outbox::Line;

impl Sessions {
    pub(super) fn obey_player(&mut self, line: Line, command: PlayerCommand) {
        use PlayerCommand::*;
        let Some(client) = self.clients.get_mut(&line) else { return };
        let Seat::Player(seat) = &mut client.seat else { return };
        let (Scene { world, settings, .. }, id) = (&self.scene, seat.id);
        self.roster_has_changed |= matches!(command, GaussianSee | Ear { .. });
        match seat.obey(command, world, settings) {
            Some(Sequel::Reply(words)) => self.outbox.send(line, &words),
            Some(Sequel::Spread(speech)) => {
                self.tell_coaches(&speech);
                self.speech.push(speech);
            }
            Some(Sequel::Serve(Done)) => client.owes_done = false,
            Some(Sequel::Serve(Bye)) => self.hang_up(line),
            Some(Sequel::Serve(SenseBody)) => {
                let sensing = seat.sensing(world, settings, client.protocol);
                self.outbox.write(line, |out| sensing.put_body(out, false));
            }
            Some(Sequel::Serve(Score)) => self.outbox.send(line, &self.scene.score(id.side())),
            Some(Sequel::Serve(Compression(level @ ..=9))) => self.set_compression(line, level),
            Some(Sequel::Serve(Clang { oldest, newest })) => {
                let request = request::Kind::Language(Language { player: id, oldest, newest });
                self.request_for(line, request, format!("(ok clang (ver {oldest} {newest}))"));
            }
            Some(Sequel::Serve(_)) | None => {}
        }
    }
}
