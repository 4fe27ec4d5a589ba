//! RobôCIn's potential field, which adds to what an action is worth.

use fuss_soccer_model::Vec2;

use super::judgement::Judgement;
use crate::agreement::{Duty, Technique};

/// Its points are about a metre each, which in midfield is worth this much of a goal.
const POINT: f64 = 0.001;
const LOSS_PENALTY: f64 = 500.0 * POINT;

#[derive(Clone, Copy)]
pub struct PotentialField {
    weight_of_y: f64,
}

impl PotentialField {
    pub fn of(duty: &Duty) -> Option<Self> {
        let weight_of_y = if duty.uses(Technique::PotentialFavoursCentre) { 0.2 } else { -0.2 };
        duty.uses(Technique::PotentialField).then_some(Self { weight_of_y })
    }

    /// For an action that would keep the ball at `end`.
    pub fn bonus(self, end: Vec2, judgement: &Judgement) -> f64 {
        let sideways = -self.weight_of_y * end.y.abs();
        let across = if end.x > 0.0 { libm::exp2(sideways) } else { sideways };
        let points = libm::pow(1.02, (end.x + 52.0).abs()) + across;
        judgement.kept * POINT * points - if judgement.success() < 0.5 { LOSS_PENALTY } else { 0.0 }
    }
}

#[test]
fn the_potential_field_follows_the_paper_in_either_sign() {
    let points = |weight_of_y, end, kept, scored| {
        let mut judgement = Judgement::default();
        (judgement.kept, judgement.scored) = (kept, scored);
        PotentialField { weight_of_y }.bonus(end, &judgement) / POINT
    };
    // 1.02 to the 92nd is 6.1832, and to the 42nd 2.2972.
    for (weight, x, y, expected) in [
        (-0.2, 40.0, 0.0, 7.1832),
        (-0.2, 40.0, -30.0, 70.1832),
        (0.2, 40.0, 10.0, 6.4332),
        (-0.2, -10.0, 10.0, 4.2972),
        (0.2, -10.0, 10.0, 0.2972),
    ] {
        let found = points(weight, Vec2::new(x, y), 1.0, 0.0);
        assert!((found - expected).abs() < 1e-3, "{weight} {x} {y}");
    }
    assert!((points(0.2, Vec2::ZERO, 0.0, 0.4) + 500.0).abs() < 1e-9);
}
