//! A figure with its interval.

use std::fmt;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// How often an interval may miss, and equals may be called different.
pub const ERROR_RATE: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    /// With Student's interval. `squares` is the sum of the sample's squared distances from its mean.
    pub fn of_mean(count: usize, mean: f64, squares: f64) -> Self {
        Self::with_reach(count, mean, squares, Self::reach(count))
    }

    /// How many standard errors the interval reaches to each side. It is slow to work out.
    pub(crate) fn reach(count: usize) -> Option<f64> {
        let curve = StudentsT::new(0.0, 1.0, count as f64 - 1.0).ok()?;
        Some(curve.inverse_cdf(1.0 - ERROR_RATE / 2.0))
    }

    pub(crate) fn with_reach(count: usize, mean: f64, squares: f64, reach: Option<f64>) -> Self {
        let error = (squares / (count as f64 - 1.0) / count as f64).sqrt();
        let margin = reach.map(|reach| reach * error);
        Self {
            value: (count > 0).then_some(mean),
            low: margin.map(|it| mean - it),
            high: margin.map(|it| mean + it),
        }
    }

    pub fn shown<T: fmt::Display>(self, show: impl Fn(f64) -> T) -> String {
        match self {
            Self { value: Some(value), low: Some(low), high: Some(high) } => {
                format!("{} ({} to {})", show(value), show(low), show(high))
            }
            Self { value, .. } => value.map_or("-".into(), |value| show(value).to_string()),
        }
    }
}
