//! An open proxy: it connects the sessions to the kernel, the sockets and the built-in players.

use std::fs::File;
use std::io::{Read, Write};
use std::time::{Duration, Instant};

use fuss_sdk::{Cycle, Data, Link, Phase, Result};
use fuss_soccer_model::blocks::*;
use fuss_soccer_model::{Roster, phases};
use fuss_soccer_wire::agent::Agent;
use xxhash_rust::xxh3::xxh3_64;

use crate::built_in_players::BuiltInPlayers;
use crate::network::Network;
use crate::outbox::{Arrival, Effect};
use crate::parameters::Parameters;
use crate::sessions::{Release, Sessions};

const HANDOVER: Duration = Duration::from_secs(1);

pub struct Driver<A: Agent> {
    pub sessions: Sessions,
    pub network: Network,
    built_in_players: BuiltInPlayers<A>,
    /// The key of this proxy's roster.
    row: u64,
    /// It repeats its predecessor's phases, and so has no sockets and sends the kernel nothing.
    is_catching_up: bool,
    /// Clients may have sent something to its predecessor that the kernel never got.
    has_lost_input: bool,
}

impl<A: Agent> Driver<A> {
    /// In the proxy's first phase, which after a restart or a restore is [`Phase::LOAD`].
    pub fn open(name: &str, parameters: Parameters, cycle: &mut Cycle) -> Result<Self> {
        let (settings, world, now) =
            (cycle.download(SETTINGS)?.clone(), cycle.download(WORLD)?.clone(), Instant::now());
        let (built_in_players, network) =
            (BuiltInPlayers::new(&parameters)?, Network::closed(&parameters));
        let (row, is_catching_up) = (xxh3_64(name.as_bytes()), cycle.is_catching_up());
        let mut sessions = Sessions::new(name.into(), parameters, settings, world, now);
        sessions.line_up = A::line_up(&sessions.settings().types);
        let mut driver = Self {
            sessions,
            network,
            built_in_players,
            row,
            is_catching_up,
            has_lost_input: false,
        };
        if cycle.phase() == Phase::LOAD {
            let roster = match cycle.saved_state() {
                Some(saved) => Roster::from_bytes(saved)?,
                None => driver.last_roster(cycle, !is_catching_up)?,
            };
            driver.sessions.take_over(roster, &cycle.download(BENCHES)?.languages);
        }
        driver.sessions.muster_built_in();
        if !is_catching_up {
            driver.open_public_ports(cycle)?;
            if let Some(reason) =
                driver.sessions.hold_for_clients(cycle.step() == 0, Instant::now())
            {
                cycle.hold(&reason, None);
            }
        }
        Ok(driver)
    }

    /// The built-in players are as they were. This brings back the clients and the hold.
    fn finish_catching_up(&mut self, cycle: &mut Cycle) -> Result {
        let is_restart = cycle.saved_state().is_none();
        let roster = self.last_roster(cycle, is_restart)?;
        self.has_lost_input = is_restart
            && (roster.players.iter().any(|it| it.line.is_some()) || !roster.coaches.is_empty());
        self.is_catching_up = false;
        self.sessions.take_over_clients(roster, cycle.download(SETTINGS)?.clone());
        self.open_public_ports(cycle)?;
        let reason = self.sessions.hold_again(cycle.step() == 0, Instant::now());
        cycle.hold(&reason, None);
        Ok(())
    }

    /// A restored match has other clients, so it has no use for their lines.
    fn last_roster(&self, cycle: &Cycle, with_lines: bool) -> Result<Roster> {
        let mut roster = cycle.download(ROSTERS)?.get(self.row).cloned().unwrap_or_default();
        if !with_lines {
            roster.players.iter_mut().for_each(|player| player.line = None);
            roster.coaches.iter_mut().for_each(|coach| coach.line = Default::default());
        }
        Ok(roster)
    }

    fn open_public_ports(&mut self, cycle: &Cycle) -> Result {
        let (server, began) = (&self.sessions.settings().server, Instant::now());
        let mut network = Network::open(self.sessions.parameters(), server);
        // An instance that has just been replaced may still have the ports.
        while network.is_err() && cycle.phase() == Phase::LOAD && began.elapsed() < HANDOVER {
            std::thread::sleep(HANDOVER / 20);
            network = Network::open(self.sessions.parameters(), server);
        }
        self.network = network?;
        self.sessions.coach_file = read_coach_file(&server.coach_msg_file)?;
        Ok(())
    }

    pub fn achieve(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.is_catching_up() && cycle.phase() == phases::PLAYER {
            self.sessions.stop_waiting();
            self.run_effects(None)?;
        }
        let sessions = &mut self.sessions;
        match cycle.phase() {
            Phase::LOAD if cycle.is_catching_up() => Ok(()),
            Phase::LOAD => self.finish_catching_up(cycle),
            phases::PLAYER => sessions.hand_in(cycle),
            phases::PUBLISH => {
                let (news, speech) = (cycle.download(NEWS)?, cycle.download(SPEECH)?);
                if sessions.publish(
                    cycle.download(WORLD)?.clone(),
                    &news,
                    speech,
                    cycle.time(),
                    Instant::now(),
                ) {
                    cycle.hold("its clients are thinking", None);
                }
                Ok(())
            }
            Phase::SAVE => cycle.save_state(
                sessions.saved_roster(|line| self.built_in_players.memory(line)).to_bytes(),
            ),
            _ => sessions.reply(
                cycle.download(WORLD)?.clone(),
                &cycle.download(NEWS)?,
                &cycle.download(REQUESTS)?,
            ),
        }
    }

    /// Does all that waits for nobody. So built-in players have acted before the next phase comes.
    pub fn work(&mut self, link: &mut Link) -> Result {
        if self.is_catching_up {
            return self.run_effects(None).map(drop);
        }
        if std::mem::take(&mut self.has_lost_input) {
            link.report_lost_input();
        }
        loop {
            let release = self.sessions.keep_time(Instant::now());
            let sessions_has_news = self.run_effects(Some(link))?;
            match release {
                Some(Release::WithOrders) => {
                    link.release_with(phases::PLAYER, |cycle| self.sessions.hand_in(cycle))?;
                }
                Some(Release::Alone) => link.release(),
                None if sessions_has_news => continue,
                None => {}
            }
            if std::mem::take(&mut self.sessions.roster_has_changed) {
                link.upload(
                    ROSTERS,
                    (self.row, self.sessions.roster(|line| self.network.own_port(line))),
                )?;
            }
            return Ok(());
        }
    }

    /// Says whether anything came of them that the sessions had to be told. With no link, only the
    /// built-in players are served.
    fn run_effects(&mut self, mut link: Option<&mut Link>) -> Result<bool> {
        let Self { sessions, network, built_in_players, .. } = self;
        let mut has_news = false;
        while !sessions.outbox.is_empty() {
            let mut dead_lines = Vec::new();
            sessions.outbox.drain(|effect, text| {
                match (effect, &mut link) {
                    (Effect::Request(request), Some(link)) => link.upload(REQUESTS, request)?,
                    (Effect::ExplainHold, Some(link)) => link.explain_hold(text),
                    (Effect::Print, Some(_)) => _ = writeln!(std::io::stdout(), "{text}"),
                    (Effect::Complain, Some(_)) => _ = writeln!(std::io::stderr(), "{text}"),
                    (
                        Effect::Request(_) | Effect::ExplainHold | Effect::Print | Effect::Complain,
                        None,
                    ) => {}
                    (Effect::Answer(public_port, address), _) => {
                        network.answer(public_port, address, text)
                    }
                    (Effect::Host(line), _) => built_in_players.host(line, text),
                    (Effect::Perceive(line, percept), _) => built_in_players.show(line, &percept),
                    (Effect::Remind(line, memory), _) => built_in_players.remind(line, &memory)?,
                    (Effect::Line(line, action), _) => {
                        if !built_in_players.act(line, action, text)
                            && network.act(line, action, text).is_err()
                        {
                            dead_lines.push(line);
                        }
                    }
                }
                Ok(())
            })?;
            for (player, thought) in built_in_players.thoughts.drain(..) {
                let row = (player.index() as u64, thought);
                link.as_mut().map(|link| link.upload(THOUGHTS, row)).transpose()?;
            }
            has_news |= !(dead_lines.is_empty() && built_in_players.commands.is_empty());
            dead_lines.into_iter().for_each(|line| sessions.hang_up(line));
            for (line, commands) in built_in_players.commands.drain(..) {
                sessions.receive(Arrival::Commands(line, commands));
            }
        }
        Ok(has_news)
    }
}

fn read_coach_file(path: &str) -> Result<Option<String>> {
    /// What is left of a datagram beside `(include 8192 )`.
    const LONGEST: u64 = fuss_soccer_wire::MAX_DATAGRAM as u64 - 16;
    let mut text = String::new();
    if !path.is_empty() {
        let read =
            File::open(path).and_then(|file| file.take(LONGEST + 1).read_to_string(&mut text));
        if read.map_err(|error| format!("cannot read server::coach_msg_file {path}: {error}"))?
            as u64
            > LONGEST
        {
            return Err(
                format!("server::coach_msg_file {path} must have at most {LONGEST} bytes").into()
            );
        }
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}
