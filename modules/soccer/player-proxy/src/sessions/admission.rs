//! Clients coming and going.

use std::net::SocketAddr;

use fuss_soccer_model::news::answer::Kind as Answer;
use fuss_soccer_model::request::{Join, JoinCoach, Kind, Monitor, Rejoin};
use fuss_soccer_model::{Head, Nothing, Player, PlayerId, Side};
use fuss_soccer_wire::coach_command::Role;
use fuss_soccer_wire::init::{self, CoachInit, PROTOCOLS, PlayerInit};
use fuss_soccer_wire::monitor::command::parse_init;
use fuss_soccer_wire::player_command::PlayerCommand;
use fuss_soccer_wire::{Refusal, parameters};

use super::client::{Client, CoachSeat, PlayerSeat, Seat};
use super::news::{language_notice, substitution_notice};
use super::{Sessions, Waiter};
use crate::outbox::{Effect, Line, LineAction, PublicPort};

/// Several times the clients of a match. While this many wait for an answer, more are ignored.
const MOST_WAITERS: usize = 128;
/// In one cycle, so that a flood cannot fill the log.
const MOST_REFUSALS_LOGGED: u32 = 24;
const MOST_CHARACTERS_LOGGED: usize = 80;
/// From this protocol on, a player's view is synchronised unasked.
const ALWAYS_SYNCHRONISED: u32 = 18;
const WRONG_VERSION: Refusal = "(error illegal_client_version)";
const NO_ROOM_OR_WRONG_VERSION: Refusal =
    "(error no_more_player_or_goalie_or_illegal_client_version)";

pub struct Applicant {
    public_port: PublicPort,
    pub address: SocketAddr,
    /// A player who reconnects keeps the one it had.
    protocol: Option<u32>,
    text: String,
}

impl Sessions {
    /// A datagram from someone who has no line yet.
    pub(super) fn apply(&mut self, public_port: PublicPort, address: SocketAddr, text: &str) {
        let is_waiting = |waiter: &Waiter| matches!(waiter, Waiter::Applicant(a) if (a.public_port, a.address) == (public_port, address));
        if self.waiters.len() >= MOST_WAITERS || self.waiters.values().any(is_waiting) {
            return;
        }
        let mut applicant = Applicant { public_port, address, protocol: None, text: text.into() };
        match self.read_application(&mut applicant) {
            Ok(request) => match self.take_vacancy(&request) {
                Some(player) => self.seat_newcomer(&applicant, player),
                None => self.request(request, Some(Waiter::Applicant(applicant))),
            },
            Err(refusal) => self.refuse(&applicant, refusal),
        }
    }

    fn read_application(&self, applicant: &mut Applicant) -> Result<Kind, Refusal> {
        let (text, only_side) = (applicant.text.as_str(), self.parameters.side);
        let (oldest, newest) = self.parameters.protocols;
        let is_ours = |team| only_side.is_none() || only_side == self.scene.world.side_named(team);
        let (request, protocol) = match applicant.public_port {
            PublicPort::Player => match init::player(text)? {
                // From this port, since a terminal that is connected to it hears no other.
                PlayerInit::Monitor if matches!(parse_init(text), Some(1 | 2)) => {
                    return Err(WRONG_VERSION);
                }
                PlayerInit::Monitor => {
                    return Ok(Kind::Monitor(Monitor {
                        address: applicant.address.to_string(),
                        text: text.into(),
                    }));
                }
                PlayerInit::Reconnect { team, .. } if !is_ours(team) => {
                    return Err("(error no_such_team_or_player)");
                }
                PlayerInit::Reconnect { team, number } => {
                    return Ok(Kind::Rejoin(Rejoin { team: team.into(), number }));
                }
                PlayerInit::Init { protocol, .. }
                    if protocol == 0 || protocol > *PROTOCOLS.end() =>
                {
                    return Err(NO_ROOM_OR_WRONG_VERSION);
                }
                PlayerInit::Init { protocol, .. } if !(oldest..=newest).contains(&protocol) => {
                    return Err(WRONG_VERSION);
                }
                PlayerInit::Init { team, protocol, goalie } => (
                    Kind::Join(Join { team: team.into(), protocol, goalie, side: only_side }),
                    protocol,
                ),
            },
            PublicPort::Trainer if !self.scene.settings.server.allows_trainer() => {
                return Err("(error connected_offline_coach_without_coach_mode)");
            }
            PublicPort::Trainer => (Kind::JoinTrainer(Nothing {}), init::trainer(text)?),
            PublicPort::Coach => match init::coach(text)? {
                CoachInit { team, .. } if !is_ours(team) => return Err("(error no_such_team)"),
                CoachInit { team, name, protocol } => {
                    (Kind::JoinCoach(JoinCoach { team: team.into(), name: name.into() }), protocol)
                }
            },
        };
        applicant.protocol = Some(protocol);
        PROTOCOLS.contains(&protocol).then_some(request).ok_or(WRONG_VERSION)
    }

    fn refuse(
        &mut self,
        applicant @ Applicant { public_port, address, text, .. }: &Applicant,
        refusal: &str,
    ) {
        let advice = self.advice_on(applicant, refusal);
        self.outbox.post_text(Effect::Answer(*public_port, *address), refusal);
        // Most likely it was typed by hand, and whoever did that may not see our console.
        if refusal == WRONG_VERSION && !text.contains("version") {
            self.outbox.post_text(
                Effect::Answer(*public_port, *address),
                &format!("(warning \"{advice}\")"),
            );
        }
        if text.contains("init") || text.contains("reconnect") {
            self.refusals_logged += 1;
            if self.refusals_logged <= MOST_REFUSALS_LOGGED {
                let text: String = text.chars().take(MOST_CHARACTERS_LOGGED).collect();
                let report = format!("refused {text:?} from {address}: {refusal}. {advice}");
                tracing::warn!("{}", report.trim_end());
            }
        }
    }

    fn advice_on(
        &self,
        Applicant { public_port, text, protocol, .. }: &Applicant,
        refusal: &str,
    ) -> String {
        let (oldest, newest) = self.parameters.protocols;
        let team = if *public_port == PublicPort::Trainer { "" } else { "TEAM " };
        let versions = format!(
            "This port speaks protocols {oldest} to {newest}, as in (init {team}(version {newest}))."
        );
        match refusal {
            WRONG_VERSION if text.contains("dispinit") => {
                "A monitor asks for protocol 3, 4, 5, or -1 for JSON, as in (dispinit version 4)."
                    .into()
            }
            WRONG_VERSION => versions,
            NO_ROOM_OR_WRONG_VERSION if protocol.is_none() => versions,
            _ if refusal.contains("without_coach_mode") => {
                "Set server::coach_w_referee=true.".into()
            }
            _ if !self.vacancies.is_empty() => {
                format!("In this restored match, {}.", self.describe_vacancies())
            }
            NO_ROOM_OR_WRONG_VERSION => "A team has at most 11 players, and one goalie.".into(),
            _ => String::new(),
        }
    }

    /// The other modules have decided on an application.
    pub(super) fn decide(&mut self, applicant: &Applicant, answer: Option<&Answer>) {
        let line = self.new_line();
        match (answer, applicant.public_port) {
            (Some(Answer::Error(code) | Answer::Warning(code)), _) => {
                return self.refuse(applicant, &format!("(error {code})"));
            }
            (Some(&Answer::Player(id)), _) => {
                self.seat_player(line, id, Some(applicant.address), applicant.protocol);
            }
            (Some(Answer::Coach(coach)), _) => {
                let protocol = self.seat_coach(line, applicant, Role::Coach(coach.side));
                for language in coach.languages.iter().filter(|_| protocol >= 8) {
                    self.outbox.send(line, &language_notice(language, &self.scene.world));
                }
                if let Some(text) = self.coach_file.as_ref().filter(|_| protocol >= 11) {
                    self.outbox.send(line, &format!("(include {} {text})", text.len()));
                }
            }
            (None, PublicPort::Trainer) => _ = self.seat_coach(line, applicant, Role::Trainer),
            // A monitor, which the monitor proxy answers.
            _ => return,
        }
        self.transcribe(line, |out| out.push_str(&applicant.text));
    }

    /// librcsc ignores the play mode in its greeting, so the referee calls that once more.
    fn seat_newcomer(&mut self, applicant: &Applicant, player: PlayerId) {
        let line = self.new_line();
        self.seat_player(line, player, Some(applicant.address), applicant.protocol);
        self.transcribe(line, |out| out.push_str(&applicant.text));
        let world = &self.scene.world;
        self.outbox.send(line, &format!("(hear {} referee {})", world.clock.time, world.mode));
    }

    /// With no `new_protocol`, the player reconnects.
    pub(super) fn seat_player(
        &mut self,
        line: Line,
        id: PlayerId,
        address: Option<SocketAddr>,
        new_protocol: Option<u32>,
    ) {
        let world = self.scene.world.clone();
        let (side, number) = (id.side(), id.number());
        let protocol = new_protocol.unwrap_or(world[id].protocol);
        let team = &world[side].name;
        let (greeting, notice) = match new_protocol {
            Some(_) => (
                format!("(init {side} {number} {})", world.mode),
                format!("A new (v{protocol}) player ({team} {number}) connected."),
            ),
            None => (
                format!("(reconnect {side} {})", world.mode),
                format!("A player ({team} {number}) reconnected."),
            ),
        };
        let head = match new_protocol {
            // As a new client expects it, also where it takes over in a restored match.
            Some(_) => Player::new(id, &self.scene.settings).head,
            None => Head { attention: None, attention_changes: 0, ..world[id].head },
        };
        let mut seat = PlayerSeat::new(id, head, &self.scene.settings.server);
        seat.gaussian_see = self.gaussian_absentees.remove(&id) && new_protocol.is_none();
        let client = Client::new(address, protocol, Seat::Player(seat.into()), &world);
        self.welcome(line, client, &greeting, &notice);
        if new_protocol.is_some_and(|protocol| protocol >= ALWAYS_SYNCHRONISED) {
            self.obey_player(line, PlayerCommand::SynchSee);
        }
    }

    /// Returns its protocol.
    fn seat_coach(&mut self, line: Line, applicant: &Applicant, role: Role) -> u32 {
        let protocol = applicant.protocol.unwrap_or_default();
        let (greeting, title) = match role {
            Role::Trainer => ("(init ok)".into(), "offline coach connected".into()),
            Role::Coach(side) => {
                let team = &self.scene.world[side].name;
                (format!("(init {side} ok)"), format!("online coach ({team}) connected."))
            }
        };
        let client = Client::new(
            Some(applicant.address),
            protocol,
            Seat::Coach(CoachSeat::new(role)),
            &self.scene.world,
        );
        self.welcome(line, client, &greeting, &format!("A new (v{protocol}) {title}"));
        protocol
    }

    fn welcome(&mut self, line: Line, client: Client, greeting: &str, notice: &str) {
        match (client.address, client.seat.side()) {
            (Some(client), _) => self.outbox.act(line, LineAction::Open { client, own_port: 0 }),
            (None, side) => {
                let team = side.map_or("", |side| &self.scene.world[side].name);
                self.outbox.post_text(Effect::Host(line), team);
            }
        }
        self.outbox.send(line, greeting);
        for message in parameters::messages(&self.scene.settings, client.protocol) {
            self.outbox.send(line, &message);
        }
        if let Some(side) = client.seat.side() {
            for player in self.scene.world.players.iter().filter(|player| player.player_type != 0) {
                self.outbox.send(line, &substitution_notice(player.id, player.player_type, side));
            }
        }
        self.clients.insert(line, client);
        self.roster_has_changed = true;
        self.print(notice);
    }

    /// The client has said goodbye, or its socket has gone.
    pub fn hang_up(&mut self, line: Line) {
        let request = match self.dismiss(line).map(|client| (client.player(), client.seat.side())) {
            Some((Some(player), _)) => Kind::Leave(player),
            Some((_, Some(side))) => Kind::LeaveCoach(side),
            Some(_) => Kind::LeaveTrainer(Nothing {}),
            None => return,
        };
        self.request(request, None);
    }

    /// Closes the lines of the players for whom this holds.
    pub(super) fn dismiss_players(&mut self, is_out: impl Fn(PlayerId) -> bool) {
        let out = self.clients.iter().filter(|(_, client)| client.player().is_some_and(&is_out));
        for line in out.map(|(&line, _)| line).collect::<Vec<_>>() {
            self.dismiss(line);
        }
    }

    fn dismiss(&mut self, line: Line) -> Option<Client> {
        let client = self.clients.remove(&line)?;
        self.outbox.act(line, LineAction::Close);
        if let Seat::Player(seat) = &client.seat {
            self.gaussian_absentees.extend(seat.gaussian_see.then_some(seat.id));
        }
        self.roster_has_changed = true;
        let team = |side: Side| &self.scene.world[side];
        self.print(&match (client.player(), client.seat.side().map(team)) {
            (Some(id), Some(team)) => {
                format!("A player disconnected : ({} {})", team.name, id.number())
            }
            (_, Some(team)) => {
                let names = format!("{} {}", team.name, team.coach_name);
                format!("An online coach disconnected : ({})", names.trim_end())
            }
            (_, None) => "An offline coach disconnected".into(),
        });
        Some(client)
    }
}
