//! What an action is worth, as the rough chance that a goal comes of it.

use fuss_soccer_model::Vec2;

use super::forecast::Forecast;
use crate::agreement::{Duty, Technique};

/// RobôCIn's points are about a metre each, which in midfield is worth this much.
const POINT: f64 = 0.001;
const LOSS_PENALTY: f64 = 500.0 * POINT;
/// Forecasts flatter a shot.
const SHOT_TRUST: f64 = 0.8;

#[derive(Clone, Copy)]
pub enum Evaluator {
    Plain,
    /// RobôCIn's, with its weight of y.
    PotentialField(f64),
}

impl Evaluator {
    pub fn of(duty: &Duty) -> Self {
        match (duty.uses(Technique::PotentialField), duty.uses(Technique::PotentialFavoursCentre)) {
            (false, _) => Self::Plain,
            (true, false) => Self::PotentialField(-0.2),
            (true, true) => Self::PotentialField(0.2),
        }
    }

    /// What it adds to the worth of keeping the ball there.
    pub fn bonus(self, ball: Vec2) -> f64 {
        let Self::PotentialField(weight) = self else { return 0.0 };
        let sideways = -weight * ball.y.abs();
        let across = if ball.x > 0.0 { libm::exp2(sideways) } else { sideways };
        POINT * (libm::pow(1.02, (ball.x + 52.0).abs()) + across)
    }

    /// Of an action, if keeping the ball is worth `onward`.
    pub fn worth(self, &Forecast { kept, scored, risk, .. }: &Forecast, onward: f64) -> f64 {
        let is_punished = matches!(self, Self::PotentialField(_)) && kept + scored < 0.5;
        SHOT_TRUST * scored + kept * onward - risk - if is_punished { LOSS_PENALTY } else { 0.0 }
    }
}

#[test]
fn the_potential_field_follows_the_paper_in_either_sign() {
    let points = |weight, x, y| Evaluator::PotentialField(weight).bonus(Vec2::new(x, y)) / POINT;
    // 1.02 to the 92nd is 6.1832, and to the 42nd 2.2972.
    for (weight, x, y, expected) in [
        (-0.2, 40.0, 0.0, 7.1832),
        (-0.2, 40.0, -30.0, 70.1832),
        (0.2, 40.0, 10.0, 6.4332),
        (-0.2, -10.0, 10.0, 4.2972),
        (0.2, -10.0, 10.0, 0.2972),
    ] {
        assert!((points(weight, x, y) - expected).abs() < 1e-3, "{weight} {x} {y}");
    }
    let long_shot = Forecast { scored: 0.4, ..Forecast::default() };
    let [plain, punished] =
        [Evaluator::Plain, Evaluator::PotentialField(0.2)].map(|it| it.worth(&long_shot, 0.0));
    assert!(((punished - plain) / POINT + 500.0).abs() < 1e-9);
}
