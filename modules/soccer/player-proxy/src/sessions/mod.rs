//! All that the proxy knows and decides. Datagrams, phases and the time go in, and [`Outbox`] comes
//! out.

mod admission;
mod built_in;
mod client;
mod coach;
mod hearing;
mod inbox;
mod news;
mod player;
mod roster;
mod senses;
mod timing;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::time::Instant;

use fuss_sdk::{Cycle, Result};
use fuss_soccer_model::blocks::{ACTIONS, ORDERS, SPEECH, TRANSCRIPTS};
use fuss_soccer_model::pitch::{self, Landmark};
use fuss_soccer_model::{
    Action, Language, Orders, PlayerId, Request, Settings, Speech, Transcript, World, request,
};

use self::admission::Applicant;
use self::client::{Client, Seat};
pub use self::timing::Release;
use self::timing::Timing;
use crate::outbox::{Effect, Line, Outbox};
use crate::parameters::Parameters;

pub struct Sessions {
    pub outbox: Outbox,
    /// The text of `server::coach_msg_file`.
    pub coach_file: Option<String>,
    /// The player types of a built-in team, from number 1.
    pub line_up: Vec<usize>,
    /// Who the clients are, or how they are served, has changed since this was last cleared.
    pub roster_has_changed: bool,
    name: String,
    parameters: Parameters,
    scene: Scene,
    clients: BTreeMap<Line, Client>,
    lines_opened: u64,
    /// The players of a restored match for whom no client has come yet.
    vacancies: Vec<PlayerId>,
    /// Those who have left, and get `gaussian_see` back if they reconnect.
    gaussian_absentees: BTreeSet<PlayerId>,
    /// Who waits for which request.
    waiters: BTreeMap<u64, Waiter>,
    tickets_issued: u64,
    timing: Timing,
    refusals_logged: u32,
    languages: BTreeMap<PlayerId, Language>,
    /// Gathered during the cycle, to be handed in.
    speech: Vec<Speech>,
    transcript: Vec<String>,
    /// Whose speech we last handed in. Our coaches have heard it already.
    own_speakers: Vec<PlayerId>,
    /// The players who have a row of ours in the table of orders.
    rows_written: Vec<PlayerId>,
}

/// The match as last committed.
struct Scene {
    world: World,
    settings: Settings,
    landmarks: Vec<Landmark>,
}

enum Waiter {
    Applicant(Applicant),
    /// With the answer that it gets if the request succeeds.
    Client(Line, String),
}

impl Sessions {
    pub fn new(
        name: String,
        parameters: Parameters,
        settings: Settings,
        world: World,
        now: Instant,
    ) -> Self {
        Self {
            outbox: Outbox::default(),
            coach_file: None,
            line_up: Vec::new(),
            roster_has_changed: false,
            name,
            scene: Scene {
                world,
                landmarks: pitch::landmarks(settings.server.goal_width),
                settings,
            },
            clients: BTreeMap::new(),
            lines_opened: 0,
            vacancies: Vec::new(),
            gaussian_absentees: BTreeSet::new(),
            waiters: BTreeMap::new(),
            tickets_issued: 0,
            timing: Timing::new(now),
            parameters,
            refusals_logged: 0,
            languages: BTreeMap::new(),
            speech: Vec::new(),
            transcript: Vec::new(),
            own_speakers: Vec::new(),
            rows_written: Vec::new(),
        }
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub fn settings(&self) -> &Settings {
        &self.scene.settings
    }

    /// The `player` phase: uploads the cycle's commands.
    pub fn hand_in(&mut self, cycle: &mut Cycle) -> Result {
        let mut stale_rows = mem::take(&mut self.rows_written);
        for client in self.clients.values_mut() {
            let Seat::Player(seat) = &mut client.seat else { continue };
            let (player, (orders, action)) = (seat.id, seat.hand_in(&self.scene.world));
            if orders != Orders::default() {
                cycle.upload(ORDERS, (player.index() as u64, orders))?;
                self.rows_written.push(player);
            }
            if action.is_some() {
                cycle.upload(ACTIONS, Action { player, kind: action })?;
            }
        }
        stale_rows.retain(|player| !self.rows_written.contains(player));
        stale_rows
            .into_iter()
            .try_for_each(|player| cycle.remove(ORDERS, player.index() as u64))?;
        self.own_speakers = self.speech.iter().map(|speech| speech.speaker).collect();
        self.speech.drain(..).try_for_each(|speech| cycle.upload(SPEECH, speech))?;
        if !self.transcript.is_empty() {
            let lines = mem::take(&mut self.transcript);
            cycle.upload(TRANSCRIPTS, Transcript { clock: self.scene.world.clock, lines })?;
        }
        if self.has_lost_patience() {
            cycle.end_run(crate::LOST_PATIENCE);
        }
        Ok(())
    }

    fn request(&mut self, kind: request::Kind, waiter: Option<Waiter>) {
        self.tickets_issued += 1;
        let ticket = self.tickets_issued;
        self.waiters.extend(waiter.map(|waiter| (ticket, waiter)));
        let request = Request { sender: self.name.clone(), ticket, kind: Some(kind) };
        self.outbox.post_text(Effect::Request(request), "");
    }

    fn new_line(&mut self) -> Line {
        self.lines_opened += 1;
        Line(self.lines_opened)
    }

    fn print(&mut self, line: &str) {
        if !self.parameters.quiet {
            self.outbox.post_text(Effect::Print, line);
        }
    }

    /// Scripts look for these lines of rcssserver's on standard error.
    fn complain(&mut self, line: &str) {
        if !self.parameters.quiet {
            self.outbox.post_text(Effect::Complain, line);
        }
    }

    /// Adds a client's datagram to the command log, if there is one.
    fn transcribe(&mut self, line: Line, write: impl FnOnce(&mut String)) {
        let server = &self.scene.settings.server;
        if let Some(client) =
            self.clients.get(&line).filter(|_| server.text_logging || server.record_messages)
        {
            let mut entry = [&client.name, ": "].concat();
            write(&mut entry);
            self.transcript.push(entry);
        }
    }
}
