//! What a batch's results come to. Its fields are those of `summary.json`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use fuss_study::{ERROR_RATE, Estimate};
use serde::Serialize;

use crate::folder::FORMAT;
use crate::outcome::Outcome;
use crate::plan::{Fixture, Plan};
use crate::statistics::{difference, mean, proportion};

/// In place of an opponent's name.
const ALL: &str = "all";

#[derive(Serialize)]
pub struct Summary {
    format: u32,
    seed: u64,
    /// Of the first version, against all opponents. But `invalid` counts every version's.
    #[serde(flatten)]
    pub total: Record,
    /// Those that another shard has, or that are still to be played.
    pub unplayed: usize,
    error_rate: f64,
    pub teams: BTreeMap<String, String>,
    pub pairings: Vec<Record>,
    pub comparisons: Vec<Comparison>,
}

/// Of one version against one opponent, or against all.
#[derive(Serialize)]
pub struct Record {
    pub team: String,
    pub opponent: String,
    /// The valid ones.
    pub matches: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub invalid: usize,
    pub goals_for: i64,
    pub goals_against: i64,
    pub goal_balance: i64,
    pub win_rate: Estimate,
    pub goals_for_per_game: Estimate,
    pub goals_against_per_game: Estimate,
    pub balance_per_game: Estimate,
    /// That the two are equally strong.
    pub p_value: f64,
    pub significant: bool,
}

/// Of a version with the first, over the matches that are valid for both.
#[derive(Serialize)]
pub struct Comparison {
    pub team: String,
    pub baseline: String,
    pub pairs: usize,
    pub balance_gain_per_game: Estimate,
    pub p_value: f64,
    pub significant: bool,
}

impl Summary {
    pub fn new(plan: &Plan, results: &BTreeMap<Fixture, Outcome>) -> Self {
        let record = |version, opponent: Option<usize>| {
            let own = results.iter().filter(|(it, _)| {
                it.version == version && opponent.is_none_or(|o| o == it.opponent)
            });
            let opponent = opponent.or((plan.right.len() == 1).then_some(0));
            let names = (
                plan.version_name(version),
                opponent.map_or(ALL.into(), |it| plan.opponent_name(it)),
            );
            Record::new(names, own.map(|(_, outcome)| outcome).collect())
        };
        let opponents =
            (0..plan.right.len()).map(Some).chain((plan.right.len() > 1).then_some(None));
        let pairings =
            opponents.flat_map(|it| (0..plan.left.len()).map(move |version| (version, it)));
        let versions = (0..).map(|index| plan.version_name(index)).zip(plan.left.clone());
        let others = (0..).map(|index| plan.opponent_name(index)).zip(plan.right.clone());
        Self {
            format: FORMAT,
            seed: plan.seed,
            total: Record {
                invalid: results.values().filter(|it| it.goals.is_none()).count(),
                ..record(0, None)
            },
            unplayed: plan.fixtures().count() - results.len(),
            error_rate: ERROR_RATE,
            teams: versions.chain(others).collect(),
            pairings: pairings.map(|(version, opponent)| record(version, opponent)).collect(),
            comparisons: (1..plan.left.len())
                .map(|version| Comparison::new(plan, results, version))
                .collect(),
        }
    }
}

impl Record {
    pub fn new((team, opponent): (String, String), outcomes: Vec<&Outcome>) -> Self {
        let goals = |team: usize| {
            Vec::from_iter(outcomes.iter().filter_map(|it| Some(i64::from(it.goals?[team]))))
        };
        let (scored, conceded) = (goals(0), goals(1));
        let balances: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.balance()).collect();
        let count = |verdict| outcomes.iter().filter(|it| it.verdict() == Some(verdict)).count();
        let (wins, losses) = (count(Ordering::Greater), count(Ordering::Less));
        let (matches, (balance_per_game, p_value)) = (balances.len(), difference(&balances));
        let not_below_zero = |it: Estimate| Estimate { low: it.low.map(|low| low.max(0.0)), ..it };
        Self {
            team,
            opponent,
            matches,
            wins,
            draws: matches - wins - losses,
            losses,
            invalid: outcomes.len() - matches,
            goals_for: scored.iter().sum(),
            goals_against: conceded.iter().sum(),
            goal_balance: balances.iter().sum(),
            win_rate: proportion(wins, matches),
            goals_for_per_game: not_below_zero(mean(&scored)),
            goals_against_per_game: not_below_zero(mean(&conceded)),
            balance_per_game,
            p_value,
            significant: p_value < ERROR_RATE,
        }
    }
}

impl Comparison {
    fn new(plan: &Plan, results: &BTreeMap<Fixture, Outcome>, version: usize) -> Self {
        let gain = |(&fixture, outcome): (&Fixture, &Outcome)| {
            Some(outcome.balance()? - results.get(&Fixture { version: 0, ..fixture })?.balance()?)
        };
        let gains: Vec<_> =
            results.iter().filter(|(it, _)| it.version == version).filter_map(gain).collect();
        let (balance_gain_per_game, p_value) = difference(&gains);
        Self {
            team: plan.version_name(version),
            baseline: plan.version_name(0),
            pairs: gains.len(),
            balance_gain_per_game,
            p_value,
            significant: p_value < ERROR_RATE,
        }
    }
}
