//! The clients as another instance needs them, and taking them over from one.

use std::net::SocketAddr;

use fuss_soccer_model::request::Kind;
use fuss_soccer_model::roster;
use fuss_soccer_model::{Language, Nothing, PlayerId, Roster, Settings, Side};
use fuss_soccer_wire::coach_command::Role;

use super::Sessions;
use super::client::{Client, CoachSeat, PlayerSeat, Seat};
use crate::outbox::{Effect, Line, LineAction};

impl Sessions {
    /// Enough for a restart.
    pub fn roster(&self, own_port: impl Fn(Line) -> Option<u16>) -> Roster {
        let mut roster = Roster { vacancies: self.vacancies.clone(), ..Roster::default() };
        roster.gaussian_absentees.extend(&self.gaussian_absentees);
        for (&line, Client { address, compression, protocol, seat, .. }) in &self.clients {
            let line = address.zip(own_port(line)).map(|(address, port)| roster::Line {
                address: address.to_string(),
                own_port: port.into(),
                compression: *compression,
            });
            match seat {
                Seat::Player(seat) => roster.players.push(roster::Player {
                    id: seat.id,
                    protocol: *protocol,
                    line,
                    gaussian_see: seat.gaussian_see,
                    left_ear: seat.ears.left,
                    right_ear: seat.ears.right,
                    moment: None,
                }),
                Seat::Coach(seat) => roster.coaches.push(roster::Coach {
                    side: seat.side(),
                    protocol: *protocol,
                    line: line.unwrap_or_default(),
                    eye: seat.eye,
                    ear: seat.ear,
                }),
            }
        }
        roster
    }

    /// Enough for built-in players to go on exactly as they would have. Sockets are left out, since
    /// a restored match has other clients.
    pub fn saved_roster(&self, memory: impl Fn(Line) -> Option<Vec<u8>>) -> Roster {
        let mut roster = self.roster(|_| None);
        let seats = self.clients.iter().filter_map(|(&line, client)| match &client.seat {
            Seat::Player(seat) => Some((line, seat)),
            Seat::Coach(_) => None,
        });
        for (player, (line, seat)) in roster.players.iter_mut().zip(seats) {
            player.moment = memory(line).map(|memory| seat.moment(memory));
        }
        Roster { speech: self.speech.clone(), last_speakers: self.own_speakers.clone(), ..roster }
    }

    /// Goes on from another instance. Players whom nobody serves now are left for newcomers.
    pub fn take_over(&mut self, roster: Roster, languages: &[Language]) {
        self.languages = languages.iter().map(|language| (language.player, *language)).collect();
        (self.speech, self.own_speakers) = (roster.speech, roster.last_speakers);
        self.gaussian_absentees.extend(roster.gaussian_absentees);
        self.take_back(roster.players, &roster.coaches, roster.vacancies);
    }

    /// After catching up, which has brought back only the built-in players.
    pub fn take_over_clients(&mut self, mut roster: Roster, settings: Settings) {
        self.scene.settings = settings;
        self.gaussian_absentees.extend(&roster.gaussian_absentees);
        let is_seated = |id| self.clients.values().any(|client| client.player() == Some(id));
        roster.players.retain(|player| !is_seated(player.id));
        roster.vacancies.retain(|&player| !is_seated(player));
        self.take_back(roster.players, &roster.coaches, roster.vacancies);
        self.repeat_requests_of_built_in();
    }

    fn take_back(
        &mut self,
        players: Vec<roster::Player>,
        coaches: &[roster::Coach],
        vacancies: Vec<PlayerId>,
    ) {
        self.vacancies = vacancies;
        self.rows_written.extend(players.iter().map(|player| player.id));
        players.into_iter().for_each(|player| self.take_back_player(player));
        coaches.iter().for_each(|coach| self.take_back_coach(coach));
        self.vacancies.retain(|&player| self.scene.world[player].on_pitch);
        self.roster_has_changed = true;
    }

    fn take_back_player(&mut self, saved: roster::Player) {
        let roster::Player { id, protocol, line, gaussian_see, left_ear, right_ear, moment } =
            saved;
        let player = &self.scene.world[id];
        let mut seat = PlayerSeat::new(id, player.head, &self.scene.settings.server);
        (seat.gaussian_see, seat.ears.left, seat.ears.right) = (gaussian_see, left_ear, right_ear);
        let is_built_in = self.parameters.builtin.on(id.side()).is_some();
        match (line, moment.filter(|_| is_built_in)) {
            _ if !player.on_pitch => {}
            (Some(line), _) => _ = self.reopen(&line, protocol, Seat::Player(seat.into())),
            (None, Some(moment)) => {
                let line = self.seat_built_in(id);
                let memory = seat.return_to(moment);
                self.clients
                    .entry(line)
                    .and_modify(|client| client.seat = Seat::Player(seat.into()));
                self.outbox.post_text(Effect::Remind(line, memory), "");
            }
            _ => self.vacancies.push(id),
        }
    }

    /// One who is gone makes room for another.
    fn take_back_coach(
        &mut self,
        &roster::Coach { side, protocol, ref line, eye, ear }: &roster::Coach,
    ) {
        let seat =
            CoachSeat { eye, ear, ..CoachSeat::new(side.map_or(Role::Trainer, Role::Coach)) };
        if !self.reopen(line, protocol, Seat::Coach(seat)) {
            self.request(side.map_or(Kind::LeaveTrainer(Nothing {}), Kind::LeaveCoach), None);
        }
    }

    /// Says whether there was an address to go on with.
    fn reopen(&mut self, saved: &roster::Line, protocol: u32, seat: Seat) -> bool {
        let (Ok(client), Ok(own_port)) =
            (saved.address.parse::<SocketAddr>(), saved.own_port.try_into())
        else {
            return false;
        };
        let (line, compression) = (self.new_line(), saved.compression);
        self.outbox.act(line, LineAction::Open { client, own_port });
        self.outbox.act(line, LineAction::Compress(compression));
        let client = Client::new(Some(client), protocol, seat, &self.scene.world);
        self.clients.insert(line, Client { compression, ..client });
        true
    }

    /// The player whom a newcomer takes over, if it asks for one that is vacant.
    pub(super) fn take_vacancy(&mut self, request: &Kind) -> Option<PlayerId> {
        let world = &self.scene.world;
        let fits = |player: PlayerId| {
            let is_of =
                |team| world.side_named(team) == Some(player.side()) && world[player].on_pitch;
            match request {
                Kind::Join(join) => is_of(&join.team) && join.goalie == world[player].goalie,
                Kind::Rejoin(rejoin) => {
                    is_of(&rejoin.team) && player.number() as i32 == rejoin.number
                }
                _ => false,
            }
        };
        let player = self.vacancies.iter().copied().filter(|&player| fits(player)).min()?;
        self.vacancies.retain(|&vacant| vacant != player);
        self.outbox.post_text(Effect::ExplainHold, &self.describe_vacancies());
        Some(player)
    }

    pub(super) fn describe_vacancies(&self) -> String {
        let of_side = |side| {
            let count = self.vacancies.iter().filter(|player| player.side() == side).count();
            (count > 0).then(|| format!("{count} of team {}", self.scene.world[side].name))
        };
        let teams: Vec<_> = Side::BOTH.into_iter().filter_map(of_side).collect();
        format!("players have yet to connect: {}", teams.join(", "))
    }
}
