//! Intervals and tests, all at the same level.

use fuss_study::{ERROR_RATE, Estimate};
use statrs::distribution::{ContinuousCDF, Normal};

/// With fewer, the test cannot reach its error rate even if one team wins them all.
pub const LEAST_TELLING_MATCHES: usize = 6;
/// The least that shows in two decimals.
const CLEAR_OF_ZERO: f64 = 0.01;
/// The exact test costs the number of matches times their goals. Past this, a normal curve is as good.
const MOST_EXACT_WORK: u64 = 100_000_000;

/// With Student's interval, widened as if two more matches had ended a goal above and below the mean.
/// Where goals are rare, a sample's own spread is too often too small.
pub fn mean(sample: &[i64]) -> Estimate {
    let count = sample.len() as f64;
    let mean = sample.iter().sum::<i64>() as f64 / count;
    let squares: f64 = sample.iter().map(|&it| (it as f64 - mean) * (it as f64 - mean)).sum();
    Estimate::of_mean(sample.len(), mean, squares + 2.0)
}

/// The mean with its p-value. The test is exact, so it decides whether the interval reaches zero.
pub fn difference(sample: &[i64]) -> (Estimate, f64) {
    let (mut estimate, p_value) = (mean(sample), p_value(sample));
    let Estimate { value: Some(value), low: Some(low), high: Some(high) } = &mut estimate else {
        return (estimate, p_value);
    };
    if p_value >= ERROR_RATE {
        (*low, *high) = (low.min(0.0), high.max(0.0));
    } else if *value > 0.0 {
        *low = low.max(CLEAR_OF_ZERO.min(*value));
    } else {
        *high = high.min((-CLEAR_OF_ZERO).max(*value));
    }
    (estimate, p_value)
}

/// With Wilson's interval.
pub fn proportion(part: usize, whole: usize) -> Estimate {
    if whole == 0 {
        return Estimate::default();
    }
    let (part, whole, z) =
        (part as f64, whole as f64, Normal::standard().inverse_cdf(1.0 - ERROR_RATE / 2.0));
    let centre = (part + z * z / 2.0) / (whole + z * z);
    let margin = z / (whole + z * z) * (part * (whole - part) / whole + z * z / 4.0).sqrt();
    Estimate {
        value: Some(part / whole),
        low: Some((centre - margin).max(0.0)),
        high: Some((centre + margin).min(1.0)),
    }
}

/// The chance of a sum this far from zero, if each difference could as well have had the other
/// sign. Unlike a t-test, it keeps its error rate with few matches and few goals.
fn p_value(differences: &[i64]) -> f64 {
    let sizes: Vec<_> =
        differences.iter().map(|it| it.unsigned_abs()).filter(|&size| size > 0).collect();
    let (observed, total) =
        (differences.iter().sum::<i64>().unsigned_abs(), sizes.iter().sum::<u64>());
    if total.saturating_mul(sizes.len() as u64) > MOST_EXACT_WORK {
        let deviation = sizes.iter().map(|&size| size as f64 * size as f64).sum::<f64>().sqrt();
        return (2.0 * Normal::standard().sf((observed as f64 - 1.0) / deviation)).min(1.0);
    }
    // By the sum of those that come out negative. Only the tail is needed.
    let mut chances = vec![0.0; ((total - observed) / 2 + 1) as usize];
    chances[0] = 1.0;
    for size in sizes.into_iter().map(|size| size as usize) {
        for sum in (0..chances.len()).rev() {
            chances[sum] =
                (chances[sum] + sum.checked_sub(size).map_or(0.0, |less| chances[less])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use fuss_sdk::Random;

    use super::*;

    #[track_caller]
    fn check(estimate: Estimate, expected: [f64; 3]) {
        let found = [estimate.value, estimate.low, estimate.high].map(Option::unwrap);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
    }

    #[test]
    fn intervals_are_those_of_the_tables() {
        // 2.776 * sqrt((10 + 2) / 4 / 5)
        check(mean(&[1, 2, 3, 4, 5]), [3.0, 0.849, 5.151]);
        check(proportion(8, 10), [0.8, 0.490, 0.943]);
        assert_eq!(
            [mean(&[]), mean(&[2])].map(|it| (it.value, it.low)),
            [(None, None), (Some(2.0), None)]
        );
    }

    #[test]
    fn an_interval_seldom_misses_and_never_contradicts_its_verdict() {
        const BATCHES: usize = 2000;
        let mut random = Random::new(1, "goals", 0, 0);
        for (matches, rates) in [
            (20, [0.25, 0.0]),
            (20, [0.25, 0.25]),
            (6, [0.1, 0.0]),
            (10, [2.0, 1.0]),
            (50, [0.5, 0.25]),
        ] {
            let mut goals =
                |rate: f64| (0..40).filter(|_| random.chance(rate / 40.0)).count() as i64;
            let misses = (0..BATCHES).filter(|_| {
                let sample =
                    Vec::from_iter((0..matches).map(|_| goals(rates[0]) - goals(rates[1])));
                let (Estimate { low, high, .. }, p_value) = difference(&sample);
                let interval = low.unwrap()..=high.unwrap();
                assert_eq!(interval.contains(&0.0), p_value >= ERROR_RATE, "{sample:?}");
                !interval.contains(&(rates[0] - rates[1]))
            });
            assert!(misses.count() <= BATCHES / 20, "{matches} matches at {rates:?}");
        }
    }

    #[test]
    fn p_values_count_the_signs_that_give_as_large_a_sum() {
        let samples: [&[i64]; 5] = [&[], &[0, 0], &[1, 1], &[-1; 6], &[3, 2, -1, 0]];
        assert_eq!(samples.map(p_value), [1.0, 1.0, 0.5, 1.0 / 32.0, 0.5]);
        let close = |count: usize| {
            p_value(
                &[vec![1; count / 2 + count.isqrt()], vec![-1; count / 2 - count.isqrt()]].concat(),
            )
        };
        assert!(
            (close(10_000) - close(40_000)).abs() < 1e-3 && (close(40_000) - 0.046).abs() < 1e-3
        );
    }

    #[test]
    fn equal_teams_are_seldom_called_different_and_unequal_ones_mostly() {
        let mut random = Random::new(1, "goals", 0, 0);
        let mut called_different = |matches: usize, chances: [f64; 2], side_bonus: f64| {
            let mut balance = |round: usize| {
                let bonus = if round.is_multiple_of(2) { side_bonus } else { -side_bonus };
                let mut goals =
                    |chance: f64| (0..20).filter(|_| random.chance(chance)).count() as i64;
                goals(chances[0] + bonus) - goals(chances[1] - bonus)
            };
            (0..2000)
                .filter(|_| p_value(&Vec::from_iter((0..matches).map(&mut balance))) < ERROR_RATE)
                .count()
        };
        for (matches, chance, side_bonus) in
            [(2, 0.02, 0.0), (10, 0.1, 0.0), (30, 0.2, 0.0), (30, 0.1, 0.03)]
        {
            assert!(called_different(matches, [chance; 2], side_bonus) <= 100);
        }
        assert!(called_different(30, [0.15, 0.07], 0.0) > 1800);
    }
}
