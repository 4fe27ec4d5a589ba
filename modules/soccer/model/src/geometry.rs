//! Plane geometry, with the same last bit on every platform.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use fuss_sdk::Random;

use crate::Vec2;

/// A length too small to matter, by which things are set just clear of each other.
#[doc(hidden)]
pub const EPSILON: f64 = 1e-10;

/// The same angle, from -π to π.
pub fn wrap(angle: f64) -> f64 {
    match if angle.abs() > TAU { angle % TAU } else { angle } {
        angle if angle < -PI => angle + TAU,
        angle if angle > PI => angle - TAU,
        angle => angle,
    }
}

/// Like `clamp`, but with no panic if a user's limits are the wrong way round.
#[doc(hidden)]
#[inline]
pub fn bound(value: f64, low: f64, high: f64) -> f64 {
    value.max(low).min(high)
}

impl Vec2 {
    /// The origin, or no motion.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// From its coordinates.
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// From a length, and an angle that grows from x towards y.
    pub fn polar(length: f64, angle: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        Self::new(length * cos, length * sin)
    }

    /// In any direction, with a length drawn evenly up to `longest`.
    #[doc(hidden)]
    pub fn noise(longest: f64, random: &mut Random) -> Self {
        Self::polar(random.uniform(0.0, longest), random.uniform(-PI, PI))
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points at a larger angle.
    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The square of its length, which needs no root.
    #[inline]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// Its length.
    #[inline]
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The distance between two points.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// Zero for the zero vector.
    pub fn angle(self) -> f64 {
        if self == Self::ZERO { 0.0 } else { libm::atan2(self.y, self.x) }
    }

    /// Turned from x towards y.
    pub fn rotated(self, angle: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        Self::new(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
    }

    /// In the same direction. The zero vector stays zero.
    #[inline]
    pub fn with_length(self, length: f64) -> Self {
        self * (length / self.length().max(EPSILON))
    }

    /// Shortened, if it is longer than this.
    pub fn at_most(self, length: f64) -> Self {
        if self.length() > length { self.with_length(length) } else { self }
    }

    /// As it would bounce off a wall with this unit `normal`.
    #[doc(hidden)]
    pub fn reflected(self, normal: Self) -> Self {
        self - normal * (2.0 * self.dot(normal))
    }

    /// The nearest point on a circle. From the very centre, that is along the diagonal.
    pub fn onto_circle(self, centre: Self, radius: f64) -> Self {
        let outward = if self == centre { Self::new(1.0, 1.0) } else { self - centre };
        centre + outward.with_length(radius)
    }
}

impl Add for Vec2 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Vec2 {
    type Output = Self;

    #[inline]
    fn div(self, divisor: f64) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

/// A rectangle along the axes. Its edges belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The opposite corner.
    pub max: Vec2,
}

impl Rect {
    /// From one x to the other, and as far on each side of y = 0.
    pub const fn across(x1: f64, x2: f64, width: f64) -> Self {
        Self { min: Vec2::new(x1.min(x2), -width / 2.0), max: Vec2::new(x1.max(x2), width / 2.0) }
    }

    /// Larger by a margin on every side, or smaller by a negative one.
    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether a point is inside, or on an edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        self.clamp(point) == point
    }

    /// The nearest point inside.
    #[inline]
    pub fn clamp(self, point: Vec2) -> Vec2 {
        Vec2::new(bound(point.x, self.min.x, self.max.x), bound(point.y, self.min.y, self.max.y))
    }

    /// The nearest point on the left or right edge.
    #[doc(hidden)]
    pub fn onto_ends(self, point: Vec2) -> Vec2 {
        Vec2 { x: nearer(point.x, self.min.x, self.max.x), ..self.clamp(point) }
    }

    /// The nearest point on the edge whose line is nearest.
    #[doc(hidden)]
    pub fn onto_edge(self, point: Vec2) -> Vec2 {
        let end = self.onto_ends(point);
        let side = Vec2 { y: nearer(point.y, self.min.y, self.max.y), ..self.clamp(point) };
        if (point.x - end.x).abs() < (point.y - side.y).abs() { end } else { side }
    }

    #[doc(hidden)]
    pub fn random_point(self, random: &mut Random) -> Vec2 {
        Vec2::new(random.uniform(self.min.x, self.max.x), random.uniform(self.min.y, self.max.y))
    }
}

fn nearer(value: f64, low: f64, high: f64) -> f64 {
    if (value - low).abs() < (value - high).abs() { low } else { high }
}
