//! Forecasts of who gets where first.

use fuss_soccer_model::pitch::{self, PITCH};
use fuss_soccer_model::{Side, Vec2, bound};

use crate::perception::{Ball, Other, World, least};

const NEVER: f64 = 1000.0;
/// Metres by which we grow less sure of a player in each cycle that we do not see it.
const DOUBT_GROWTH: f64 = 0.22;
/// Metres that a player gains at most by its reach and its drift.
const HEAD_START: f64 = 2.0;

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

    #[inline]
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

/// Where the ball is in each cycle to come, for as long as it stays in play.
struct Path {
    points: [Vec2; Ball::CYCLES_FORESEEN],
    length: usize,
    /// The most that it rolls in a cycle.
    speed: f64,
}

impl Path {
    fn new(world: &World) -> Self {
        let (mut points, mut length) = ([world.ball.pos; _], 0);
        let is_in =
            |it: Vec2| (it.x.abs() <= PITCH.max.x + 1.0) & (it.y.abs() <= PITCH.max.y + 1.0);
        for (_, point) in world.ball_path().take_while(|&(_, it)| is_in(it)) {
            points[length] = point;
            length += 1;
        }
        Self { points, length, speed: world.ball.vel.length() }
    }

    /// The first cycle before `limit` in which it can have the ball, and its shortfall then.
    fn first_chance(&self, runner: &Runner, limit: usize) -> Option<(usize, f64)> {
        // No cycle makes up more than this. Until the runner is near, a rough gap will do.
        let (pace, mut cycle) = (1.0 / (runner.speed.max(0.01) + self.speed), 0);
        let head_start = runner.range + runner.vel.length() / 0.6;
        while let Some(&point) = self.points[..limit].get(cycle as usize) {
            let time = f64::from(cycle);
            let gap = match point.distance(runner.pos) - head_start - runner.speed * time {
                rough if rough > 0.0 => rough,
                _ => runner.shortfall(point, time),
            };
            if gap <= 0.0 {
                return Some((cycle as usize, gap));
            }
            cycle += (gap * pace).min(NEVER) as i32 + 1;
        }
        None
    }

    /// When and where one can have the ball. The fraction tells apart two who arrive in the same cycle.
    fn meeting(&self, runner: &Runner, before: f64) -> Option<Meeting> {
        let last = self.length.checked_sub(1)?;
        let limit = self.length.min((before.min(NEVER) + 2.0) as usize);
        let (cycles, point) = match self.first_chance(runner, limit) {
            Some((cycle, shortfall)) => (cycle as f64 + 0.5 * shortfall.max(-1.9), cycle),
            None if limit < self.length => return None,
            None => (last as f64 + runner.shortfall(self.points[last], last as f64), last),
        };
        (cycles < before).then(|| Meeting { cycles, point: self.points[point] })
    }

    /// That of the first of those who `count`.
    fn first_of(
        &self,
        world: &World,
        counts: impl Fn(&Other) -> bool,
        runner: impl Fn(&Other, &World) -> Runner,
    ) -> Meeting {
        // The likeliest goes first, and its time then rules most others out at a glance.
        let ahead = self.points[self.length / 8];
        let likeliest = least(&world.others, |it| (counts(it), (it.pos - ahead).length_squared()));
        let (before, from) = world.others.split_at(likeliest.unwrap_or(0));
        let (mut best, mut centre, mut reach) = (self.never(), Vec2::ZERO, f64::INFINITY);
        for other in from.iter().chain(before) {
            if counts(other) & ((other.pos - centre).length_squared() < reach * reach)
                && let Some(meeting) = self.meeting(&runner(other, world), best.cycles)
            {
                let half_way = (meeting.point - self.points[0]) / 2.0;
                let run = world.rules.player_speed_max * meeting.cycles.max(0.0);
                (best, centre) = (meeting, self.points[0] + half_way);
                reach = half_way.length() + run + HEAD_START;
            }
        }
        best
    }

    fn never(&self) -> Meeting {
        Meeting { cycles: NEVER, point: self.points[0] }
    }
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
    /// The first of our other outfield players.
    pub mate: Meeting,
    pub opponent: Meeting,
}

impl Race {
    pub fn new(world: &World) -> Self {
        let (path, is_fresh) = (Path::new(world), |it: &Other| it.age < 15);
        let me = path.meeting(&Runner::me(world), NEVER).unwrap_or(path.never());
        let is_outfield_mate = |it: &Other| is_fresh(it) & it.is_mate & !it.is_goalie;
        let mate = path.first_of(world, is_outfield_mate, Runner::of_mate);
        let opponent = path.first_of(world, |it| is_fresh(it) & !it.is_mate, Runner::of);
        Self { me, mate, opponent }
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
