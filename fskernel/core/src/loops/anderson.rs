//! Guessing the fixed point of a function from the points at which it has been tried.
//!
//! This is Anderson's method, which for one number is the secant's. It solves `n` linear equations in
//! `n + 1` tries. A curve that saturates can throw it about for ever, so it falls back on the best
//! point with ever shorter steps.

use std::collections::VecDeque;

const MOST_POINTS: usize = 21;
/// A difference is left out if less than this share of it is new, since that would be mostly noise.
const LEAST_NEW: f64 = 1e-3;
/// So is one in which the residual has changed by less than this share of the guess's change. Where there is
/// no solution, rounding would else lead to numbers so large that they swallow the residual.
const LEAST_SLOPE: f64 = 1e-8;
/// After this many tries with no progress, steps start from the best point...
const PATIENCE: u32 = 3;
/// ...and after this many, all is forgotten.
const MOST_SETBACKS: u32 = 7;

#[derive(Clone)]
struct Point {
    guess: Vec<f64>,
    /// The function's value there, less the guess.
    residual: Vec<f64>,
}

pub struct Anderson {
    /// The latest first.
    points: VecDeque<Point>,
    best: Option<Point>,
    setbacks: u32,
    /// The share of the residual that is followed where the points tell nothing.
    relaxation: f64,
    longest_step: f64,
}

/// How much each number counts, so that watts do not drown out volts.
struct Metric<'a>(&'a [f64]);

impl Default for Anderson {
    fn default() -> Self {
        let points = VecDeque::new();
        Self { points, best: None, setbacks: 0, relaxation: 1.0, longest_step: f64::INFINITY }
    }
}

impl Anderson {
    /// The function has changed, so what was good before need not be.
    pub fn forget_best(&mut self) {
        (self.best, self.setbacks, self.longest_step) = (None, 0, f64::INFINITY);
    }

    /// The next guess. All three have the length that they had before.
    pub fn next(&mut self, guess: Vec<f64>, value: &[f64], weights: &[f64]) -> Vec<f64> {
        let metric = Metric(weights);
        let start = self.take_in(Point { residual: difference(value, &guess), guess }, &metric);
        let step = self.step_from(&start, &metric);
        let length = metric.norm(&step);
        let share = if length > self.longest_step { self.longest_step / length } else { 1.0 };
        let mut next = start.guess;
        add(&mut next, share, &step);
        next
    }

    /// Returns the point to go on from.
    fn take_in(&mut self, point: Point, metric: &Metric) -> Point {
        let is_better =
            |best: &Point| metric.norm(&point.residual) < 0.99 * metric.norm(&best.residual);
        self.setbacks =
            if self.best.as_ref().is_none_or(is_better) { 0 } else { self.setbacks + 1 };
        if self.setbacks >= MOST_SETBACKS {
            *self = Self { relaxation: self.relaxation / 2.0, ..Self::default() };
        }
        self.points.push_front(point.clone());
        self.points.truncate(MOST_POINTS);
        if self.setbacks == 0 {
            self.best = Some(point.clone());
            self.longest_step *= 2.0;
        }
        let Some(best) = self.best.clone().filter(|_| self.setbacks >= PATIENCE) else {
            return point;
        };
        let distance = metric.norm(&difference(&point.guess, &best.guess));
        self.longest_step = if distance > 0.0 { distance / 2.0 } else { f64::INFINITY };
        best
    }

    /// Takes out of the residual all that the differences to other points can explain, by Gram and
    /// Schmidt, and moves the guess to match.
    fn step_from(&self, start: &Point, metric: &Metric) -> Vec<f64> {
        let mut basis: Vec<Point> = Vec::new();
        let reduce = |change: &mut Point, basis: &[Point]| {
            for axis in basis {
                let along = metric.dot(&axis.residual, &change.residual);
                add(&mut change.residual, -along, &axis.residual);
                add(&mut change.guess, -along, &axis.guess);
            }
        };
        for point in &self.points {
            let guess = difference(&point.guess, &start.guess);
            let mut change =
                Point { guess, residual: difference(&point.residual, &start.residual) };
            let whole = metric.norm(&change.residual);
            reduce(&mut change, &basis);
            let new = metric.norm(&change.residual);
            if new > LEAST_NEW * whole && new > LEAST_SLOPE * metric.norm(&change.guess) {
                change.guess.iter_mut().chain(&mut change.residual).for_each(|it| *it /= new);
                basis.push(change);
            }
        }
        let mut step =
            Point { guess: vec![0.0; start.guess.len()], residual: start.residual.clone() };
        reduce(&mut step, &basis);
        add(&mut step.guess, self.relaxation, &step.residual);
        step.guess
    }
}

impl Metric<'_> {
    fn dot(&self, a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).zip(self.0).map(|((a, b), weight)| (a * weight) * (b * weight)).sum()
    }

    fn norm(&self, a: &[f64]) -> f64 {
        self.dot(a, a).sqrt()
    }
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn add(sum: &mut [f64], factor: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
}
