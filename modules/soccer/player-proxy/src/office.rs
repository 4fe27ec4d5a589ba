//! An open proxy: its desk, and those who run the desk's errands.

use std::fs::File;
use std::io::{Read, Write};
use std::time::{Duration, Instant};

use fuss_soccer_model::blocks::*;
use fuss_soccer_model::{Roster, phases};
use fuss_soccer_wire::agent::Agent;
use libfuss::{Cycle, Data, Link, Phase, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::desk::{Desk, Release};
use crate::mail::{Arrival, Errand};
use crate::network::Network;
use crate::parameters::Parameters;
use crate::residents::Residents;

const HANDOVER: Duration = Duration::from_secs(1);

pub struct Office<A: Agent> {
    pub desk: Desk,
    pub network: Network,
    residents: Residents<A>,
    /// The key of this proxy's roster.
    row: u64,
    /// It repeats its predecessor's phases, and so has no sockets and sends the kernel nothing.
    is_catching_up: bool,
    /// Clients may have sent something to its predecessor that the kernel never got.
    has_lost_input: bool,
}

impl<A: Agent> Office<A> {
    /// In the proxy's first phase, which after a restart or a restore is [`Phase::LOAD`].
    pub fn open(name: &str, parameters: Parameters, cycle: &mut Cycle) -> Result<Self> {
        let (settings, world, now) =
            (cycle.download(SETTINGS)?.clone(), cycle.download(WORLD)?.clone(), Instant::now());
        let (residents, network) = (Residents::new(&parameters)?, Network::closed(&parameters));
        let (row, is_catching_up) = (xxh3_64(name.as_bytes()), cycle.is_catching_up());
        let mut desk = Desk::new(name.into(), parameters, settings, world, now);
        desk.line_up = A::line_up(&desk.settings().types);
        let mut office =
            Self { desk, network, residents, row, is_catching_up, has_lost_input: false };
        if cycle.phase() == Phase::LOAD {
            let roster = match cycle.saved_state() {
                Some(saved) => Roster::from_bytes(saved)?,
                None => office.last_roster(cycle, !is_catching_up)?,
            };
            office.desk.take_over(roster, &cycle.download(BENCHES)?.languages);
        }
        office.desk.muster_built_in();
        if !is_catching_up {
            office.open_doors(cycle)?;
            if let Some(reason) = office.desk.hold_for_clients(cycle.step() == 0, Instant::now()) {
                cycle.hold(&reason, None);
            }
        }
        Ok(office)
    }

    /// The built-in players are as they were. This brings back the clients and the hold.
    fn finish_catching_up(&mut self, cycle: &mut Cycle) -> Result {
        let is_restart = cycle.saved_state().is_none();
        let roster = self.last_roster(cycle, is_restart)?;
        self.has_lost_input = is_restart
            && (roster.players.iter().any(|it| it.line.is_some()) || !roster.coaches.is_empty());
        self.is_catching_up = false;
        self.desk.take_over_clients(roster, cycle.download(SETTINGS)?.clone());
        self.open_doors(cycle)?;
        let reason = self.desk.hold_again(cycle.step() == 0, Instant::now());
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

    fn open_doors(&mut self, cycle: &Cycle) -> Result {
        let (server, began) = (&self.desk.settings().server, Instant::now());
        let mut network = Network::open(self.desk.parameters(), server);
        // An instance that has just been replaced may still have the ports.
        while network.is_err() && cycle.phase() == Phase::LOAD && began.elapsed() < HANDOVER {
            std::thread::sleep(HANDOVER / 20);
            network = Network::open(self.desk.parameters(), server);
        }
        self.network = network?;
        self.desk.coach_file = read_coach_file(&server.coach_msg_file)?;
        Ok(())
    }

    pub fn achieve(&mut self, cycle: &mut Cycle) -> Result {
        if cycle.is_catching_up() && cycle.phase() == phases::PLAYER {
            self.desk.stop_waiting();
            self.run_errands(None)?;
        }
        let desk = &mut self.desk;
        match cycle.phase() {
            Phase::LOAD if cycle.is_catching_up() => Ok(()),
            Phase::LOAD => self.finish_catching_up(cycle),
            phases::PLAYER => desk.hand_in(cycle),
            phases::PUBLISH => {
                let (news, speech) = (cycle.download(NEWS)?, cycle.download(SPEECH)?);
                if desk.publish(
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
            Phase::SAVE => {
                cycle.save_state(desk.saved_roster(|line| self.residents.memory(line)).to_bytes())
            }
            _ => desk.reply(
                cycle.download(WORLD)?.clone(),
                &cycle.download(NEWS)?,
                &cycle.download(REQUESTS)?,
            ),
        }
    }

    /// Does all that waits for nobody. So built-in players have acted before the next phase comes.
    pub fn work(&mut self, link: &mut Link) -> Result {
        if self.is_catching_up {
            return self.run_errands(None).map(drop);
        }
        if std::mem::take(&mut self.has_lost_input) {
            link.report_lost_input();
        }
        loop {
            let release = self.desk.keep_time(Instant::now());
            let desk_has_news = self.run_errands(Some(link))?;
            match release {
                Some(Release::WithOrders) => {
                    link.release_with(phases::PLAYER, |cycle| self.desk.hand_in(cycle))?;
                }
                Some(Release::Alone) => link.release(),
                None if desk_has_news => continue,
                None => {}
            }
            if std::mem::take(&mut self.desk.roster_has_changed) {
                link.upload(
                    ROSTERS,
                    (self.row, self.desk.roster(|line| self.network.own_port(line))),
                )?;
            }
            return Ok(());
        }
    }

    /// Says whether anything came of them that the desk had to be told. With no link, only the
    /// built-in players are served.
    fn run_errands(&mut self, mut link: Option<&mut Link>) -> Result<bool> {
        let Self { desk, network, residents, .. } = self;
        let mut has_news = false;
        while !desk.mail.is_empty() {
            let mut dead_lines = Vec::new();
            desk.mail.drain(|errand, text| {
                match (errand, &mut link) {
                    (Errand::Request(request), Some(link)) => link.upload(REQUESTS, request)?,
                    (Errand::ExplainHold, Some(link)) => link.explain_hold(text),
                    (Errand::Print, Some(_)) => _ = writeln!(std::io::stdout(), "{text}"),
                    (Errand::Complain, Some(_)) => _ = writeln!(std::io::stderr(), "{text}"),
                    (
                        Errand::Request(_) | Errand::ExplainHold | Errand::Print | Errand::Complain,
                        None,
                    ) => {}
                    (Errand::Answer(door, address), _) => network.answer(door, address, text),
                    (Errand::Host(line), _) => residents.host(line, text),
                    (Errand::Remind(line, memory), _) => residents.remind(line, &memory)?,
                    (Errand::Line(line, action), _) => {
                        if !residents.act(line, action, text)
                            && network.act(line, action, text).is_err()
                        {
                            dead_lines.push(line);
                        }
                    }
                }
                Ok(())
            })?;
            for (player, thought) in residents.thoughts.drain(..) {
                let row = (player.index() as u64, thought);
                link.as_mut().map(|link| link.upload(THOUGHTS, row)).transpose()?;
            }
            has_news |= !(dead_lines.is_empty() && residents.commands.is_empty());
            dead_lines.into_iter().for_each(|line| desk.hang_up(line));
            for (line, commands) in residents.commands.drain(..) {
                desk.receive(Arrival::OnLine(line, commands.as_bytes()));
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
