//! Segments and polygons, in millimetres. An outline is a polygon's corners, either way round.

use std::f64::consts::TAU;

pub use glam::DVec2 as Vector;

use crate::Point;

pub const METRE: f64 = 1000.0;
/// What rounding to whole millimetres can move a point by, and a little more.
pub(crate) const SLACK: f64 = 2.0;

impl Point {
    #[doc(hidden)]
    pub fn vector(self) -> Vector {
        Vector::new(self.x.into(), self.y.into())
    }

    #[doc(hidden)]
    pub fn nearest(vector: Vector) -> Self {
        Self { x: vector.x.round() as i32, y: vector.y.round() as i32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: Vector,
    pub to: Vector,
}

impl Segment {
    pub fn between(from: Point, to: Point) -> Self {
        Self { from: from.vector(), to: to.vector() }
    }

    pub fn span(self) -> Vector {
        self.to - self.from
    }

    pub fn length(self) -> f64 {
        self.span().length()
    }

    pub fn at(self, share: f64) -> Vector {
        self.from + self.span() * share
    }

    pub fn bounds(self) -> Bounds {
        Bounds { low: self.from.min(self.to), high: self.from.max(self.to) }
    }

    /// The share of it at which it is nearest to the point.
    #[inline]
    pub fn foot_of(self, point: Vector) -> f64 {
        let along = (point - self.from).dot(self.span()) / self.span().length_squared().max(1e-9);
        along.clamp(0.0, 1.0)
    }

    #[inline]
    pub fn distance_to(self, point: Vector) -> f64 {
        self.at(self.foot_of(point)).distance(point)
    }

    pub fn gap_to(self, other: Self) -> f64 {
        if self.meets(other).is_some() {
            return 0.0;
        }
        let gap = |one: Self, two: Self| one.distance_to(two.from).min(one.distance_to(two.to));
        gap(self, other).min(gap(other, self))
    }

    /// The share of this one at which they meet.
    #[inline]
    pub fn meets(self, other: Self) -> Option<f64> {
        let (offset, skew) = (other.from - self.from, self.span().perp_dot(other.span()));
        let [mine, its] = [other, self].map(|line| offset.perp_dot(line.span()) / skew);
        ((0.0..=1.0).contains(&mine) && (0.0..=1.0).contains(&its)).then_some(mine)
    }

    /// It passes through, and does not just start or end on the other, or run along it.
    pub fn pierces(self, other: Self) -> bool {
        let is_off =
            |end: Vector| other.span().perp_dot(end - other.from).abs() > SLACK * other.length();
        self.meets(other).is_some() && is_off(self.from) && is_off(self.to)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Vector,
    pub high: Vector,
}

impl Bounds {
    pub fn of(points: &[Point]) -> Self {
        let nothing = Self { low: Vector::MAX, high: Vector::MIN };
        points.iter().fold(nothing, |Self { low, high }, point| Self {
            low: low.min(point.vector()),
            high: high.max(point.vector()),
        })
    }

    pub fn at(point: Vector) -> Self {
        Self { low: point, high: point }
    }

    pub fn around(point: Point, margin: f64) -> Self {
        Self::at(point.vector()).grown(margin)
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn touches(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

/// So many directions, evenly spread and anticlockwise from east.
pub fn spokes(count: u32) -> impl Iterator<Item = Vector> {
    (0..count).map(move |index| Vector::from_angle(TAU * f64::from(index) / f64::from(count)))
}

/// Each corner with the next.
pub fn pairs<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    let following = corners.iter().skip(1).chain(corners.first());
    corners.iter().copied().zip(following.copied())
}

pub fn sides(outline: &[Point]) -> impl Iterator<Item = Segment> + Clone {
    pairs(outline).map(|(from, to)| Segment::between(from, to))
}

/// Positive if it runs anticlockwise.
pub(crate) fn signed_area(outline: &[Point]) -> f64 {
    let origin = outline.first().copied().unwrap_or_default().vector();
    sides(outline).map(|side| (side.from - origin).perp_dot(side.to - origin)).sum::<f64>() / 2.0
}

pub fn square_metres(outline: &[Point]) -> f64 {
    signed_area(outline).abs() / (METRE * METRE)
}

pub fn centroid(outline: &[Point]) -> Point {
    Point::nearest(exact_centroid(outline))
}

pub fn exact_centroid(outline: &[Point]) -> Vector {
    let origin = outline.first().copied().unwrap_or_default().vector();
    let moment =
        |Segment { from, to }| (from + to - 2.0 * origin) * (from - origin).perp_dot(to - origin);
    let offset = sides(outline).map(moment).sum::<Vector>() / (6.0 * signed_area(outline));
    if offset.is_finite() { origin + offset } else { origin }
}

/// The centroid or, if that is outside, the middle of the widest stretch at its height.
pub fn interior(outline: &[Point]) -> Point {
    let centre = centroid(outline).vector();
    if contains(outline, centre) {
        return Point::nearest(centre);
    }
    let mut xs: Vec<_> = crossings(outline, centre.y).collect();
    xs.sort_by(f64::total_cmp);
    let widest = xs.chunks_exact(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    Point::nearest(widest.map_or(centre, |ends| centre.with_x(ends[0].midpoint(ends[1]))))
}

pub fn contains(outline: &[Point], point: Vector) -> bool {
    crossings(outline, point.y).filter(|&x| x > point.x).count() % 2 == 1
}

fn crossings(outline: &[Point], y: f64) -> impl Iterator<Item = f64> {
    let spanning = sides(outline).filter(move |side| (side.from.y > y) != (side.to.y > y));
    spanning.map(move |side| side.at((y - side.from.y) / side.span().y).x)
}

/// Zero from inside.
pub fn distance(outline: &[Point], point: Vector) -> f64 {
    if contains(outline, point) {
        return 0.0;
    }
    sides(outline).map(|side| side.distance_to(point)).fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_horseshoe_has_its_centroid_outside_and_its_interior_point_inside() {
        let corners = [(0, 0), (9, 0), (9, 9), (7, 9), (7, 1), (1, 1), (1, 9), (0, 9)];
        let mut outline = corners.map(|(x, y)| Point { x: x * 1000, y: y * 1000 });
        for _ in 0..2 {
            assert_eq!(square_metres(&outline), 33.0);
            assert_eq!(centroid(&outline), Point { x: 5227, y: 3773 });
            assert_eq!(distance(&outline, centroid(&outline).vector()), 1773.0);
            assert_eq!(interior(&outline), Point { x: 8000, y: 3773 });
            outline.reverse();
        }
    }
}
