//! What a batch's results come to, as text, JSON and CSV.

use std::collections::BTreeMap;
use std::fmt;

use comfy_table::{CellAlignment, Table, presets};
use libfuss::Result;
use libfuss::internal::as_cell;
use serde::Serialize;

use super::folder::Folder;
use super::plan::{FORMAT, Fixture, Outcome, Plan};
use super::plot;
use super::statistics::{ERROR_RATE, Estimate, mean, p_value, share};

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
    unplayed: usize,
    error_rate: f64,
    teams: BTreeMap<String, String>,
    pub pairings: Vec<Record>,
    comparisons: Vec<Comparison>,
    #[serde(skip)]
    results: BTreeMap<Fixture, Outcome>,
}

#[derive(Serialize)]
pub struct Record {
    pub team: String,
    pub opponent: String,
    /// The valid ones.
    pub matches: usize,
    wins: usize,
    draws: usize,
    losses: usize,
    pub invalid: usize,
    goals_for: i64,
    goals_against: i64,
    goal_balance: i64,
    win_rate: Estimate,
    goals_for_per_game: Estimate,
    goals_against_per_game: Estimate,
    pub balance_per_game: Estimate,
    /// That the two are equally strong.
    p_value: f64,
    significant: bool,
}

/// Of a version with the first, over the matches that are valid for both.
#[derive(Serialize)]
struct Comparison {
    team: String,
    baseline: String,
    pairs: usize,
    balance_gain_per_game: Estimate,
    p_value: f64,
    significant: bool,
}

impl Summary {
    pub fn new(plan: &Plan, results: BTreeMap<Fixture, Outcome>) -> Self {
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
        let versions = plan
            .left
            .iter()
            .enumerate()
            .map(|(index, team)| (plan.version_name(index), team.clone()));
        let others = plan
            .right
            .iter()
            .enumerate()
            .map(|(index, team)| (plan.opponent_name(index), team.clone()));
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
                .map(|version| Comparison::new(plan, &results, version))
                .collect(),
            results,
        }
    }

    pub fn save(&self, folder: &Folder) -> Result {
        folder.write("summary.json", &serde_json::to_vec_pretty(self)?)?;
        folder.write("summary.csv", &self.pairings_as_csv()?)?;
        folder.write("matches.csv", &self.matches_as_csv(&folder.plan)?)?;
        folder.write("summary.svg", plot::draw(&self.pairings)?.as_bytes())
    }

    fn pairings_as_csv(&self) -> Result<Vec<u8>> {
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        let counts =
            "team opponent matches wins draws losses invalid goals_for goals_against goal_balance"
                .split(' ');
        let estimates =
            ["win_rate", "goals_for_per_game", "goals_against_per_game", "balance_per_game"];
        let estimates = estimates
            .iter()
            .flat_map(|name| ["", "_low", "_high"].map(|end| format!("{name}{end}")));
        csv.write_record(
            counts
                .map(String::from)
                .chain(estimates)
                .chain(["p_value".into(), "significant".into()]),
        )?;
        self.pairings.iter().try_for_each(|record| csv.serialize(record))?;
        Ok(csv.into_inner()?)
    }

    fn matches_as_csv(&self, plan: &Plan) -> Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(
            "match team opponent seed side goals_for goals_against valid error".split(' '),
        )?;
        for (&fixture, Outcome { goals, error, .. }) in &self.results {
            let names = (
                plan.name_of(fixture),
                plan.version_name(fixture.version),
                plan.opponent_name(fixture.opponent),
            );
            let side = if plan.is_swapped(fixture) { "right" } else { "left" };
            let scored = [0, 1].map(|team| goals.map(|goals| goals[team]));
            csv.serialize((
                names,
                plan.seed_of(fixture),
                side,
                scored,
                goals.is_some(),
                error.as_deref().map(as_cell),
            ))?;
        }
        Ok(csv.into_inner()?)
    }
}

impl Record {
    fn new((team, opponent): (String, String), outcomes: Vec<&Outcome>) -> Self {
        let goals = |team: usize| {
            Vec::from_iter(outcomes.iter().filter_map(|it| Some(i64::from(it.goals?[team]))))
        };
        let (scored, conceded) = (goals(0), goals(1));
        let balances: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.balance()).collect();
        let verdicts = outcomes.iter().filter_map(|it| {
            let ([ours, theirs], [our_kicks, their_kicks]) =
                (it.goals?, it.penalties.unwrap_or_default());
            Some((ours, our_kicks).cmp(&(theirs, their_kicks)))
        });
        let (wins, losses) = (
            verdicts.clone().filter(|it| it.is_gt()).count(),
            verdicts.filter(|it| it.is_lt()).count(),
        );
        let (matches, p_value) = (balances.len(), p_value(&balances));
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
            win_rate: share(wins, matches),
            goals_for_per_game: not_below_zero(mean(&scored)),
            goals_against_per_game: not_below_zero(mean(&conceded)),
            balance_per_game: mean(&balances),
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
        let p_value = p_value(&gains);
        Self {
            team: plan.version_name(version),
            baseline: plan.version_name(0),
            pairs: gains.len(),
            balance_gain_per_game: mean(&gains),
            p_value,
            significant: p_value < ERROR_RATE,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, team) in &self.teams {
            writeln!(f, "{name}: {}", team.replace(char::is_control, " "))?;
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header([
            "",
            "won",
            "drawn",
            "lost",
            "invalid",
            "goals",
            "for, a game",
            "against",
            "balance",
        ]);
        for it in &self.pairings {
            let counts = [it.wins, it.draws, it.losses, it.invalid].map(|count| count.to_string());
            let rates =
                [it.goals_for_per_game, it.goals_against_per_game, it.balance_per_game].map(shown);
            let (names, goals) = (
                format!("{} v {}", it.team, it.opponent),
                format!("{}:{}", it.goals_for, it.goals_against),
            );
            table.add_row([&[names][..], &counts, &[goals], &rates].concat());
        }
        table
            .column_iter_mut()
            .skip(1)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        writeln!(f, "\n{}\n", table.trim_fmt())?;
        if self.comparisons.is_empty() {
            for it in self.pairings.iter().filter(|it| it.matches > 0) {
                writeln!(
                    f,
                    "{}",
                    verdict(&it.team, &it.opponent, it.balance_per_game, it.p_value)
                )?;
            }
        }
        for it in self.comparisons.iter().filter(|it| it.pairs > 0) {
            let (gain, pairs) = (it.balance_gain_per_game, it.pairs);
            writeln!(
                f,
                "{} It gains {} goals a game, over {pairs} pairs.",
                verdict(&it.team, &it.baseline, gain, it.p_value),
                shown(gain)
            )?;
        }
        if self.unplayed > 0 {
            writeln!(f, "Matches still to be played: {}.", self.unplayed)?;
        }
        write!(
            f,
            "Intervals are of 95%, and equal teams are called different at most 1 time in 20."
        )
    }
}

fn shown(estimate: Estimate) -> String {
    match estimate {
        Estimate { value: Some(value), low: Some(low), high: Some(high) } => {
            format!("{value:.2} ({low:.2} to {high:.2})")
        }
        Estimate { value, .. } => value.map_or("-".into(), |value| format!("{value:.2}")),
    }
}

fn verdict(team: &str, other: &str, balance: Estimate, p_value: f64) -> String {
    let how = match balance.value > Some(0.0) {
        _ if p_value >= ERROR_RATE => "not significantly different from",
        true => "significantly better than",
        false => "significantly worse than",
    };
    let p = if p_value < 0.001 { "< 0.001".into() } else { format!("= {p_value:.3}") };
    format!("{team} is {how} {other} (p {p}).")
}
