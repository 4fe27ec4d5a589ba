//! Who hears what is said.

use std::mem;
use std::sync::Arc;

use fuss_soccer_model::{PlayerId, Speech};
use fuss_soccer_senses::{Heard, is_in_earshot};
use fuss_soccer_wire::names::{put_player, team_name};
use fuss_soccer_wire::percept::Percept;
use fuss_soccer_wire::put;
use fuss_soccer_wire::text::{degrees, degrees_cut};

use super::client::{CoachSeat, PlayerSeat, Seat};
use super::{Scene, Sessions};
use crate::outbox::{Line, Outbox};

/// From this protocol on, a player hears after its next `sense_body`, and learns who spoke.
const BUFFERED: u32 = 8;
/// What a player may have waiting to be heard: far more than 22 say in a cycle.
const MOST_UNHEARD: usize = 256;

impl Sessions {
    /// Coaches hear at once: librcsc's only heeds what it hears within the same cycle.
    pub(super) fn tell_coaches(&mut self, Speech { speaker, text }: &Speech) {
        let Scene { world, settings, .. } = &self.scene;
        for (&line, client) in &self.clients {
            if let Seat::Coach(seat @ CoachSeat { ear: true, .. }) = &client.seat {
                let team = team_name(speaker.side(), seat.side(), world, settings);
                self.outbox.write(line, |out| {
                    put!(out, "(hear ", world.clock.time, ' ');
                    put_player(out, &world[*speaker], team);
                    put!(out, " \"", text, "\")");
                });
            }
        }
    }

    /// What was said during the cycle that has just ended, in the scene that it was said in.
    pub(super) fn spread_speech(&mut self, mut speech: Vec<&Speech>) {
        speech.sort_by_key(|speech| speech.speaker);
        for &speech in &speech {
            if !self.own_speakers.contains(&speech.speaker) {
                self.tell_coaches(speech);
            }
        }
        let Scene { world, settings, .. } = &self.scene;
        let (server, time) = (&settings.server, world.clock.time);
        for speech in speech.into_iter().cloned().map(Arc::new) {
            let (speaker, text) = (&world[speech.speaker], &speech.text);
            for (&line, client) in &mut self.clients {
                let Seat::Player(seat) = &mut client.seat else { continue };
                if !is_in_earshot(seat.id, speaker.id, world, server) {
                    continue;
                }
                let ear = seat.ears.toward(speaker.side());
                if client.protocol >= BUFFERED {
                    let listens = ear.complete || ear.partial || seat.id == speaker.id;
                    if listens && seat.ears.from_players.len() < MOST_UNHEARD {
                        seat.ears.from_players.push(speech.clone());
                    }
                } else if seat.id == speaker.id {
                    self.outbox.send(line, &format!("(hear {time} self \"{text}\")"));
                } else if ear.capacity >= server.hear_decay {
                    ear.capacity -= server.hear_decay;
                    let direction = degrees(world[seat.id].bearing(speaker.pos));
                    self.outbox.send(line, &format!("(hear {time} {direction} \"{text}\")"));
                }
            }
        }
        for client in self.clients.values_mut() {
            if let Seat::Player(seat) = &mut client.seat {
                seat.ears.rest(server);
            }
        }
    }

    /// The trainer's words reach everyone.
    pub(super) fn spread_announcement(&mut self, time: u32, text: &str) {
        for (&line, client) in &mut self.clients {
            let message = match &mut client.seat {
                Seat::Player(seat) if client.protocol >= BUFFERED => {
                    seat.ears.from_trainer.push(text.into());
                    continue;
                }
                Seat::Player(_) => format!("(hear {time} coach \"{text}\")"),
                Seat::Coach(seat) if seat.side().is_some() => {
                    format!("(hear {time} referee {text})")
                }
                Seat::Coach(seat) if seat.ear => format!("(hear {time} referee \"{text}\")"),
                Seat::Coach(_) => continue,
            };
            self.outbox.send(line, &message);
        }
    }
}

impl Scene {
    /// The trainer comes before the players.
    pub(super) fn hear(&self, seat: &mut PlayerSeat, line: Line, outbox: &mut Outbox) {
        let (Self { world, settings, .. }, me, time) = (self, seat.id, self.world.clock.time);
        for text in seat.ears.from_trainer.drain(..) {
            outbox.send(line, &format!("(hear {time} coach \"{text}\")"));
        }
        let put_speaker = |out: &mut String, speaker: PlayerId| match speaker.side() == me.side() {
            true => put!(out, " our ", speaker.number()),
            false => put!(out, " opp"),
        };
        let put_heard = |out: &mut String, heard: Heard| {
            put!(out, "(hear ", time);
            match heard {
                Heard::Own(Speech { text, .. }) => put!(out, " self \"", text, '"'),
                Heard::Words(Speech { speaker, text }) => {
                    put!(out, ' ', degrees_cut(world[me].bearing(world[*speaker].pos)));
                    put_speaker(out, *speaker);
                    put!(out, " \"", text, '"');
                }
                Heard::Murmur(speaker) => put_speaker(out, speaker),
            }
            out.push(')');
        };
        let said = mem::take(&mut seat.ears.from_players);
        let tell = |heard| outbox.write(line, |out| put_heard(out, heard));
        seat.hear(&mut said.iter().map(Arc::as_ref).collect(), world, settings, tell);
    }

    pub(super) fn hear_built_in(&self, seat: &mut PlayerSeat, line: Line, outbox: &mut Outbox) {
        seat.ears.from_trainer.clear();
        let (said, side) = (mem::take(&mut seat.ears.from_players), seat.id.side());
        let tell = |heard: Heard| {
            if let Some(Speech { speaker, text }) = heard.words_from(side) {
                outbox.show(line, Percept::Words(speaker.number(), text.clone().into()));
            }
        };
        seat.hear(&mut said.iter().map(Arc::as_ref).collect(), &self.world, &self.settings, tell);
    }
}
