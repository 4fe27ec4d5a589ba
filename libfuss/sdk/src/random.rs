//! Chance with no state to save.

use std::f64::consts::TAU;

use rand_core::Rng;
use rand_pcg::Pcg64Mcg;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

/// A stream of random numbers that is the same on every platform and in every release.
///
/// It depends on the seed, a purpose, an entity and a clock, and on nothing else. So a draw does
/// not change when other draws are added, or when work moves to another module.
#[derive(Clone, Debug)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// The stream for a clock of the domain's own choosing. [`Cycle::random`](crate::Cycle::random)
    /// uses virtual time.
    pub fn new(seed: u64, purpose: &str, entity: u64, clock: u64) -> Self {
        let key = [xxh3_64(purpose.as_bytes()), entity, clock].map(u64::to_le_bytes);
        Self(Pcg64Mcg::new(xxh3_128_with_seed(key.as_flattened(), seed)))
    }

    /// Evenly from `low` up to `high`.
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        let unit = (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        low + (high - low) * unit
    }

    /// From a normal distribution.
    pub fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.uniform(0.0, 1.0))).sqrt();
        mean + deviation * radius * libm::cos(self.uniform(0.0, TAU))
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.uniform(0.0, 1.0) < probability
    }

    /// A whole number from zero to `count - 1`, or zero if `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
