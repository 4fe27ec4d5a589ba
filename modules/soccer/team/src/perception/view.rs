//! From where, and which way, a player has looked. Directions are kept as vectors of length 1, since a sight
//! has so many that their sines would take most of its time.

use std::sync::LazyLock;

use fuss_soccer_model::Vec2;
use fuss_soccer_wire::percept::Seen;

/// Half the width of the narrow view, the only one that gives a sight in every cycle.
pub const HALF_VIEW: f64 = std::f64::consts::FRAC_PI_6;
/// Its cosine and sine.
const RIM: Vec2 = Vec2::new(0.866_025_403_784_438_6, 0.5);
/// Within this distance things are felt even when out of view.
pub const FEELING_RANGE: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct View {
    pub pos: Vec2,
    pub vel: Vec2,
    pub face: Vec2,
}

/// For an angle in whole degrees, as the server tells them.
pub fn direction(degrees: i32) -> Vec2 {
    static ALL: LazyLock<[Vec2; 360]> =
        LazyLock::new(|| std::array::from_fn(|it| Vec2::polar(1.0, (it as f64).to_radians())));
    ALL[degrees.rem_euclid(360) as usize]
}

/// By the angle of a direction.
pub fn turned(vector: Vec2, by: Vec2) -> Vec2 {
    Vec2::new(vector.x * by.x - vector.y * by.y, vector.x * by.y + vector.y * by.x)
}

impl View {
    /// That which is so many degrees from the face.
    pub fn direction(&self, degrees: i32) -> Vec2 {
        turned(direction(degrees), self.face)
    }

    pub fn place_of(&self, seen: &Seen) -> Vec2 {
        self.pos + self.direction(seen.direction) * seen.distance
    }

    pub fn velocity_of(&self, seen: &Seen) -> Option<Vec2> {
        let [away, across] = seen.motion?;
        let relative = Vec2::new(away, across.to_radians() * seen.distance);
        Some(self.vel + turned(relative, self.direction(seen.direction)))
    }

    /// Whether all within `margin` of a place would have been in the sight.
    pub fn would_notice(&self, place: Vec2, margin: f64) -> bool {
        let offset = place - self.pos;
        let inside_rim = self.face.dot(offset) * RIM.y - self.face.cross(offset).abs() * RIM.x;
        let room = (FEELING_RANGE - margin).max(0.0);
        (inside_rim > margin) | (offset.length_squared() < room * room)
    }
}
