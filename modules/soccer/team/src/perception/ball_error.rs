//! RobôCIn's network, which guesses by how much a player's belief of the ball is off.
//! `experiments/ball_error.py` trains it.

use std::array;
use std::sync::LazyLock;

use fuss_soccer_model::Vec2;
use serde::Deserialize;

/// Metres to an input of 1.
const SCALE: f64 = 50.0;

/// The hidden units that are worked out side by side.
const LANES: usize = 4;

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let Trained { units, bias } =
        serde_json::from_str(include_str!("../../ball-error.json")).unwrap_or_default();
    let side_by_side = |group: &[[f32; 8]]| {
        array::from_fn(|weight| array::from_fn(|lane| group.get(lane).map_or(0.0, |it| it[weight])))
    };
    Network { groups: units.chunks(LANES).map(side_by_side).collect(), bias }
});

#[derive(Default, Deserialize)]
struct Trained {
    /// For each hidden unit: the weights of the five inputs, its bias, and those of the two outputs.
    units: Vec<[f32; 8]>,
    bias: [f64; 2],
}

struct Network {
    groups: Vec<[[f32; LANES]; 8]>,
    bias: [f64; 2],
}

/// What to add to the ball's place. The network gives it as a share of the ball's distance, so
/// that it cannot spoil a kick.
pub fn correction(ball: Vec2, me: Vec2) -> Vec2 {
    let distance = ball.distance(me);
    let inputs = [ball.x, ball.y, me.x, me.y, distance].map(|it| (it / SCALE) as f32);
    let (Network { groups, bias }, mut sums) = (&*NETWORK, [[0.0; LANES]; 2]);
    for [weights @ .., bias, x, y] in groups {
        let mut activation = *bias;
        for (weight, input) in weights.iter().zip(inputs) {
            activation = array::from_fn(|lane| activation[lane] + weight[lane] * input);
        }
        for (sum, weight) in sums.iter_mut().zip([x, y]) {
            *sum = array::from_fn(|lane| sum[lane] + weight[lane] * activation[lane].max(0.0));
        }
    }
    let [x, y] = [0, 1].map(|it| bias[it] + f64::from(sums[it].iter().sum::<f32>()));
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
    assert_eq!(NETWORK.groups.len() * LANES, 100);
}
