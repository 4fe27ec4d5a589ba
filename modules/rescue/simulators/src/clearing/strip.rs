//! The strip that a police force cuts, and how much rubble lies in it.

use fuss_rescue_model::Point;
use fuss_rescue_model::geometry::{self, Vector};

/// A strip starts this far behind the agent, and so frees its whole body.
const BEHIND: f64 = 510.0;

pub struct Strip {
    pub origin: Vector,
    pub along: Vector,
    pub half_width: f64,
}

impl Strip {
    pub fn outline(&self, length: f64) -> [Point; 4] {
        let side = self.half_width;
        [(-BEHIND, -side), (length, -side), (length, side), (-BEHIND, side)]
            .map(|corner| Point::nearest(self.origin + self.along.rotate(corner.into())))
    }

    /// What an endless strip would take, with x along it.
    pub fn part_of(&self, outline: &[Point]) -> Vec<Vector> {
        let offsets = outline.iter().map(|corner| corner.vector() - self.origin);
        let turned: Vec<_> =
            offsets.map(|it| Vector::new(self.along.dot(it), self.along.perp_dot(it))).collect();
        let ahead = trim(&turned, |at| at.x + BEHIND);
        trim(&trim(&ahead, |at| self.half_width - at.y), |at| self.half_width + at.y)
    }
}

/// In whole millimetres, so that rounding takes no more than it may.
pub fn longest_cut(parts: &[Vec<Vector>], longest: f64, most_area: f64) -> f64 {
    let is_allowed =
        |length| parts.iter().map(|part| area_up_to(part, length)).sum::<f64>() <= most_area;
    let (mut allowed, mut too_long) = (-BEHIND, longest.floor());
    if is_allowed(too_long) {
        return too_long;
    }
    while too_long - allowed > 1.0 {
        let middle = allowed.midpoint(too_long).floor();
        *(if is_allowed(middle) { &mut allowed } else { &mut too_long }) = middle;
    }
    allowed
}

pub fn area_up_to(part: &[Vector], length: f64) -> f64 {
    geometry::pairs(&trim(part, |at| length - at.x)).map(|(a, b)| a.perp_dot(b)).sum::<f64>().abs()
        / 2.0
}

/// The part of a polygon in which a linear `depth` is positive. Only its area is right.
fn trim(corners: &[Vector], depth: impl Fn(Vector) -> f64) -> Vec<Vector> {
    let mut kept = Vec::new();
    for (from, to) in geometry::pairs(corners) {
        let (here, there) = (depth(from), depth(to));
        kept.extend((here >= 0.0).then_some(from));
        kept.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
    }
    kept
}
