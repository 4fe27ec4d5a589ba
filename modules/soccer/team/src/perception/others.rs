//! Following the other players, whose numbers often cannot be read.

use fuss_soccer_model::{PlayerId, Vec2, pitch};

use super::ball::DISTANCE_NOISE;
use super::senses::Sighting;
use super::{Me, STALE, confidence};

/// Another player, as one believes it to be.
#[derive(Clone, Copy, prost::Message)]
#[non_exhaustive]
pub struct Other {
    /// Where it is.
    #[prost(message, required, tag = 1)]
    pub pos: Vec2,
    /// Whether it is of our team. One who has only been felt counts as an opponent.
    #[prost(bool, required, tag = 2)]
    pub is_mate: bool,
    /// Whether it keeps goal.
    #[prost(bool, required, tag = 3)]
    pub is_goalie: bool,
    /// Cycles since it was seen or heard of.
    #[prost(uint32, required, tag = 4)]
    pub age: u32,
    /// How far it would drift in this cycle without a dash.
    #[prost(message, required, tag = 5)]
    pub vel: Vec2,
    /// That on its shirt.
    #[prost(uint32, optional, tag = 6)]
    pub number: Option<u32>,
    /// The way its body faces, as a vector of length 1, if that was seen lately.
    #[prost(message, optional, tag = 7)]
    pub heading: Option<Vec2>,
    /// The cycles for which a tackle still keeps it from acting.
    #[prost(uint32, required, tag = 8)]
    pub(crate) down: u32,
    /// How far off `pos` was likely to be when it was fresh.
    #[prost(double, required, tag = 9)]
    pub(crate) blur: f64,
}

impl Other {
    /// From 1 while it is seen, down to 0.
    pub fn confidence(&self) -> f64 {
        confidence(self.age)
    }

    /// One who runs mostly keeps running for a while.
    pub(super) fn run_on(&mut self) {
        self.pos += self.vel * 2.0;
        self.vel = self.vel * 0.75;
        (self.age, self.down) = (self.age.saturating_add(1), self.down.saturating_sub(1));
        self.heading.take_if(|_| self.age > 3);
    }

    fn could_be_at(&self, pos: Vec2, blur: f64) -> bool {
        self.pos.distance(pos) < 0.5 + 3.0 * (blur + self.blur) + 0.9 * f64::from(self.age)
    }
}

/// Where a player was said to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rumour {
    pub pos: Vec2,
    pub is_mate: bool,
    pub number: Option<u32>,
}

/// Replaces what we remember with what we see, and keeps the rest for a while.
pub fn follow(others: &mut Vec<Other>, seen: &[Sighting], me: &Me, our_team: &str) {
    let mut remembered = std::mem::take(others);
    // Those whom we are surest of get the first choice of our memories.
    let mut seen: Vec<_> = seen.iter().map(|it| (it, it.number())).collect();
    seen.sort_by(|a, b| {
        b.1.is_some().cmp(&a.1.is_some()).then(a.0.distance.total_cmp(&b.0.distance))
    });
    for (sighting, number) in seen {
        let (pos, blur) =
            (me.pos + sighting.offset(me.facing()), DISTANCE_NOISE * sighting.distance);
        let is_mate = sighting.team().map(|team| team == our_team);
        let old =
            recognise(&remembered, pos, blur, is_mate, number).map(|it| remembered.remove(it));
        // From afar the shirt cannot be read, but the goalie is the one in the goal.
        let in_goal = pos.x.abs() > pitch::HALF_LENGTH - 4.5 && pos.y.abs() < 7.0;
        let is_home = is_mate == Some(pos.x < 0.0);
        let known = old.unwrap_or(Other { is_goalie: in_goal && is_home, ..Other::default() });
        let vel = sighting.vel.map(|it| me.vel + it.rotated(me.facing() + sighting.direction));
        others.push(Other {
            pos,
            blur,
            age: 0,
            is_mate: is_mate.unwrap_or(known.is_mate),
            is_goalie: number.map_or(known.is_goalie, |_| sighting.name.ends_with("goalie")),
            number: number.or(known.number),
            vel: vel.unwrap_or(known.vel),
            heading: sighting.body.map(|it| Vec2::polar(1.0, me.facing() + it)),
            down: match (sighting.is_tackling, known.down) {
                (false, _) => 0,
                (true, 0) => 7,
                (true, left) => left,
            },
        });
    }
    remembered.sort_by_key(|old| old.age);
    for old in remembered {
        let is_gone = me.would_notice(old.pos, 1.0 + 2.0 * old.blur + 0.2 * f64::from(old.age));
        if old.age < STALE && !is_gone && has_room(others, old.is_mate) {
            others.push(old);
        }
    }
}

/// Takes a teammate's word for those whom we have not just seen ourselves.
pub fn hear(others: &mut Vec<Other>, Rumour { pos, is_mate, number }: Rumour) {
    const BLUR: f64 = 0.5;
    let heard = Other { pos, is_mate, number, age: 1, blur: BLUR, ..Other::default() };
    match recognise(others, pos, BLUR, Some(is_mate), number).map(|index| &mut others[index]) {
        Some(old) if old.age <= 2 && old.pos.distance(pos) < 2.0 => {
            old.number = number.or(old.number)
        }
        Some(old) => {
            *old = Other { number: number.or(old.number), is_goalie: old.is_goalie, ..heard }
        }
        None => others.push(Other { is_goalie: number == Some(1), ..heard }),
    }
}

/// The index of the one who has this number, or else of the nearest who could be there.
fn recognise(
    known: &[Other],
    pos: Vec2,
    blur: f64,
    is_mate: Option<bool>,
    number: Option<u32>,
) -> Option<usize> {
    let team = known.iter().enumerate().filter(|(_, it)| is_mate.is_none_or(|m| m == it.is_mate));
    let by_number = team.clone().find(|(_, it)| number.is_some() && it.number == number);
    let misfit = |it: &Other| it.pos.distance(pos) + 0.1 * f64::from(it.age);
    let by_place = || {
        team.filter(|(_, it)| {
            (number.is_none() || it.number.is_none()) && it.could_be_at(pos, blur)
        })
        .min_by(|a, b| misfit(a.1).total_cmp(&misfit(b.1)))
    };
    by_number.or_else(by_place).map(|(index, _)| index)
}

fn has_room(others: &[Other], is_mate: bool) -> bool {
    let count = others.iter().filter(|other| other.is_mate == is_mate).count();
    count + usize::from(is_mate) < PlayerId::PER_SIDE.into()
}

#[cfg(test)]
mod tests {
    use crate::perception::World;

    #[test]
    fn a_player_keeps_its_team_and_number_when_only_felt() {
        let first = r#"((p "Us" 4) 2.5 60) ((p "Them" 1 goalie) 9 -60)"#;
        let world = World::after(&[first, "((P) 2.7 70)"]);
        let others = world.others.iter().map(|it| (it.is_mate, it.number, it.is_goalie, it.age));
        assert_eq!(Vec::from_iter(others), [(true, Some(4), false, 0), (false, Some(1), true, 1)]);
    }

    #[test]
    fn a_number_that_is_read_later_names_the_same_player() {
        let world = World::after(&[r#"((p "Them") 30 10)"#, r#"((p "Them" 7) 29 10 0 0 0 0)"#]);
        assert_eq!(Vec::from_iter(world.others.iter().map(|it| it.number)), [Some(7)]);
    }
}
