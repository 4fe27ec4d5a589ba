//! RobôCIn's network, which guesses by how much a player's belief of the ball is off.
//! `experiments/ball_error.py` trains it.

use std::sync::LazyLock;

use fuss_soccer_model::Vec2;
use serde::Deserialize;

use crate::network::{self, Layer};

/// Metres to an input of 1.
const SCALE: f64 = 50.0;

static TRAINED: LazyLock<Trained> =
    LazyLock::new(|| network::trained(include_str!("../../ball-error.json")));

#[derive(Deserialize)]
struct Trained {
    first: Layer<5, 100>,
    last: Layer<100, 2>,
}

/// What to add to the ball's place. The network gives it as a share of the ball's distance, so
/// that it cannot spoil a kick.
pub fn correction(ball: Vec2, me: Vec2) -> Vec2 {
    let distance = ball.distance(me);
    let inputs = [ball.x, ball.y, me.x, me.y, distance].map(|it| (it / SCALE) as f32);
    let [x, y] = TRAINED.last.sums(TRAINED.first.rectified(inputs)).map(f64::from);
    Vec2::new(x, y) * (distance / SCALE)
}

#[test]
fn the_network_gives_what_its_trainer_got() {
    let file: serde_json::Value =
        serde_json::from_str(include_str!("../../ball-error.json")).unwrap();
    let [ball_x, ball_y, x, y, error_x, error_y]: [f64; 6] =
        serde_json::from_value(file["sample"].clone()).unwrap();
    let guess = correction(Vec2::new(ball_x, ball_y), Vec2::new(x, y));
    assert!(guess != Vec2::ZERO && guess.distance(Vec2::new(error_x, error_y)) < 1e-4);
}
