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
}

impl<A: Agent> Office<A> {
    /// In the proxy's first phase, which after a restart or a restore is [`Phase::LOAD`].
    pub fn open(name: &str, parameters: Parameters, cycle: &mut Cycle) -> Result<Self> {
        let (settings, world, now) =
            (cycle.download(SETTINGS)?.clone(), cycle.download(WORLD)?.clone(), Instant::now());
        let residents = Residents::new(&parameters)?;
        let mut network = Network::open(&parameters, &settings.server);
        // An instance that has just been replaced may still have the ports.
        while network.is_err() && cycle.phase() == Phase::LOAD && now.elapsed() < HANDOVER {
            std::thread::sleep(HANDOVER / 20);
            network = Network::open(&parameters, &settings.server);
        }
        let network = network?;
        let coach_file = read_coach_file(&settings.server.coach_msg_file)?;
        let line_up = A::line_up(&settings.types);
        let mut desk = Desk::new(name.into(), parameters, settings, world, now);
        (desk.coach_file, desk.line_up) = (coach_file, line_up);
        let row = xxh3_64(name.as_bytes());
        if cycle.phase() == Phase::LOAD {
            let roster = match cycle.saved_state() {
                Some(saved) => Roster::from_bytes(saved)?,
                None => cycle.download(ROSTERS)?.get(row).cloned().unwrap_or_default(),
            };
            desk.take_over(roster, &cycle.download(BENCHES)?.languages);
        }
        desk.muster_built_in();
        if let Some(reason) = desk.hold_for_clients(cycle.step() == 0, now) {
            cycle.hold(&reason, None);
        }
        Ok(Self { desk, network, residents, row })
    }

    pub fn achieve(&mut self, cycle: &mut Cycle) -> Result {
        let desk = &mut self.desk;
        match cycle.phase() {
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
        loop {
            let release = self.desk.keep_time(Instant::now());
            let desk_has_news = self.run_errands(link)?;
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

    /// Says whether anything came of them that the desk had to be told.
    fn run_errands(&mut self, link: &mut Link) -> Result<bool> {
        let Self { desk, network, residents, .. } = self;
        let mut has_news = false;
        while !desk.mail.is_empty() {
            let mut dead_lines = Vec::new();
            desk.mail.drain(|errand, text| {
                match errand {
                    Errand::Request(request) => link.upload(REQUESTS, request)?,
                    Errand::ExplainHold => link.explain_hold(text),
                    Errand::Print => _ = writeln!(std::io::stdout(), "{text}"),
                    Errand::Answer(door, address) => network.answer(door, address, text),
                    Errand::Host(line) => residents.host(line, text),
                    Errand::Remind(line, memory) => residents.remind(line, &memory)?,
                    Errand::Line(line, action) => {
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
                link.upload(THOUGHTS, (player.index() as u64, thought))?;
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
