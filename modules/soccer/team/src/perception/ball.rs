//! Following the ball from one sight to the next.

use fuss_soccer_model::Vec2;
use fuss_soccer_wire::percept::Seen;

use super::view::{FEELING_RANGE, View};
use super::{Me, STALE, confidence};

/// The deviation of a distance that is seen, as a share of it.
pub const DISTANCE_NOISE: f64 = 0.025;

/// The ball, as a player believes it to be.
#[derive(Clone, Copy, prost::Message)]
#[non_exhaustive]
pub struct Ball {
    /// Where it is.
    #[prost(message, required, tag = 1)]
    pub pos: Vec2,
    /// How far it will roll in this cycle.
    #[prost(message, required, tag = 2)]
    pub vel: Vec2,
    /// Cycles since it was seen or heard of.
    #[prost(uint32, required, tag = 3)]
    pub age: u32,
    /// Whether one of our team seemed to touch it last.
    #[prost(bool, required, tag = 4)]
    pub last_touch_ours: bool,
    /// Cycles since its velocity was seen or heard of.
    #[prost(uint32, required, tag = 5)]
    pub(crate) vel_age: u32,
    /// The variance of `pos`.
    #[prost(double, required, tag = 6)]
    doubt: f64,
    /// The teammate for whom it was played, until it goes another way.
    #[prost(uint32, optional, tag = 7)]
    pub(crate) receiver: Option<u32>,
}

impl Ball {
    pub(crate) const CYCLES_FORESEEN: usize = 60;

    /// From 1 while it is seen, down to 0.
    pub fn confidence(&self) -> f64 {
        confidence(self.age)
    }

    /// Whether we have no idea where it is.
    pub fn is_lost(&self) -> bool {
        self.age >= STALE
    }

    /// Where it is now, and in each cycle to come if nobody touches it.
    pub(crate) fn path(&self, decay: f64) -> impl Iterator<Item = (u32, Vec2)> + use<> {
        let states = std::iter::successors(Some((self.pos, self.vel)), move |&(pos, vel)| {
            Some((pos + vel, vel * decay))
        });
        (0..Self::CYCLES_FORESEEN as u32).zip(states.map(|(pos, _)| pos))
    }

    pub(super) fn roll(&mut self, decay: f64) {
        self.pos += self.vel;
        self.doubt += 0.002 + 0.002 * self.vel.length_squared();
        self.vel = self.vel * decay;
        (self.age, self.vel_age) = (self.age.saturating_add(1), self.vel_age.saturating_add(1));
    }

    /// What a teammate says counts unless we are near enough to know better.
    pub(super) fn hear(&mut self, pos: Vec2, vel: Vec2, receiver: Option<u32>, me: &Me) {
        let is_news = receiver.is_some() || self.vel_age > 1 || self.doubt > 0.2;
        if !is_news || receiver.is_none() && me.pos.distance(self.pos) < FEELING_RANGE {
            return;
        }
        let is_on_course = vel.distance(self.vel) < 0.3;
        self.receiver = receiver.or(self.receiver.filter(|_| is_on_course));
        self.last_touch_ours |= receiver.is_some();
        self.doubt = if receiver.is_some() { 0.02 } else { 0.1 };
        (self.pos, self.vel, self.age, self.vel_age) = (pos, vel, 1, 1);
    }

    pub(super) fn follow(&mut self, seen: Option<&Seen>, view: &View, decay: f64) {
        let Some(seen) = seen else {
            if view.would_notice(self.pos, 1.0 + 0.05 * self.pos.distance(view.pos)) {
                self.age = self.age.saturating_add(4);
            }
            return;
        };
        let surprise = view.place_of(seen) - self.pos;
        let noise = 0.01 + DISTANCE_NOISE * seen.distance;
        let is_expected = surprise.length() < 3.0 * (noise * noise + self.doubt).sqrt();
        let mut is_on_course = is_expected;
        if let Some(vel) = view.velocity_of(seen) {
            is_on_course = vel.distance(self.vel) < 0.3;
            // A kick in the last cycle has moved it by as much as it has changed its speed.
            self.doubt += (vel - self.vel).length_squared() * f64::from(self.age.min(5));
            (self.vel, self.vel_age) = (vel, 0);
        } else if seen.distance <= FEELING_RANGE && self.age == 1 {
            self.vel += surprise * (decay * if is_expected { 0.5 } else { 1.0 });
        } else if !is_expected {
            self.vel = (self.vel + surprise / f64::from(self.age + 1)).at_most(2.5);
        }
        let gain = if is_expected { self.doubt / (self.doubt + noise * noise) } else { 1.0 };
        // The direction in which it lies is far surer than its distance.
        let sight_line = view.direction(seen.direction);
        let along = sight_line * surprise.dot(sight_line);
        self.pos += along * gain + (surprise - along) * gain.max(0.7);
        (self.age, self.doubt) = (0, gain * noise * noise);
        self.receiver.take_if(|_| !is_on_course);
    }
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::Vec2;

    use crate::perception::World;

    #[test]
    fn a_ball_out_of_view_rolls_on() {
        let ball = World::after(&["((b) 10 90 1 0)", ""]).ball;
        assert!(ball.pos.distance(Vec2::new(0.0, 11.0)) < 1e-9);
        assert!(ball.vel.distance(Vec2::new(0.0, 0.94)) < 1e-9);
        assert!(ball.confidence() < 1.0);
    }

    #[test]
    fn a_felt_ball_gets_its_speed_from_two_places() {
        let ball = World::after(&["((b) 1 90 0 0)", "((B) 2 90)"]).ball;
        assert!(ball.vel.distance(Vec2::new(0.0, 0.94)) < 1e-9);
    }

    #[test]
    fn a_ball_that_is_not_where_we_look_is_soon_lost() {
        assert!(World::after(&["((b) 10 0 0 0)", "", "", "", "", "", ""]).ball.is_lost());
        assert!(!World::after(&["((b) 10 90 0 0)", "", "", "", "", "", ""]).ball.is_lost());
    }
}
