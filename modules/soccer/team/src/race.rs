//! Forecasts of who gets where first.

use fuss_soccer_model::pitch::{self, PITCH};
use fuss_soccer_model::{Side, Vec2, bound};

use crate::perception::{Other, World};

const NEVER: f64 = 1000.0;
/// Metres by which we grow less sure of a player in each cycle that we do not see it.
const DOUBT_GROWTH: f64 = 0.22;

/// What a forecast needs of a player.
#[derive(Clone, Copy)]
pub struct Runner {
    pub pos: Vec2,
    pub vel: Vec2,
    pub heading: Option<Vec2>,
    /// Metres in a cycle.
    pub speed: f64,
    /// How near the ball must be.
    pub range: f64,
    /// Cycles that pass before it sets off.
    pub delay: f64,
    /// How far off `pos` is likely to be.
    pub doubt: f64,
    pub number: Option<u32>,
    pub is_goalie: bool,
    /// Whether it turns with its legs as it runs, which our players do.
    pub is_nimble: bool,
}

impl Runner {
    pub fn me(world: &World) -> Self {
        let (me, kind) = (&world.me, world.player_type());
        Self {
            pos: me.pos,
            vel: me.vel,
            heading: Some(Vec2::polar(1.0, me.body)),
            speed: world.rules.top_speed(kind) * me.effort / kind.effort_max,
            range: world.kick_range(),
            delay: me.down.into(),
            doubt: 0.0,
            number: Some(world.id.number()),
            is_goalie: world.is_goalie(),
            is_nimble: true,
        }
    }

    pub fn of(other: &Other, world: &World) -> Self {
        let kind = world.rules.type_of(other.number.filter(|_| other.is_mate));
        let area = pitch::penalty_area(if other.is_mate { Side::Left } else { Side::Right });
        let may_catch = other.is_goalie && area.grown(1.0).contains(other.pos);
        Self {
            pos: other.pos,
            vel: other.vel,
            heading: other.heading,
            speed: world.rules.top_speed(kind),
            range: if may_catch {
                world.rules.catchable_area_l + 0.15
            } else {
                world.rules.kick_range(kind)
            },
            delay: other.down.into(),
            doubt: other.blur + DOUBT_GROWTH * f64::from(other.age.min(12)),
            number: other.number,
            is_goalie: other.is_goalie,
            is_nimble: other.is_mate,
        }
    }

    pub fn later(self, cycles: f64) -> Self {
        Self { delay: self.delay + cycles, ..self }
    }

    /// By how many metres it fails to reach a ball that is at `point` after so many cycles.
    #[inline]
    pub fn shortfall(&self, point: Vec2, cycles: f64) -> f64 {
        let way = point - self.pos - self.vel * (cycles / (0.6 * cycles + 0.4));
        let (distance, time) = (way.length(), cycles - self.delay);
        if time <= 0.0 {
            return distance - self.range;
        }
        let sideways = 0.45 * self.run(time.min(3.0));
        distance - self.range - self.run(time - self.turning(way, distance)).max(sideways)
    }

    /// The metres that it covers from a standstill.
    #[inline]
    pub fn run(&self, cycles: f64) -> f64 {
        if cycles > 0.0 { self.speed * cycles * cycles / (cycles + 0.7) } else { 0.0 }
    }

    #[inline]
    fn turning(&self, way: Vec2, distance: f64) -> f64 {
        let Some(heading) = self.heading else { return 0.7 };
        let askew = 1.0 - heading.dot(way) / distance.max(0.1);
        let first = bound(askew * if self.is_nimble { 2.5 } else { 8.0 }, 0.0, 1.0);
        // At speed, one turn does not get far.
        first + bound((askew - 0.6) * self.vel.length_squared() * 8.0, 0.0, 1.0)
    }

    /// One who has not been seen lately may have left, so it is relied on less.
    pub fn of_mate(mate: &Other, world: &World) -> Self {
        Self::of(mate, world).later(0.15 * f64::from(mate.age))
    }
}

/// When and where the first of them can have the ball, and its number. The fraction tells apart two
/// who arrive in the same cycle.
fn first_to_ball(runners: &[Runner], world: &World) -> (Meeting, Option<u32>) {
    let mut last = (Meeting { cycles: NEVER, point: world.ball.pos }, None);
    for (cycles, point) in world.ball_path().take_while(|&(_, it)| PITCH.grown(1.0).contains(it)) {
        let cycles = f64::from(cycles);
        let shortfalls = runners.iter().map(|it| (it.shortfall(point, cycles), it.number));
        let Some((least, number)) = shortfalls.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        if least <= 0.0 {
            return (Meeting { cycles: cycles + 0.5 * least.max(-1.9), point }, number);
        }
        last = (Meeting { cycles: cycles + least, point }, number);
    }
    last
}

#[derive(Clone, Copy)]
pub struct Meeting {
    pub cycles: f64,
    pub point: Vec2,
}

/// Who can have the ball when. One whom we do not know of never gets there.
#[derive(Clone, Copy)]
pub struct Race {
    pub me: Meeting,
    /// The first of our other outfield players, and its number.
    pub mate: Meeting,
    pub mate_number: Option<u32>,
    pub opponent: Meeting,
}

impl Race {
    pub fn new(world: &World) -> Self {
        let fresh = world.others.iter().filter(|other| other.age < 15);
        let mates = fresh.clone().filter(|it| it.is_mate && !it.is_goalie);
        let mates = Vec::from_iter(mates.map(|it| Runner::of_mate(it, world)));
        let opponents =
            Vec::from_iter(fresh.filter(|it| !it.is_mate).map(|it| Runner::of(it, world)));
        let (mate, mate_number) = first_to_ball(&mates, world);
        let [me, opponent] =
            [&[Runner::me(world)], &opponents[..]].map(|it| first_to_ball(it, world).0);
        Self { me, mate, mate_number, opponent }
    }

    pub fn ours(&self) -> Meeting {
        if self.me.cycles <= self.mate.cycles { self.me } else { self.mate }
    }

    pub fn is_ours(&self) -> bool {
        self.ours().cycles < self.opponent.cycles
    }

    /// Where the ball will next be played.
    pub fn focus(&self) -> Vec2 {
        PITCH.clamp(if self.is_ours() { self.ours().point } else { self.opponent.point })
    }
}
