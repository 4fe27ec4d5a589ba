//! What a player knows of its own body.

use fuss_soccer_model::{Vec2, wrap};
use fuss_soccer_wire::percept::Body;

use super::map::Fix;
use super::view::{View, direction, turned};

/// A player's own body. Angles are in radians.
#[derive(Clone, Copy, prost::Message)]
#[non_exhaustive]
pub struct Me {
    /// Where it stands.
    #[prost(message, required, tag = 1)]
    pub pos: Vec2,
    /// How far it would drift in this cycle without a dash.
    #[prost(message, required, tag = 2)]
    pub vel: Vec2,
    /// The way its body faces.
    #[prost(double, required, tag = 3)]
    pub body: f64,
    /// From the body to the head.
    #[prost(double, required, tag = 4)]
    pub neck: f64,
    /// What it has to spend on dashes.
    #[prost(double, required, tag = 5)]
    pub stamina: f64,
    /// The share of a dash that takes effect.
    #[prost(double, required, tag = 6)]
    pub effort: f64,
    /// The stamina that it can still regain in this half. It is negative if there is no limit.
    #[prost(double, required, tag = 7)]
    pub capacity: f64,
    /// The cycles for which a tackle or a foul keeps it from acting.
    #[prost(uint32, required, tag = 8)]
    pub down: u32,
    /// The variance of `pos`.
    #[prost(double, required, tag = 9)]
    doubt: f64,
}

impl Me {
    /// The way its head faces.
    pub fn facing(&self) -> f64 {
        self.body + self.neck
    }

    /// The angle from the body to a point.
    pub fn bearing(&self, point: Vec2) -> f64 {
        wrap((point - self.pos).angle() - self.body)
    }

    pub(super) fn feel(&mut self, sense: &Body, decay: f64) {
        // It is cut short, and we only ever aim for a multiple of three degrees.
        self.neck = f64::from((sense.neck + 1).div_euclid(3) * 3).to_radians();
        (self.stamina, self.effort, self.capacity) = (sense.stamina, sense.effort, sense.capacity);
        self.down = sense.down;
        self.vel = turned(direction(sense.course), Vec2::polar(sense.speed, self.facing()));
        // The speed that we feel has already decayed.
        self.pos += self.vel / decay.max(0.1);
        self.doubt += if sense.has_collided { 1.0 } else { 0.0005 };
    }

    pub(super) fn view(&self) -> View {
        View { pos: self.pos, vel: self.vel, face: Vec2::polar(1.0, self.facing()) }
    }

    /// `view` is what we thought before, and is set right too.
    pub(super) fn take_fix(&mut self, fix: Fix, decay: f64, view: &mut View) {
        let correction = Vec2::new(view.face.dot(fix.face), view.face.cross(fix.face));
        let vel = turned(self.vel, correction);
        let reckoned = self.pos + (vel - self.vel) / decay.max(0.1);
        (self.vel, self.body) = (vel, wrap(fix.face.angle() - self.neck));
        // The referee may have put us elsewhere.
        let is_plausible = reckoned.distance(fix.pos) < 0.1 + 4.0 * fix.doubt.sqrt();
        let gain = if is_plausible { self.doubt / (self.doubt + fix.doubt) } else { 1.0 };
        (self.pos, self.doubt) = (reckoned + (fix.pos - reckoned) * gain, gain * fix.doubt);
        *view = View { pos: self.pos, vel, face: fix.face };
    }
}
