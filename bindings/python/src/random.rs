//! The same chance as Rust modules have.

use pyo3::prelude::*;
use pyo3::types::PyList;

/// A stream of random numbers that depends only on a seed, a purpose, an entity and a clock.
#[pyclass(module = "fuss_sim")]
pub struct Random(fuss_sdk::Random);

#[pymethods]
impl Random {
    #[new]
    fn new(seed: u64, purpose: &str, entity: u64, clock: u64) -> Self {
        Self(fuss_sdk::Random::new(seed, purpose, entity, clock))
    }

    /// Evenly from `low` up to `high`.
    fn uniform(&mut self, low: f64, high: f64) -> f64 {
        self.0.uniform(low, high)
    }

    /// From a normal distribution.
    fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        self.0.normal(mean, deviation)
    }

    /// True with this probability.
    fn chance(&mut self, probability: f64) -> bool {
        self.0.chance(probability)
    }

    /// A whole number from zero to `count - 1`.
    fn below(&mut self, count: usize) -> usize {
        self.0.below(count)
    }

    /// Puts the list in a random order.
    fn shuffle(&mut self, items: &Bound<PyList>) -> PyResult<()> {
        let mut shuffled: Vec<_> = items.iter().collect();
        self.0.shuffle(&mut shuffled);
        shuffled.into_iter().enumerate().try_for_each(|(index, item)| items.set_item(index, item))
    }
}
