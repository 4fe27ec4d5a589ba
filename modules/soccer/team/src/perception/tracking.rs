//! Following the ball and the other players from one sight to the next.

use fuss_soccer_model::{Vec2, pitch, wrap};

use super::senses::Sighting;
use super::{HALF_VIEW, Me};

/// Within this distance things are felt even when out of view.
pub const FEELING_RANGE: f64 = 3.0;
/// The age at which a sighting is worth nothing.
const STALE: u32 = 25;

pub fn confidence(age: u32) -> f64 {
    1.0 - f64::from(age.min(STALE)) / f64::from(STALE)
}

#[derive(Clone, Copy, prost::Message)]
pub struct Ball {
    #[prost(message, required, tag = 1)]
    pub pos: Vec2,
    #[prost(message, required, tag = 2)]
    pub vel: Vec2,
    /// Cycles since it was seen.
    #[prost(uint32, required, tag = 3)]
    pub age: u32,
    #[prost(bool, required, tag = 4)]
    pub last_touch_ours: bool,
}

impl Ball {
    pub fn is_lost(&self) -> bool {
        self.age >= STALE
    }

    /// Where it is now, and in each cycle to come if nobody touches it.
    pub fn path(&self, decay: f64) -> impl Iterator<Item = (u32, Vec2)> + use<> {
        let states = std::iter::successors(Some((self.pos, self.vel)), move |&(pos, vel)| {
            Some((pos + vel, vel * decay))
        });
        (0..60).zip(states.map(|(pos, _)| pos))
    }

    pub(super) fn roll(&mut self, decay: f64) {
        self.pos += self.vel;
        self.vel = self.vel * decay;
        self.age = self.age.saturating_add(1);
    }

    pub(super) fn follow(&mut self, seen: Option<&Sighting>, me: &Me, decay: f64) {
        let Some(seen) = seen else {
            if self.age > 1 && should_notice(me, self.pos) {
                self.age = STALE;
            }
            return;
        };
        let pos = me.pos + seen.offset(me.face());
        let surprise = pos - self.pos;
        if let Some(vel) = seen.vel {
            let vel = me.vel + vel.rotated(me.face() + seen.direction);
            // Within what noise explains, two estimates are better than one.
            let agrees = vel.distance(self.vel) < 0.02 * seen.distance;
            self.vel = if agrees { (vel + self.vel) / 2.0 } else { vel };
        } else if seen.distance <= FEELING_RANGE && self.age == 1 && surprise.length() > 0.2 {
            self.vel += surprise * decay;
        } else if surprise.length() > 1.0 + 0.1 * seen.distance {
            self.vel = Vec2::ZERO;
        }
        (self.pos, self.age) = (pos, 0);
    }
}

#[derive(Clone, Copy, prost::Message)]
pub struct Other {
    #[prost(message, required, tag = 1)]
    pub pos: Vec2,
    #[prost(bool, required, tag = 2)]
    pub is_mate: bool,
    #[prost(bool, required, tag = 3)]
    pub is_goalie: bool,
    /// Cycles since it was seen.
    #[prost(uint32, required, tag = 4)]
    pub age: u32,
}

/// Replaces what we remember with what we see, and keeps the rest for a while.
pub fn follow_players(others: &mut Vec<Other>, seen: &[Sighting], me: &Me, our_team: &str) {
    let mut remembered = std::mem::take(others);
    for sighting in seen {
        let pos = me.pos + sighting.offset(me.face());
        let is_mate = sighting.team().map(|team| team == our_team);
        let could_be = |old: &Other| {
            is_mate.is_none_or(|is_mate| is_mate == old.is_mate)
                && old.pos.distance(pos) < 1.0 + 0.1 * sighting.distance + 0.7 * f64::from(old.age)
        };
        let candidates = remembered.iter().enumerate().filter(|(_, old)| could_be(old));
        let nearest =
            candidates.min_by(|a, b| a.1.pos.distance(pos).total_cmp(&b.1.pos.distance(pos)));
        let old = nearest.map(|(index, _)| index).map(|index| remembered.swap_remove(index));
        // From afar the shirt cannot be read, but the goalie is the one in the goal.
        let in_goal = pos.x.abs() > pitch::HALF_LENGTH - 4.5 && pos.y.abs() < 7.0;
        others.push(Other {
            pos,
            is_mate: is_mate.or(old.map(|old| old.is_mate)).unwrap_or(false),
            is_goalie: match sighting.name.rsplit(' ').next() {
                Some("goalie") => true,
                Some(number) if number.parse::<u8>().is_ok() => false,
                _ => old.map_or(in_goal, |old| old.is_goalie),
            },
            age: 0,
        });
    }
    others.extend(
        remembered.into_iter().filter(|old| old.age < STALE && !should_notice(me, old.pos)),
    );
}

/// Whether something at this place would surely have been in the latest sight.
fn should_notice(me: &Me, pos: Vec2) -> bool {
    pos.distance(me.pos) < FEELING_RANGE - 1.0
        || wrap(me.bearing(pos) - me.neck).abs() < 0.8 * HALF_VIEW
}

#[cfg(test)]
mod tests {
    use fuss_soccer_model::{PlayerId, Vec2};
    use fuss_soccer_wire::sexp::Reader;

    use crate::perception::{BodySense, Sight, World};

    /// The picture of one who stands on the centre spot and has had a sight in each cycle.
    fn after(sights: &[&str]) -> World {
        let mut world = World::new(PlayerId::default(), "Us");
        for objects in sights {
            world.begin_cycle(&BodySense::default());
            world.see(&Sight::read(Reader::new(&format!("0 {objects})"))).unwrap());
        }
        world
    }

    #[test]
    fn a_ball_out_of_view_rolls_on() {
        let ball = after(&["((b) 10 90 1 0)", ""]).ball;
        assert!(ball.pos.distance(Vec2::new(0.0, 11.0)) < 1e-9);
        assert!(ball.vel.distance(Vec2::new(0.0, 0.94)) < 1e-9);
    }

    #[test]
    fn a_felt_ball_gets_its_speed_from_two_places() {
        let ball = after(&["((b) 1 90 0 0)", "((B) 2 90)"]).ball;
        assert!(ball.vel.distance(Vec2::new(0.0, 0.94)) < 1e-9);
    }

    #[test]
    fn a_ball_that_is_not_where_we_look_is_lost() {
        assert!(after(&["((b) 10 0 0 0)", "", ""]).ball.is_lost());
        assert!(!after(&["((b) 10 90 0 0)", "", ""]).ball.is_lost());
    }

    #[test]
    fn a_player_keeps_its_team_when_only_felt() {
        let world = after(&[r#"((p "Us" 4) 2.5 60) ((p "Them" 1 goalie) 9 -60)"#, "((P) 2.7 70)"]);
        let others: Vec<_> = world.others.iter().map(|o| (o.is_mate, o.is_goalie, o.age)).collect();
        assert_eq!(others, [(true, false, 0), (false, true, 1)]);
    }
}
