//! Division of labour by response thresholds, after Bonabeau and others. A worker takes up a task
//! the more readily, the more it has done that task. So workers who begin alike end as specialists.
//!
//! ```
//! use std::time::Duration;
//! use fuss_labour::{Demand, Learning, Worker};
//!
//! let (mut worker, learning) = (Worker::new(2), Learning::default());
//! let demands = [Demand::new(0.9, 0.1), Demand::new(0.0, 0.1)];
//! # use fuss_sdk as libfuss;
//! let mut random = libfuss::Random::new(1, "tasks", 0, 0);
//! let task = worker.work(&demands, Duration::from_secs(1), &learning, &mut random);
//! assert_eq!(task, Some(0));
//! assert!(worker.thresholds[0] < worker.thresholds[1]);
//! ```
#![warn(missing_docs)]

use std::time::Duration;

use fuss_sdk::Random;

/// How a task looks to one worker. Both are meant to lie between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Demand {
    /// How much the task needs doing.
    pub stimulus: f64,
    /// How far the worker is from where it is done.
    pub distance: f64,
}

impl Demand {
    /// A task of this need, at this distance.
    pub fn new(stimulus: f64, distance: f64) -> Self {
        Self { stimulus, distance }
    }
}

/// How fast workers specialise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learning {
    /// By how much a task's threshold falls in each millisecond of doing it.
    pub learning_rate: f64,
    /// By how much it rises in each millisecond of not doing it.
    pub forgetting_rate: f64,
    /// For how long a worker keeps to a task before it chooses again.
    pub least_time: Duration,
}

impl Default for Learning {
    /// The values of the SoccerBots paper.
    fn default() -> Self {
        Self {
            learning_rate: 0.000_03,
            forgetting_rate: 0.000_02,
            least_time: Duration::from_secs(2),
        }
    }
}

/// All of one worker's state, for you to keep in a block. To restore it, set the fields of a new one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Worker {
    /// For each task, from 0 for eager to 1 for reluctant.
    pub thresholds: Vec<f64>,
    /// What it is doing, as an index into those.
    pub task: Option<usize>,
    /// For how long it has been doing that since it last chose.
    pub time_on_task: Duration,
}

impl Worker {
    /// One who is idle, and halfway between eager and reluctant for every task.
    pub fn new(tasks: usize) -> Self {
        Self { thresholds: vec![0.5; tasks], task: None, time_on_task: Duration::ZERO }
    }

    /// Chooses a task if it is time to, and does it for `time`. `demands` has one for each task.
    /// Returns the task, or nothing if none was in demand.
    pub fn work(
        &mut self,
        demands: &[Demand],
        time: Duration,
        learning: &Learning,
        random: &mut Random,
    ) -> Option<usize> {
        if self.task.is_none() || self.time_on_task >= learning.least_time {
            (self.task, self.time_on_task) = (self.choose(demands, random), Duration::ZERO);
        }
        self.time_on_task = self.time_on_task.saturating_add(time);
        for (task, threshold) in self.thresholds.iter_mut().enumerate() {
            let rate = if self.task == Some(task) {
                -learning.learning_rate
            } else {
                learning.forgetting_rate
            };
            *threshold = (*threshold + rate * 1000.0 * time.as_secs_f64()).clamp(0.0, 1.0);
        }
        self.task
    }

    /// Each task is as likely as the response to it is strong.
    fn choose(&self, demands: &[Demand], random: &mut Random) -> Option<usize> {
        let responses = demands.iter().zip(&self.thresholds).map(|(demand, threshold)| {
            let [pull, threshold, distance] =
                [demand.stimulus, *threshold, demand.distance].map(|it| it * it);
            if pull > 0.0 { pull / (pull + threshold + distance) } else { 0.0 }
        });
        let mut lot = random.uniform(0.0, responses.clone().sum());
        responses.into_iter().position(|response| {
            lot -= response;
            lot < 0.0
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: Duration = Duration::from_millis(50);

    fn demands<const N: usize>(pairs: [(f64, f64); N]) -> [Demand; N] {
        pairs.map(|(stimulus, distance)| Demand { stimulus, distance })
    }

    #[test]
    fn a_task_is_kept_for_two_seconds_and_learnt_at_the_papers_rates() {
        let (mut worker, mut random) = (Worker::new(2), Random::new(1, "", 0, 0));
        let mut work =
            |pairs| worker.work(&demands(pairs), STEP, &Learning::default(), &mut random);
        assert_eq!(work([(1.0, 0.0), (0.0, 0.0)]), Some(0));
        assert!((1..40).all(|_| work([(0.0, 0.0), (1.0, 0.0)]) == Some(0)));
        assert_eq!(work([(0.0, 0.0); 2]), None);
        // Two seconds of the first, and 50 ms of neither.
        let expected = [0.5 - 0.06 + 0.001, 0.5 + 0.041];
        assert!(worker.thresholds.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9));
    }

    #[test]
    fn tasks_are_chosen_in_proportion_to_their_responses() {
        // 1 / (1 + 0.25) and 0.25 / (0.25 + 0.25 + 0.75), which is four to one.
        let demands = demands([(1.0, 0.0), (0.5, 0.75_f64.sqrt())]);
        let mut random = Random::new(1, "", 0, 0);
        let firsts =
            (0..10_000).filter(|_| Worker::new(2).choose(&demands, &mut random) == Some(0));
        assert!(firsts.count().abs_diff(8000) < 150);
    }

    #[test]
    fn workers_who_begin_alike_end_as_specialists() {
        let favourites = (0..20).map(|seed| {
            let (mut worker, mut random) = (Worker::new(2), Random::new(seed, "", 0, 0));
            for _ in 0..12_000 {
                worker.work(&demands([(0.3, 0.0); 2]), STEP, &Learning::default(), &mut random);
            }
            assert!((worker.thresholds[0] - worker.thresholds[1]).abs() > 0.5, "{worker:?}");
            worker.thresholds[0] < worker.thresholds[1]
        });
        assert!((4..=16).contains(&favourites.filter(|&it| it).count()));
    }
}
