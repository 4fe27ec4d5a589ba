//! A small neural network, whose weights a script in `experiments` has trained.

use std::array;

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[expect(clippy::expect_used, reason = "the weights are compiled in, and tested")]
pub fn trained<Network: DeserializeOwned>(json: &'static str) -> Network {
    serde_json::from_str(json).expect("the weights fit the network")
}

/// A layer of units, each of which weighs all inputs.
#[derive(Deserialize)]
#[serde(try_from = "Vec<Vec<f32>>")]
pub struct Layer<const INPUTS: usize, const UNITS: usize> {
    /// By input, so that the processor takes several units at once.
    weights: Vec<[f32; UNITS]>,
    biases: [f32; UNITS],
}

impl<const INPUTS: usize, const UNITS: usize> Layer<INPUTS, UNITS> {
    pub fn sums(&self, inputs: [f32; INPUTS]) -> [f32; UNITS] {
        self.weights.iter().zip(inputs).fold(self.biases, |sums, (weights, input)| {
            array::from_fn(|unit| sums[unit] + weights[unit] * input)
        })
    }

    pub fn rectified(&self, inputs: [f32; INPUTS]) -> [f32; UNITS] {
        self.sums(inputs).map(|sum| if sum > 0.0 { sum } else { 0.0 })
    }
}

impl<const INPUTS: usize, const UNITS: usize> TryFrom<Vec<Vec<f32>>> for Layer<INPUTS, UNITS> {
    type Error = String;

    /// A row of weights for each input, and then one of biases.
    fn try_from(rows: Vec<Vec<f32>>) -> Result<Self, String> {
        let rows: Result<Vec<_>, _> = rows.into_iter().map(<[f32; UNITS]>::try_from).collect();
        let mut weights = rows.unwrap_or_default();
        match weights.pop().filter(|_| weights.len() == INPUTS) {
            Some(biases) => Ok(Self { weights, biases }),
            None => Err(format!("give {INPUTS} rows and one more, of {UNITS} numbers each")),
        }
    }
}
