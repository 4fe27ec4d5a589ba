//! Following the other players, whose numbers often cannot be read.

use fuss_soccer_model::{PlayerId, Vec2, pitch};
use fuss_soccer_wire::percept::{Seen, Somebody, What};

use super::ball::DISTANCE_NOISE;
use super::view::View;
use super::{STALE, confidence};

/// For so many cycles we count on one being down, after we first see it tackle.
const DOWN: u32 = 7;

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

    pub(super) fn has_just_tackled(&self) -> bool {
        self.down == DOWN
    }

    /// One who runs mostly keeps running for a while.
    pub(super) fn run_on(&mut self) {
        self.pos += self.vel * 2.0;
        self.vel = self.vel * 0.75;
        (self.age, self.down) = (self.age.saturating_add(1), self.down.saturating_sub(1));
        self.heading.take_if(|_| self.age > 3);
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
pub fn follow(others: &mut Vec<Other>, sight: &[Seen], view: &View) {
    let players = sight.iter().filter_map(|seen| match &seen.what {
        What::Player(somebody) => Some((seen, somebody)),
        _ => None,
    });
    // Those whose numbers we read get the first choice of our memories. All that are seen move to the front.
    let named = players.clone().filter(|(_, who)| who.number.is_some());
    let in_turn = named.chain(players.filter(|(_, who)| who.number.is_none()));
    for (count, (seen, &somebody)) in in_turn.enumerate() {
        let Somebody { is_mate, number, is_goalie, body, is_tackling } = somebody;
        let (pos, blur) = (view.place_of(seen), DISTANCE_NOISE * seen.distance);
        let index = recognise(&others[count..], pos, blur, is_mate, number).map(|it| count + it);
        let index = index.unwrap_or_else(|| {
            // From afar the shirt cannot be read, but the goalie is the one in the goal.
            let in_goal = pos.x.abs() > pitch::HALF_LENGTH - 4.5 && pos.y.abs() < 7.0;
            others.push(Other {
                is_goalie: in_goal && is_mate == Some(pos.x < 0.0),
                ..Other::default()
            });
            others.len() - 1
        });
        let known = others[index];
        others[index] = others[count];
        others[count] = Other {
            pos,
            blur,
            age: 0,
            is_mate: is_mate.unwrap_or(known.is_mate),
            is_goalie: number.map_or(known.is_goalie, |_| is_goalie),
            number: number.or(known.number),
            vel: view.velocity_of(seen).unwrap_or(known.vel),
            heading: body.map(|degrees| view.direction(degrees)),
            down: match (is_tackling, known.down) {
                (false, _) => 0,
                (true, 0) => DOWN,
                (true, left) => left,
            },
        };
    }
    forget(others, view);
}

/// Those who are long unseen, or not where we have just looked, or too many for a team.
fn forget(others: &mut Vec<Other>, view: &View) {
    others.retain(|it| {
        let is_gone = view.would_notice(it.pos, 1.0 + 2.0 * it.blur + 0.2 * f64::from(it.age));
        (it.age == 0) | (it.age < STALE) & !is_gone
    });
    let mates = others.iter().filter(|other| other.is_mate).count();
    // We are one of our own eleven.
    for (is_mate, count) in [(true, mates + 1), (false, others.len() - mates)] {
        for _ in PlayerId::PER_SIDE.into()..count {
            let team = (0..others.len()).filter(|&it| others[it].is_mate == is_mate);
            team.max_by_key(|&it| others[it].age).map(|oldest| others.swap_remove(oldest));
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
    let is_of_team = |it: &Other| is_mate.is_none() | (is_mate == Some(it.is_mate));
    let named =
        number.and_then(|_| known.iter().position(|it| (it.number == number) & is_of_team(it)));
    named.or_else(|| {
        least(known, |it| {
            let (squared, age) = ((it.pos - pos).length_squared(), f64::from(it.age));
            let reach = 0.5 + 3.0 * (blur + it.blur) + 0.9 * age;
            let may_be = is_of_team(it) & (number.is_none() | it.number.is_none());
            (may_be & (squared < reach * reach), squared + 0.3 * age)
        })
    })
}

/// The index of the one with the least rank, of those who count. No rank is negative.
///
/// Who counts is more than the processor can foresee, so this has no branch, and callers use `&`.
#[inline]
pub fn least(others: &[Other], judge: impl Fn(&Other) -> (bool, f64)) -> Option<usize> {
    let keys = others.iter().zip(0..0xff).map(|(other, index)| {
        let (counts, rank) = judge(other);
        rank.to_bits() & !0xff | index | u64::from(counts).wrapping_sub(1)
    });
    Some(keys.fold(u64::MAX, u64::min)).filter(|&key| key < u64::MAX).map(|key| key as usize & 0xff)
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
