//! The messages that a cycle brings each client.

use fuss_soccer_model::Side;
use fuss_soccer_wire::coach_command::Role;
use fuss_soccer_wire::overview::Overview;
use fuss_soccer_wire::percept::{Body, Percept};
use fuss_soccer_wire::see::{Sighting, put_see};

use super::client::{Client, CoachSeat, Seat};
use super::{Scene, Sessions};
use crate::agenda::Item;
use crate::outbox::{Line, Outbox};

impl Sessions {
    /// Client by client, so that the first can think while the last is still being told.
    pub(super) fn send_senses(&mut self, items: &[Item]) {
        for (&line, client) in &mut self.clients {
            items.iter().for_each(|&item| self.scene.send(item, line, client, &mut self.outbox));
        }
    }

    /// Something that changes nothing, and that no client counts.
    pub(super) fn send_signs_of_life(&mut self) {
        for (&line, client) in &self.clients {
            self.outbox.send(
                line,
                &match &client.seat {
                    Seat::Player(seat) => self.scene.score(seat.id.side()),
                    Seat::Coach(seat) => self.scene.overview(seat, client.protocol).team_names(),
                },
            );
        }
    }
}

impl Scene {
    pub(super) fn overview(&self, seat: &CoachSeat, protocol: u32) -> Overview<'_> {
        Overview { world: &self.world, settings: &self.settings, side: seat.side(), protocol }
    }

    pub(super) fn score(&self, side: Side) -> String {
        let world = &self.world;
        format!("(score {} {} {})", world.clock.time, world[side].score, world[side.other()].score)
    }

    fn send(&self, item: Item, line: Line, client: &mut Client, outbox: &mut Outbox) {
        let (Self { world, settings, landmarks }, protocol) = (self, client.protocol);
        let (server, is_built_in) = (&settings.server, client.address.is_none());
        match (item, &mut client.seat) {
            (Item::Body, Seat::Player(seat)) if is_built_in => {
                outbox
                    .show(line, Percept::Body(Body::of(&seat.sensing(world, settings, protocol))));
                self.hear_built_in(seat, line, outbox);
            }
            (Item::Body, Seat::Player(seat)) => {
                let sensing = seat.sensing(world, settings, protocol);
                outbox.write(line, |out| sensing.put_body(out, true));
                if seat.id.side().pick(server.fullstate_l, server.fullstate_r) {
                    outbox.write(line, |out| sensing.put_fullstate(out));
                }
                self.hear(seat, line, outbox);
            }
            (Item::Beat | Item::SynchSee, Seat::Player(seat))
                if seat.head.synchronised == (item == Item::SynchSee) =>
            {
                let Some(gaze) = seat.look(world, settings, protocol) else { return };
                if is_built_in {
                    let mut sight = Vec::new();
                    gaze.percept(landmarks, &mut sight);
                    outbox.show(line, Percept::Sight(sight.into()));
                } else {
                    let look = |see: &mut dyn FnMut(&Sighting)| gaze.look(landmarks, see);
                    outbox.write(line, |out| put_see(out, world.clock.time, look));
                }
            }
            (Item::CoachSee, Seat::Coach(seat)) if seat.eye => {
                outbox.send(line, &self.overview(seat, protocol).see_global())
            }
            // Its `(done)` counts from now on, since some answer what they see and not the cue.
            (
                Item::Think,
                Seat::Coach(seat @ CoachSeat { eye: true, role: Role::Coach(_), .. }),
            ) => {
                (client.owes_done, seat.awaits_cue) = (client.allowance > 0, true);
            }
            (Item::Think, Seat::Player(_) | Seat::Coach(CoachSeat { eye: true, .. })) => {
                client.owes_done = client.allowance > 0;
                match is_built_in {
                    true => outbox.show(line, Percept::Cue),
                    false => outbox.send(line, "(think)"),
                }
            }
            (Item::CoachThink, Seat::Coach(seat)) if seat.awaits_cue => {
                seat.awaits_cue = false;
                outbox.send(line, "(think)");
            }
            _ => {}
        }
    }
}
