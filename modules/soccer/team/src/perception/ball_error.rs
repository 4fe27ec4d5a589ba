//! RobôCIn's network, which guesses by how much a player's belief of the ball is off.
//! `experiments/ball_error.py` trains it.

use std::sync::LazyLock;

use fuss_soccer_model::Vec2;
use serde::Deserialize;

/// Metres to an input of 1.
const SCALE: f64 = 50.0;

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../ball-error.json")).unwrap_or_default()
});

#[derive(Default, Deserialize)]
struct Network {
    /// For each hidden unit: the weights of the five inputs, its bias, and those of the two outputs.
    units: Vec<[f64; 8]>,
    bias: [f64; 2],
}

/// What to add to the ball's place. The network gives it as a share of the ball's distance, so
/// that it cannot spoil a kick.
pub fn correction(ball: Vec2, me: Vec2) -> Vec2 {
    let distance = ball.distance(me);
    let inputs = [ball.x, ball.y, me.x, me.y, distance].map(|it| it / SCALE);
    let Network { units, bias: [x, y] } = &*NETWORK;
    let share = units.iter().fold(Vec2::new(*x, *y), |sum, [weights @ .., bias, x, y]| {
        let activation = bias + weights.iter().zip(inputs).map(|(a, b)| a * b).sum::<f64>();
        sum + Vec2::new(*x, *y) * activation.max(0.0)
    });
    share * (distance / SCALE)
}

#[test]
fn the_network_gives_what_its_trainer_got() {
    let file: serde_json::Value =
        serde_json::from_str(include_str!("../../ball-error.json")).unwrap();
    let [ball_x, ball_y, x, y, error_x, error_y]: [f64; 6] =
        serde_json::from_value(file["sample"].clone()).unwrap();
    let guess = correction(Vec2::new(ball_x, ball_y), Vec2::new(x, y));
    assert!(guess != Vec2::ZERO && guess.distance(Vec2::new(error_x, error_y)) < 1e-4);
    assert_eq!(NETWORK.units.len(), 100);
}
