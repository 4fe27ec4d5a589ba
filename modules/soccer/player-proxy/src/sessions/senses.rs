//! The messages that a cycle brings each client.

use fuss_soccer_model::{Head, Side, ViewWidth};
use fuss_soccer_senses::Gaze;
use fuss_soccer_wire::body::Sensing;
use fuss_soccer_wire::coach_command::Role;
use fuss_soccer_wire::overview::Overview;
use fuss_soccer_wire::see::put_see;

use super::client::{Client, CoachSeat, PlayerSeat, Seat};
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
    pub(super) fn sensing<'a>(&'a self, seat: &'a PlayerSeat, protocol: u32) -> Sensing<'a> {
        let (world, settings) = (&self.world, &self.settings);
        Sensing { world, settings, player: &world[seat.id], head: &seat.head, protocol }
    }

    pub(super) fn overview(&self, seat: &CoachSeat, protocol: u32) -> Overview<'_> {
        Overview { world: &self.world, settings: &self.settings, side: seat.side(), protocol }
    }

    pub(super) fn score(&self, side: Side) -> String {
        let world = &self.world;
        format!("(score {} {} {})", world.clock.time, world[side].score, world[side.other()].score)
    }

    fn send(&self, item: Item, line: Line, client: &mut Client, outbox: &mut Outbox) {
        let (protocol, server) = (client.protocol, &self.settings.server);
        match (item, &mut client.seat) {
            (Item::Body, Seat::Player(seat)) => {
                outbox.write(line, |out| self.sensing(seat, protocol).put_body(out, true));
                if seat.id.side().pick(server.fullstate_l, server.fullstate_r) {
                    outbox.write(line, |out| self.sensing(seat, protocol).put_fullstate(out));
                }
                seat.hear(self, line, outbox);
            }
            (Item::Beat | Item::SynchSee, Seat::Player(seat))
                if seat.head.synchronised == (item == Item::SynchSee) =>
            {
                seat.beats_since_see += 1;
                if seat.beats_since_see >= beats_between_sees(&seat.head) {
                    seat.beats_since_see = 0;
                    let random = self.world.sensory_noise(&self.settings, "see", seat.id);
                    let gaze = Gaze::new(self.sensing(seat, protocol), seat.gaussian_see, random);
                    outbox.write(line, |out| {
                        put_see(out, self.world.clock.time, |see| gaze.look(&self.landmarks, see))
                    });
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
                outbox.send(line, "(think)");
            }
            (Item::CoachThink, Seat::Coach(seat)) if seat.awaits_cue => {
                seat.awaits_cue = false;
                outbox.send(line, "(think)");
            }
            _ => {}
        }
    }
}

/// A wider view comes less often. A synchronised one has one beat to a cycle.
fn beats_between_sees(head: &Head) -> u32 {
    let (synchronised, own_rhythm) = match head.view_width() {
        ViewWidth::Narrow => (1, 2),
        ViewWidth::Normal => (2, 4),
        ViewWidth::Wide => (3, 8),
    };
    if head.synchronised { synchronised } else { own_rhythm / if head.low_quality { 2 } else { 1 } }
}
