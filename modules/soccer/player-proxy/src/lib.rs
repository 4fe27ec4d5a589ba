//! The player proxy: it owns the sockets of players, coaches and the trainer, their protocol
//! versions, what happens inside a player's head, and the timing within a cycle.
//!
//! [`desk`] decides everything and does no I/O. This file is the loop that connects it to the
//! kernel, the [`network`] and the clock.
#![doc(hidden)]

mod agenda;
mod desk;
mod mail;
mod network;
mod orders;
mod parameters;

use std::fs::File;
use std::io::{Read, Write};
use std::pin::pin;
use std::time::Instant;

use fuss_soccer_model::blocks::*;
use fuss_soccer_model::phases;
use libfuss::{Cycle, Declaration, Edge, Link, Result};

use crate::desk::Desk;
use crate::mail::Errand;
use crate::network::Network;
pub use crate::parameters::PlayerProxy;

impl Edge for PlayerProxy {
    fn declare(&self, me: &mut Declaration) {
        me.join_phase(phases::placed(phases::OPEN_PORTS)).reads(SETTINGS).reads(WORLD);
        let player = me.join_phase(phases::placed(phases::PLAYER));
        player.writes(ORDERS).writes(ACTIONS).writes(SPEECH).writes(TRANSCRIPTS);
        me.join_phase(phases::placed(phases::PUBLISH)).reads(WORLD).reads(NEWS).reads(SPEECH);
        me.join_phase(phases::placed(phases::REPLY)).reads(WORLD).reads(NEWS).reads(REQUESTS);
        me.uploads(REQUESTS);
    }

    async fn run(self, link: &mut Link) -> Result {
        let Some((mut desk, mut network)) = open(self, link).await? else { return Ok(()) };
        let mut alarm = pin!(tokio::time::sleep_until(Instant::now().into()));
        loop {
            let may_step = desk.keep_time(Instant::now());
            run_errands(&mut desk, &mut network, link)?;
            if may_step {
                link.release_with(phases::PLAYER, |cycle| desk.hand_in(cycle))?;
            }
            // An alarm that is early does no harm, and setting one costs more than a look at it.
            let wake = desk.next_wake().into();
            if alarm.is_elapsed() || wake < alarm.deadline() {
                alarm.as_mut().reset(wake);
            }
            tokio::select! {
                biased;
                due = link.next_phase() => match due {
                    Some(due) => link.cycle(due, |cycle| achieve(&mut desk, cycle))?,
                    None => return Ok(()),
                },
                () = network.receive(|arrival| desk.receive(arrival)) => {}
                () = &mut alarm => {}
            }
        }
    }
}

async fn open(parameters: PlayerProxy, link: &mut Link) -> Result<Option<(Desk, Network)>> {
    let Some(due) = link.next_phase().await else { return Ok(None) };
    let (name, mut opened) = (link.name().to_owned(), None);
    link.cycle(due, |cycle| {
        if cycle.phase() != phases::OPEN_PORTS {
            return Err("a player proxy must be there from the start of the run".into());
        }
        let (settings, world) = (cycle.keep(SETTINGS)?, cycle.keep(WORLD)?);
        let network = Network::open(&parameters, &settings.server)?;
        if let Some(count) = parameters.expect_players {
            cycle.hold(&format!("{count} players have yet to join"), None);
        }
        let coach_file = read_coach_file(&settings.server.coach_msg_file)?;
        let mut desk = Desk::new(name, parameters, settings, world, Instant::now());
        desk.coach_file = coach_file;
        opened = Some((desk, network));
        Ok(())
    })?;
    Ok(opened)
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

fn achieve(desk: &mut Desk, cycle: &mut Cycle) -> Result {
    match cycle.phase() {
        phases::PLAYER => return desk.hand_in(cycle),
        phases::PUBLISH => {
            let (news, speech) = (cycle.download(NEWS)?, cycle.download(SPEECH)?);
            if desk.publish(cycle.keep(WORLD)?, &news, speech, cycle.time(), Instant::now()) {
                cycle.hold("its clients are thinking", None);
            }
        }
        _ => desk.reply(cycle.keep(WORLD)?, &cycle.download(NEWS)?, &cycle.download(REQUESTS)?),
    }
    Ok(())
}

fn run_errands(desk: &mut Desk, network: &mut Network, link: &mut Link) -> Result {
    while !desk.mail.is_empty() {
        let mut dead_lines = Vec::new();
        desk.mail.drain(|errand, text| {
            match errand {
                Errand::Request(request) => link.upload(REQUESTS, request)?,
                Errand::ExplainHold => link.explain_hold(text),
                Errand::Print => _ = writeln!(std::io::stdout(), "{text}"),
                Errand::Answer(door, address) => network.answer(door, address, text),
                Errand::Line(line, action) => {
                    if network.act(line, action, text).is_err() {
                        dead_lines.push(line);
                    }
                }
            }
            Ok(())
        })?;
        dead_lines.into_iter().for_each(|line| desk.hang_up(line));
    }
    Ok(())
}
