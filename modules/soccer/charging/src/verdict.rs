//! The model, as a pure function of a contact. Numbers in brackets are the paper's inequalities.

use std::fmt;

use fuss_soccer_model::Vec2;

use crate::thresholds::Thresholds;

/// One of two opponents who have collided.
#[derive(Clone, Copy, Debug, Default)]
pub struct Party {
    pub pos: Vec2,
    /// Before the collision, in metres a second.
    pub vel: Vec2,
    pub is_down: bool,
    /// A goalie in its own penalty area.
    pub is_keeping_goal: bool,
    /// The seconds for which it still cannot be called.
    pub immunity: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    pub foul: Option<Reason>,
    /// That which it has from now on.
    pub immunity: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    PlayedTheOpponent,
    FromBehind,
    OffTheBall,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PlayedTheOpponent => "went for the opponent and not the ball",
            Self::FromBehind => "came through the opponent from behind",
            Self::OffTheBall => "ran into an opponent away from the ball",
        })
    }
}

/// In the order of the parties.
pub fn judge(parties: [Party; 2], ball: Vec2, limits: &Thresholds) -> [Verdict; 2] {
    let [first, second] = parties;
    let charges = [charge(first, second, ball, limits), charge(second, first, ball, limits)];
    [0, 1].map(|index| {
        let (me, other) = (parties[index], parties[1 - index]);
        let foul = charges[index].filter(|_| me.immunity <= 0.0 && !me.is_keeping_goal);
        // One who is pushed by someone who cannot be called is not called for what follows.
        let shelter = match charges[1 - index] {
            Some(_) if other.is_keeping_goal => other.immunity.max(limits.immunity_time),
            Some(_) => other.immunity,
            None => 0.0,
        };
        let foul = foul.filter(|_| shelter <= 0.0);
        let respite = if foul.is_some() { limits.immunity_time } else { 0.0 };
        Verdict { foul, immunity: me.immunity.max(shelter).max(respite) }
    })
}

/// Whether `me` is charging, immune or not.
fn charge(me: Party, other: Party, ball: Vec2, limits: &Thresholds) -> Option<Reason> {
    let [mine, theirs] = [Approach::of(me, other, ball), Approach::of(other, me, ball)];
    // (5): it must run into the point of collision, and the two must close fast enough.
    let is_hard = mine.closing.min(mine.closing + theirs.closing) >= limits.min_collision_speed;
    // (6)
    let is_moving = me.vel.length() >= limits.min_speed;
    if me.is_down || other.is_down || !is_hard || !is_moving {
        return None;
    }
    if mine.ball_distance < limits.min_ball_distance {
        return None;
    }
    if mine.ball_distance.max(theirs.ball_distance) > limits.max_ball_distance {
        return Some(Reason::OffTheBall);
    }
    match (mine.ignores_ball(limits), theirs.ignores_ball(limits)) {
        (true, false) => Some(Reason::PlayedTheOpponent),
        // (3) and (4)
        (false, false) => (mine.ball_distance - theirs.ball_distance
            > limits.min_distance_difference
            && (mine.to_opponent - theirs.to_opponent).abs() > limits.min_angle_difference)
            .then_some(Reason::FromBehind),
        (_, true) => None,
    }
}

struct Approach {
    ball_distance: f64,
    /// The degrees from its velocity to the ball, and to the opponent.
    to_ball: f64,
    to_opponent: f64,
    /// Its speed towards the point of collision, which between two discs is towards the opponent.
    closing: f64,
}

impl Approach {
    fn of(me: Party, other: Party, ball: Vec2) -> Self {
        let degrees_to = |point: Vec2| {
            let way = point - me.pos;
            Vec2::new(me.vel.dot(way), me.vel.cross(way).abs()).angle().to_degrees()
        };
        Self {
            ball_distance: me.pos.distance(ball),
            to_ball: degrees_to(ball),
            to_opponent: degrees_to(other.pos),
            closing: me.vel.dot((other.pos - me.pos).with_length(1.0)),
        }
    }

    /// (1) and (2)
    fn ignores_ball(&self, limits: &Thresholds) -> bool {
        self.to_ball >= self.to_opponent && self.to_ball > limits.min_ball_angle
    }
}

#[cfg(test)]
mod tests {
    use fuss_sdk::Random;

    use super::Reason::*;
    use super::*;

    const PAPER: Thresholds = Thresholds::PAPER;

    /// The first stands at the origin, and the second 0.4 m along x.
    fn pair([first, second]: [(f64, f64); 2]) -> [Party; 2] {
        let party = |x, (vx, vy)| Party {
            pos: Vec2::new(x, 0.0),
            vel: Vec2::new(vx, vy),
            ..Party::default()
        };
        [party(0.0, first), party(0.4, second)]
    }

    #[test]
    fn each_case_has_its_verdict() {
        for (case, velocities, (x, y), fouls) in [
            (
                "one goes for the other",
                [(0.6, 0.0), (0.0, 0.5)],
                (0.4, 0.7),
                [Some(PlayedTheOpponent), None],
            ),
            ("both go for the ball", [(0.3, 0.6), (-0.3, 0.6)], (0.2, 0.5), [None, None]),
            ("from behind", [(0.8, 0.0), (0.3, 0.0)], (0.9, 0.0), [Some(FromBehind), None]),
            ("not far enough behind", [(0.5, 0.6), (0.0, 0.5)], (0.35, 0.6), [None, None]),
            ("neither goes for the ball", [(0.6, 0.0), (-0.6, 0.0)], (0.2, 0.8), [None, None]),
            ("off the ball", [(0.6, 0.0), (0.0, 0.0)], (9.0, 0.0), [Some(OffTheBall), None]),
            ("head on, off the ball", [(0.6, 0.0), (-0.6, 0.0)], (9.0, 0.0), [Some(OffTheBall); 2]),
            ("a glancing touch", [(0.15, 0.6), (-0.1, 0.0)], (9.0, 0.0), [None, None]),
            ("both run the same way", [(0.6, 0.0), (0.5, 0.0)], (9.0, 0.0), [None, None]),
            ("too slow", [(0.25, 0.0), (0.0, 0.0)], (9.0, 0.0), [None, None]),
            ("on the ball", [(0.6, 0.0), (-0.3, 0.05)], (0.0, 0.08), [None, None]),
            (
                "just off it",
                [(0.6, 0.0), (-0.3, 0.1)],
                (0.0, 0.15),
                [Some(PlayedTheOpponent), None],
            ),
        ] {
            let verdicts = judge(pair(velocities), Vec2::new(x, y), &PAPER);
            assert_eq!(verdicts.map(|it| it.foul), fouls, "{case}");
        }
    }

    #[test]
    fn from_behind_needs_the_two_to_move_differently() {
        let (parties, ball) = (pair([(0.8, 0.0), (0.3, 0.0)]), Vec2::new(0.9, 0.0));
        let lenient = Thresholds { min_angle_difference: 180.0, ..PAPER };
        assert_eq!(judge(parties, ball, &lenient), [Verdict::default(); 2]);
    }

    #[test]
    fn each_immunity_holds_and_is_passed_on() {
        let [charger, victim] = pair([(0.6, 0.0), (0.0, 0.0)]);
        for (case, charger, is_called, immunities) in [
            ("one who is called", charger, true, [1.0, 0.0]),
            ("one who has touched the ball", Party { immunity: 0.4, ..charger }, false, [0.4, 0.4]),
            ("a goalie in its area", Party { is_keeping_goal: true, ..charger }, false, [0.0, 1.0]),
            ("one on the ground", Party { is_down: true, ..charger }, false, [0.0, 0.0]),
        ] {
            let verdicts = judge([charger, victim], Vec2::new(9.0, 0.0), &PAPER);
            assert_eq!(verdicts.map(|it| it.foul.is_some()), [is_called, false], "{case}");
            assert_eq!(verdicts.map(|it| it.immunity), immunities, "{case}");
        }
    }

    #[test]
    fn swapping_the_players_or_mirroring_the_pitch_mirrors_the_verdict() {
        let (mut random, mut reasons) = (Random::new(1, "contacts", 0, 0), Vec::new());
        for _ in 0..5000 {
            let mut party = || Party {
                pos: Vec2::noise(0.5, &mut random),
                vel: Vec2::noise(1.5, &mut random),
                is_down: random.chance(0.05),
                is_keeping_goal: random.chance(0.05),
                immunity: random.uniform(-4.0, 1.0).max(0.0),
            };
            let (parties, ball) = ([party(), party()], Vec2::noise(1.5, &mut random));
            let verdicts = judge(parties, ball, &PAPER);
            assert_eq!(judge([parties[1], parties[0]], ball, &PAPER), [verdicts[1], verdicts[0]]);
            for (x, y) in [(-1.0, 1.0), (1.0, -1.0)] {
                let flip = |it: Vec2| Vec2::new(x * it.x, y * it.y);
                let mirrored =
                    parties.map(|it| Party { pos: flip(it.pos), vel: flip(it.vel), ..it });
                assert_eq!(judge(mirrored, flip(ball), &PAPER), verdicts);
            }
            reasons.extend(verdicts[0].foul);
        }
        assert!([PlayedTheOpponent, FromBehind, OffTheBall].iter().all(|it| reasons.contains(it)));
    }
}
