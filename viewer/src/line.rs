//! One number in a block over the whole run, and the few of its points that a plot needs.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use parking_lot::Mutex;
use serde_json::Value;

use crate::tape::{Mark, Part, Tape};

/// In all the lines of a run that are kept at hand. Each takes 32 bytes.
const MOST_POINTS: usize = 8 << 20;
/// So many writes are taken from the tape at once, while the kernel waits for it.
const HANDFUL: usize = 4096;

#[derive(Clone, Copy)]
pub struct Point {
    pub mark: Mark,
    /// NaN where there is no finite number.
    pub number: f64,
}

/// By name, with the latest first.
#[derive(Default)]
pub struct Lines(VecDeque<(String, Vec<Point>)>);

impl Lines {
    /// Up to the end of the tape.
    pub fn get(&mut self, name: &str, part: &Part, tape: &Mutex<Tape>) -> &[Point] {
        let known = self.0.iter().position(|it| it.0 == name).and_then(|it| self.0.remove(it));
        let (name, mut points) = known.unwrap_or((name.into(), Vec::new()));
        loop {
            let after = points.last().map_or(0, |it| it.mark.cursor);
            let entries = Vec::from_iter(tape.lock().writes(part, after).take(HANDFUL).cloned());
            points.extend(entries.iter().map(|entry| Point {
                mark: entry.mark,
                number: number_in(&part.json(entry)).unwrap_or(f64::NAN),
            }));
            if entries.len() < HANDFUL {
                break;
            }
        }
        let first = tape.lock().first().cursor;
        points.drain(..points.partition_point(|it| it.mark.cursor <= first).saturating_sub(1));
        let mut room = MOST_POINTS.saturating_sub(points.len());
        self.0.retain(|it| room.checked_sub(it.1.len() + 1).map(|left| room = left).is_some());
        self.0.push_front((name, points));
        &self.0[0].1
    }
}

/// A truth value counts as 0 or 1.
fn number_in(json: &Value) -> Option<f64> {
    json.as_f64().or(json.as_bool().map(f64::from))
}

/// Those that are in force at some time in the span. Where one of its `slices` has many, only the
/// first, the last, the least, the greatest and one that is absent are kept.
pub fn thinned(points: &[Point], span_ns: RangeInclusive<u64>, slices: u32) -> Vec<Point> {
    let (start, end) = span_ns.into_inner();
    let from = points.partition_point(|it| it.mark.time_ns < start);
    let mut rest = &points[from..points.partition_point(|it| it.mark.time_ns <= end).max(from)];
    let mut kept = Vec::from_iter(points[..from].last().copied());
    let width = end.saturating_sub(start) / u64::from(slices.max(1)) + 1;
    while let Some(first) = rest.first() {
        let slice_of = |it: &Point| (it.mark.time_ns - start) / width;
        let slice;
        (slice, rest) = rest.split_at(rest.partition_point(|it| slice_of(it) <= slice_of(first)));
        kept.extend(telling(slice).map(|index| slice[index]));
    }
    kept
}

/// In order, and each once.
fn telling(slice: &[Point]) -> impl Iterator<Item = usize> {
    let (mut least, mut greatest, mut absent) = ((f64::INFINITY, 0), (f64::NEG_INFINITY, 0), 0);
    for (index, &Point { number, .. }) in slice.iter().enumerate() {
        least = if number < least.0 { (number, index) } else { least };
        greatest = if number > greatest.0 { (number, index) } else { greatest };
        absent = if number.is_nan() { index } else { absent };
    }
    let mut indexes = vec![0, least.1, greatest.1, absent, slice.len() - 1];
    indexes.sort_unstable();
    indexes.dedup();
    indexes.into_iter()
}

#[test]
fn thinning_keeps_each_slices_extremes_its_gap_and_what_came_before() {
    let point = |step: u64| {
        let number = [(137, 9.0), (140, -9.0), (250, f64::NAN)].into_iter().find(|it| it.0 == step);
        let mark = Mark { step, time_ns: step, cursor: step };
        Point { mark, number: number.map_or(1.0, |it| it.1) }
    };
    let points = Vec::from_iter((0..1000).map(point));
    let steps = |span| Vec::from_iter(thinned(&points, span, 2).iter().map(|it| it.mark.step));
    assert_eq!(steps(100..=299), [99, 100, 137, 140, 199, 200, 250, 299]);
    assert_eq!(steps(5000..=6000), [999]);
    assert_eq!(steps(RangeInclusive::new(7, 3)), [6]);
}
