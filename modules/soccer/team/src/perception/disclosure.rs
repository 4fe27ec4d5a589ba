//! A player's beliefs, for those who watch it.

use fuss_soccer_model::thought::{Belief, Reason};
use fuss_soccer_model::{Thought, Vec2};

use super::World;

impl World {
    /// From our picture's coordinates to the pitch's own, or back.
    pub(crate) fn on_pitch(&self, point: Vec2) -> Vec2 {
        point * self.home.forward()
    }

    pub(crate) fn disclose(&self, reasons: Vec<Reason>) -> Thought {
        let belief = |pos, age, is_mate| {
            let Vec2 { x, y } = self.on_pitch(pos);
            Belief { x: x as f32, y: y as f32, confidence: super::confidence(age) as f32, is_mate }
        };
        Thought {
            reasons,
            me: belief(self.me.pos, 0, None),
            ball: belief(self.ball.pos, self.ball.age, None),
            others: self.others.iter().map(|it| belief(it.pos, it.age, Some(it.is_mate))).collect(),
        }
    }
}
