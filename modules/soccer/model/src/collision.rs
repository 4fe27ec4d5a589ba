//! Pushing overlapping bodies apart.

use std::f64::consts::PI;

use fuss_sdk::Random;

use crate::events::{HIT_BALL, HIT_PLAYER};
use crate::play::{Kind, Overlap};
use crate::{Contact, EPSILON, Play, PlayMode, PlayerId, Settings, Vec2, World};

/// A crowd may still overlap after this many rounds.
const ROUNDS: usize = 10;
/// What a collision leaves of a velocity.
#[doc(hidden)]
pub const REBOUND: f64 = -0.1;
/// The ball's index among the bodies, after the players'.
const BALL: usize = PlayerId::COUNT;

#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Collisions {
    /// Who touched the ball, in order. One who was pushed back into it is there again.
    pub touches: Vec<Play>,
    pub contacts: Vec<Contact>,
}

/// Where each overlap would put a body. It goes to the mean of them.
type Proposals = [(Vec2, u32); BALL + 1];

impl World {
    #[doc(hidden)]
    pub fn separate_bodies(&mut self, settings: &Settings) -> Collisions {
        let mut found = Collisions::default();
        let mut random = self.random(settings, "collision", None);
        let mut bumped = [false; BALL + 1];
        for _ in 0..ROUNDS {
            let proposals = self.find_overlaps(settings, &mut found, &mut random);
            if proposals.iter().all(|&(_, count)| count == 0) {
                break;
            }
            for (body, (sum, count)) in proposals.into_iter().enumerate().filter(|(_, p)| p.1 > 0) {
                *self.motion_of(body).0 = sum / f64::from(count);
                bumped[body] = true;
            }
        }
        for body in (0..=BALL).filter(|&body| bumped[body]) {
            let (_, vel) = self.motion_of(body);
            *vel = *vel * REBOUND;
        }
        for touch in &found.touches {
            self[touch.player].events |= HIT_BALL;
        }
        for player in found.contacts.iter().flat_map(|contact| [contact.first, contact.second]) {
            self[player].events |= HIT_PLAYER;
        }
        found
    }

    fn motion_of(&mut self, body: usize) -> (&mut Vec2, &mut Vec2) {
        match self.players.get_mut(body) {
            Some(player) => (&mut player.pos, &mut player.vel),
            None => (&mut self.ball.pos, &mut self.ball.vel),
        }
    }

    fn find_overlaps(
        &self,
        settings: &Settings,
        found: &mut Collisions,
        random: &mut Random,
    ) -> Proposals {
        let mut proposals = Proposals::default();
        let mut propose = |body: usize, pos| {
            proposals[body].0 += pos;
            proposals[body].1 += 1;
        };
        let ball = self.ball.pos;
        let mut players = Vec::with_capacity(PlayerId::COUNT);
        players.extend(self.on_pitch().map(|player| (player, player.pos, player.size(settings))));
        for (index, &(player, pos, size)) in players.iter().enumerate() {
            let reach = size + settings.server.ball_size;
            if self.catcher != Some(player.id)
                && let Some(gap) = gap(ball, pos, reach, random)
            {
                let overlap = Some(Overlap { ball, player: pos });
                found.touches.push(Play { overlap, ..Play::of(player.id, Kind::Touch) });
                // A ball that waits to be put into play does not give way.
                let (ball, gap) = match self.mode {
                    PlayMode::PlayOn => ((ball + pos - gap) / 2.0, gap),
                    _ => (ball, gap.with_length(reach + EPSILON)),
                };
                propose(BALL, ball);
                propose(player.id.index(), ball + gap);
            }
            for &(other, other_pos, other_size) in &players[index + 1..] {
                let Some(gap) = gap(pos, other_pos, size + other_size, random) else { continue };
                let middle = (pos + other_pos) / 2.0;
                propose(player.id.index(), middle - gap / 2.0);
                propose(other.id.index(), middle + gap / 2.0);
                let (first, second) = (player.id, other.id);
                let contact =
                    Contact { first, second, first_vel: player.vel, second_vel: other.vel };
                if !found.contacts.contains(&contact) {
                    found.contacts.push(contact);
                }
            }
        }
        proposals
    }
}

/// If two centres are less than `reach` apart, the way from one to the other once each has stepped
/// just clear.
fn gap(from: Vec2, to: Vec2, reach: f64, random: &mut Random) -> Option<Vec2> {
    let between = to - from;
    let clear = reach + 2.0 * EPSILON;
    match between.length_squared() {
        squared if squared >= reach * reach => None,
        squared if squared < EPSILON * EPSILON => Some(Vec2::polar(clear, random.uniform(-PI, PI))),
        _ => Some(between.with_length(clear)),
    }
}
