//! From a datagram to commands, which are obeyed in their order and within their allowance.

use fuss_soccer_model::request;
use fuss_soccer_wire::{ILLEGAL_FORM, coach_command, player_command, put, text_of};

use super::client::{Client, Command, Seat};
use super::{Sessions, Waiter};
use crate::outbox::{Arrival, Line, LineAction};

/// From this protocol on, a client must use its own port, and end its datagrams with a NUL.
const STRICT: u32 = 8;

impl Sessions {
    pub fn receive(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::OnLine(line, bytes) => self.read(line, bytes),
            Arrival::Commands(line, commands) => {
                self.transcribe(line, |out| put!(out, commands[..]));
                commands.into_iter().all(|command| self.queue(line, Command::Player(command)));
            }
            Arrival::Garbled(line) => _ = self.queue(line, Command::Faulty(ILLEGAL_FORM)),
            Arrival::Closed(line) => self.hang_up(line),
            Arrival::AtPort(public_port, address, bytes) => {
                let is_sender = |it: &Client| {
                    it.address == Some(address) && it.seat.public_port() == public_port
                };
                match self.clients.iter().find(|(_, client)| is_sender(client)) {
                    None => self.apply(public_port, address, text_of(bytes).trim_end_matches('\n')),
                    Some((&line, client)) if client.protocol < STRICT => self.read(line, bytes),
                    Some((&line, _)) => {
                        self.outbox.send(line, "(error only_init_allowed_on_init_port)")
                    }
                }
            }
        }
    }

    fn read(&mut self, line: Line, bytes: &[u8]) {
        let Some(client) = self.clients.get(&line).filter(|client| client.allowance > 0) else {
            return;
        };
        let role = match &client.seat {
            Seat::Player(_) => None,
            Seat::Coach(seat) => Some(seat.role),
        };
        if client.protocol >= STRICT && bytes.last() != Some(&0) {
            self.queue(line, Command::Faulty("(warning message_not_null_terminated)"));
        }
        let text = text_of(bytes);
        self.transcribe(line, |out| out.push_str(&text));
        match role {
            Some(role) => {
                self.queue(
                    line,
                    coach_command::parse(&text, role).map_or_else(Command::Faulty, Command::Coach),
                );
            }
            None => {
                let faulty = || Command::Faulty(ILLEGAL_FORM);
                player_command::parse(&text)
                    .all(|c| self.queue(line, c.map_or_else(faulty, Command::Player)));
            }
        }
    }

    /// Says whether the client may send more.
    fn queue(&mut self, line: Line, command: Command) -> bool {
        let Some(client) = self.clients.get_mut(&line).filter(|client| client.allowance > 0) else {
            return false;
        };
        client.backlog.push_back(command);
        client.allowance -= 1;
        let may_go_on = client.allowance > 0;
        if !may_go_on {
            // Its `(done)` may be among what is left unread, so nobody waits for it.
            client.owes_done = false;
            self.outbox.act(line, LineAction::Mute(true));
            if !std::mem::replace(&mut client.has_flooded, true) {
                let (name, most) = (&client.name, client.seat.allowance());
                tracing::warn!(
                    "{name} sent {most} commands in one cycle. No more are read until the next."
                );
            }
        }
        self.work_off(line);
        may_go_on
    }

    pub(super) fn renew_allowances(&mut self) {
        self.refusals_logged = 0;
        for (&line, client) in &mut self.clients {
            let renewed = client.seat.allowance().saturating_sub(client.backlog.len());
            if std::mem::replace(&mut client.allowance, renewed) == 0 && renewed > 0 {
                self.outbox.act(line, LineAction::Mute(false));
            }
        }
    }

    /// Obeys the client's commands, up to the first that needs the other modules.
    pub(super) fn work_off(&mut self, line: Line) {
        while let Some(client) = self.clients.get_mut(&line).filter(|client| !client.awaits_request)
        {
            match client.backlog.pop_front() {
                Some(Command::Player(command)) => self.obey_player(line, command),
                Some(Command::Coach(command)) => self.obey_coach(line, command),
                Some(Command::Faulty(refusal)) => self.outbox.send(line, refusal),
                None => break,
            }
        }
    }

    /// The client's later commands wait for this.
    pub(super) fn request_for(&mut self, line: Line, request: request::Kind, confirmation: String) {
        self.clients.entry(line).and_modify(|client| client.awaits_request = true);
        self.request(request, Some(Waiter::Client(line, confirmation)));
    }

    /// The confirmation is the last message in the old form.
    pub(super) fn set_compression(&mut self, line: Line, level: i32) {
        self.outbox.send(line, &format!("(ok compression {level})"));
        let level = level.try_into().ok();
        self.outbox.act(line, LineAction::Compress(level));
        self.clients.entry(line).and_modify(|client| client.compression = level);
        self.roster_has_changed = true;
    }
}
