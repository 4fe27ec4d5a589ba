//! What experience says of a choice: how likely it works, and what comes of it then. A network has
//! learnt that from matches, by `experiments/train_team`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::forecast::Forecast;
use super::odds::{danger, promise};
use super::signs::{self, Signs};
use crate::network::{self, Layer};

/// What is at stake even where neither goal is near.
const LEAST_STAKE: f64 = 0.02;

static TRAINED: LazyLock<Trained> =
    LazyLock::new(|| network::trained(include_str!("../../../judgement.json")));

#[derive(Deserialize)]
struct Trained {
    first: Layer<{ signs::COUNT }, 32>,
    second: Layer<32, 16>,
    /// Gives what to add to the log-odds of keeping and of scoring, and the share of the stake that
    /// keeping is worth.
    last: Layer<16, 3>,
    /// What a loss is worth, for each unit of its danger and of the promise that the ball has now.
    loss: [f64; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Judgement {
    /// The chances of keeping the ball and of scoring.
    pub kept: f64,
    pub scored: f64,
    /// The goals for us, less those against, that come soon after keeping it and after losing it.
    pub onward: f64,
    setback: f64,
}

impl Judgement {
    /// `boldness` is added to the log-odds of keeping and of scoring.
    pub fn of(forecast: &Forecast, signs: &Signs, promised: f64, boldness: [f64; 2]) -> Self {
        let Trained { first, second, last, loss } = &*TRAINED;
        let learnt = last.sums(second.rectified(first.rectified(*signs))).map(f64::from);
        let foreseen = forecast.log_odds();
        let [kept, scored] =
            [0, 1].map(|it| libm::exp((foreseen[it] + learnt[it] + boldness[it]).min(20.0)));
        let all = 1.0 + kept + scored;
        Self {
            kept: kept / all,
            scored: scored / all,
            onward: learnt[2] * (LEAST_STAKE + promise(forecast.end) + danger(forecast.end)),
            setback: loss[0] * forecast.danger() + loss[1] * promised,
        }
    }

    pub fn success(&self) -> f64 {
        self.kept + self.scored
    }

    /// In goals.
    pub fn worth(&self) -> f64 {
        self.scored + self.kept * self.onward + (1.0 - self.success()) * self.setback
    }
}
