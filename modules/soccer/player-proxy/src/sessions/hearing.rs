//! Who hears what is said.

use std::mem;
use std::rc::Rc;

use fuss_soccer_model::Speech;
use fuss_soccer_wire::names::{put_player, team_name};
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
        for speech in speech.into_iter().cloned().map(Rc::new) {
            let (speaker, text) = (&world[speech.speaker], &speech.text);
            for (&line, client) in &mut self.clients {
                let Seat::Player(seat) = &mut client.seat else { continue };
                if world[seat.id].pos.distance(speaker.pos) > server.audio_cut_dist {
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
                for ear in [&mut seat.ears.left, &mut seat.ears.right] {
                    ear.capacity =
                        ear.capacity.saturating_add(server.hear_inc).min(server.hear_max);
                }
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

impl PlayerSeat {
    /// The trainer first, then itself, then whom it attends to, and then the others by lot.
    pub(super) fn hear(
        &mut self,
        Scene { world, settings, .. }: &Scene,
        line: Line,
        outbox: &mut Outbox,
    ) {
        let time = world.clock.time;
        for text in self.ears.from_trainer.drain(..) {
            outbox.send(line, &format!("(hear {time} coach \"{text}\")"));
        }
        if self.ears.from_players.is_empty() {
            return;
        }
        let (own, mut others): (Vec<_>, Vec<_>) = mem::take(&mut self.ears.from_players)
            .into_iter()
            .partition(|speech| speech.speaker == self.id);
        for speech in own {
            outbox.write(line, |out| put!(out, "(hear ", time, " self \"", speech.text, "\")"));
        }
        world.sensory_noise(settings, "hear", self.id).shuffle(&mut others);
        others.sort_by_key(|speech| Some(speech.speaker) != self.head.attention);
        for Speech { speaker, text } in others.iter().map(Rc::as_ref) {
            let put_speaker = |out: &mut String| match speaker.side() == self.id.side() {
                true => put!(out, " our ", speaker.number()),
                false => put!(out, " opp"),
            };
            let ear = self.ears.toward(speaker.side());
            let has_capacity = ear.capacity >= settings.server.hear_decay;
            if has_capacity && ear.complete {
                ear.capacity -= settings.server.hear_decay;
                outbox.write(line, |out| {
                    put!(
                        out,
                        "(hear ",
                        time,
                        ' ',
                        degrees_cut(world[self.id].bearing(world[*speaker].pos))
                    );
                    put_speaker(out);
                    put!(out, " \"", text, "\")");
                });
            } else if !has_capacity && ear.partial {
                outbox.write(line, |out| {
                    put!(out, "(hear ", time);
                    put_speaker(out);
                    out.push(')');
                });
            }
        }
    }
}
