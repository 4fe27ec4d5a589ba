//! What becomes of a kick: who gets the ball, where, and how likely.

use fuss_soccer_model::pitch::{HALF_LENGTH, PITCH};
use fuss_soccer_model::{PlayerId, Vec2};

use super::odds::{danger, likelihood};
use crate::race::Runner;

/// The deviation of the ball's course, for each metre that it rolls.
const SCATTER: f64 = 0.035;
/// A chance too small to follow further.
const NEGLIGIBLE: f64 = 0.04;
/// The chances that what seems hopeless works, and that what seems safe does not.
const FLUKE: f64 = 0.001;
const MISHAP: f64 = 0.02;
/// Rumours may bring a few more than there are.
const MOST: usize = PlayerId::PER_SIDE as usize + 3;

#[derive(Clone, Copy)]
pub struct Roll {
    pub from: Vec2,
    pub vel: Vec2,
    /// The cycles after which the kicker has it again.
    pub until: Option<u32>,
}

/// The chances add up to at most 1, and the rest is that of losing the ball.
#[derive(Clone, Copy, Default)]
pub struct Forecast {
    pub kept: f64,
    pub scored: f64,
    /// The expected danger from losing it.
    pub risk: f64,
    /// Where, when and by whom it is most likely kept. The last is an index among the receivers.
    pub end: Vec2,
    pub cycles: f64,
    pub receiver: Option<usize>,
}

impl Forecast {
    /// Of keeping the ball and of scoring, each against losing it.
    pub fn log_odds(&self) -> [f64; 2] {
        [self.kept, self.scored].map(|it| libm::log((it + FLUKE) / (self.lost() + MISHAP)))
    }

    /// Of where the ball is lost, if it is.
    pub fn danger(&self) -> f64 {
        (self.risk + MISHAP * danger(self.end)) / (self.lost() + MISHAP)
    }

    /// Otherwise it gives the ball away.
    pub fn is_hopeful(&self) -> bool {
        self.kept > 0.1 || self.scored > 0.01
    }

    /// Allows for one more way to lose the ball.
    pub fn fail_with(&mut self, chance: f64, place: Vec2) {
        (self.kept, self.scored) = (self.kept * (1.0 - chance), self.scored * (1.0 - chance));
        self.risk += chance * (danger(place) - self.risk);
    }

    fn lost(&self) -> f64 {
        (1.0 - self.kept - self.scored).max(0.0)
    }
}

#[derive(Clone, Copy)]
pub struct Physics {
    pub decay: f64,
    pub post: f64,
}

impl Roll {
    pub fn forecast(
        self,
        receivers: &[Runner],
        opponents: &[Runner],
        physics: Physics,
    ) -> Forecast {
        let (mut ours, mut theirs) = (Rivals::near(self, receivers), Rivals::near(self, opponents));
        let (mut pos, mut vel, mut free) = (self.from, self.vel, 1.0);
        let (mut forecast, mut rolled, mut likeliest) =
            (Forecast { end: pos, ..Forecast::default() }, 0.0, 0.0);
        for cycles in (1..=self.until.unwrap_or(35)).map(f64::from) {
            (pos, rolled) = (pos + vel, rolled + vel.length());
            let scatter = SCATTER * rolled;
            if !PITCH.contains(pos) {
                let crossing = pos.y - vel.y * (pos.x.abs() - HALF_LENGTH) / vel.x.abs().max(0.01);
                let spread = scatter * vel.length() / vel.x.abs().max(0.01) + 0.1;
                let inside = likelihood((physics.post - crossing.abs()) / spread);
                let in_goal = if pos.x.abs() > HALF_LENGTH { free * inside } else { 0.0 };
                forecast.scored = if pos.x > 0.0 { in_goal } else { 0.0 };
                forecast.risk +=
                    in_goal - forecast.scored + (free - in_goal) * 0.7 * danger(PITCH.clamp(pos));
                return forecast;
            }
            let (taken, _) = theirs.close_in(pos, cycles, scatter);
            if taken > 0.0 {
                forecast.risk += free * taken * danger(pos);
                free *= 1.0 - taken;
            }
            let (taken, receiver) = ours.close_in(pos, cycles, scatter);
            if free * taken > likeliest {
                likeliest = free * taken;
                (forecast.end, forecast.cycles, forecast.receiver) = (pos, cycles, Some(receiver));
            }
            (forecast.kept, free) = (forecast.kept + free * taken, free * (1.0 - taken));
            if free < NEGLIGIBLE {
                break;
            }
            vel = vel * physics.decay;
        }
        match self.until.filter(|_| free >= NEGLIGIBLE) {
            Some(cycles) => Forecast { kept: free, end: pos, cycles: cycles.into(), ..forecast },
            None => Forecast { risk: forecast.risk + free * danger(pos), ..forecast },
        }
    }
}

/// Those of one team who matter to a roll, each with the best chance that it has had so far.
struct Rivals<'a> {
    all: &'a [Runner],
    chances: [(usize, f64); MOST],
    count: usize,
}

impl<'a> Rivals<'a> {
    fn near(roll: Roll, all: &'a [Runner]) -> Self {
        let (mut near, speed) =
            (Self { all, chances: [(0, 0.0); MOST], count: 0 }, roll.vel.length());
        let horizon = roll.until.map_or(f64::INFINITY, |it| f64::from(it) * (speed + 1.0) + 4.0);
        for (index, runner) in all.iter().enumerate().take(MOST) {
            let offset = runner.pos - roll.from;
            // The ball is at its slowest far ahead, so from behind or abreast nobody beats it.
            if offset.length() < horizon && offset.dot(roll.vel) > -5.0 * speed {
                near.chances[near.count].0 = index;
                near.count += 1;
            }
        }
        near
    }

    /// The chance that one of them takes a ball that is still free, and who is likeliest to.
    #[inline]
    fn close_in(&mut self, ball: Vec2, cycles: f64, scatter: f64) -> (f64, usize) {
        let (mut missed, mut likeliest) = (1.0, (0.0, 0));
        for (index, best) in &mut self.chances[..self.count] {
            let runner = &self.all[*index];
            let spread = 0.2 + 0.7 * (scatter + runner.doubt) + 0.03 * cycles;
            let farthest = runner.range + (cycles - runner.delay).max(0.0) + 0.7 + 2.5 * spread;
            if (ball - runner.pos).length_squared() > farthest * farthest {
                continue;
            }
            let chance = likelihood(-runner.shortfall(ball, cycles) / spread);
            if chance > *best {
                let taken = (chance - *best) / (1.0 - *best);
                (missed, *best) = (missed * (1.0 - taken), chance);
                likeliest = if taken > likeliest.0 { (taken, *index) } else { likeliest };
            }
        }
        (1.0 - missed, likeliest.1)
    }
}
