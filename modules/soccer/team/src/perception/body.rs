//! What a player's own body can do, by the server's parameters and its type.

use std::f64::consts::PI;

use fuss_soccer_model::{PlayerType, Vec2};

use super::World;

impl World {
    /// The strengths and weaknesses of our own player type.
    pub fn player_type(&self) -> &PlayerType {
        self.rules.type_of(Some(self.id.number()))
    }

    /// How far from our centre we can kick the ball.
    pub fn kick_range(&self) -> f64 {
        self.rules.kick_range(self.player_type())
    }

    /// Any nearer, the ball would bounce off us.
    pub(crate) fn body_range(&self) -> f64 {
        self.player_type().player_size + self.rules.ball_size
    }

    /// By how much our speed divides a turn.
    pub(crate) fn inertia(&self) -> f64 {
        1.0 + self.player_type().inertia_moment * self.me.vel.length()
    }

    /// The acceleration from a dash straight ahead or, with a negative power, straight back.
    pub(crate) fn thrust(&self, power: f64) -> f64 {
        let rate = if power < 0.0 { self.rules.back_dash_rate } else { 1.0 };
        power * rate * self.player_type().dash_power_rate * self.me.effort
    }

    pub(crate) fn kick_rate(&self) -> f64 {
        self.kick_rate_at(self.ball.pos - self.me.pos)
    }

    /// The ball's acceleration for each unit of power, which is best close in front.
    pub(crate) fn kick_rate_at(&self, offset: Vec2) -> f64 {
        let gap = (offset.length() - self.body_range()) / self.player_type().kickable_margin;
        let askew = self.me.bearing(self.me.pos + offset).abs() / PI;
        self.player_type().kick_power_rate * (1.0 - 0.25 * askew - 0.25 * gap)
    }
}
