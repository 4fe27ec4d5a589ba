//! A batch's summary and a league's standings, as they are printed.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets};
use fuss_study::{ERROR_RATE, Estimate};

use crate::standings::{Place, Standings};
use crate::statistics::LEAST_TELLING_MATCHES;
use crate::summary::{Record, Summary};

const HEADINGS: [&str; 9] =
    ["", "won", "drawn", "lost", "invalid", "goals", "for, a game", "against", "balance"];
const PLACE_HEADINGS: [&str; 8] =
    ["", "played", "won", "drawn", "lost", "goals", "points", "rating"];

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, team) in &self.teams {
            writeln!(f, "{name}: {}", team.replace(char::is_control, " "))?;
        }
        writeln!(f, "\n{}\n", table(&self.pairings))?;
        if self.comparisons.is_empty() {
            for it in self.pairings.iter().filter(|it| it.matches > 0) {
                let verdict = verdict(&it.team, &it.opponent, it.balance_per_game, it.p_value);
                writeln!(f, "{verdict}")?;
            }
        }
        for it in self.comparisons.iter().filter(|it| it.pairs > 0) {
            let (gain, pairs) = (it.balance_gain_per_game, it.pairs);
            let verdict = verdict(&it.team, &it.baseline, gain, it.p_value);
            let noun = if pairs == 1 { "pair" } else { "pairs" };
            writeln!(f, "{verdict} It gains {} goals a game, over {pairs} {noun}.", shown(gain))?;
        }
        let counts: Vec<_> = match &self.comparisons[..] {
            [] => self.pairings.iter().map(|it| it.matches).collect(),
            comparisons => comparisons.iter().map(|it| it.pairs).collect(),
        };
        if counts.iter().any(|count| (1..LEAST_TELLING_MATCHES).contains(count)) {
            writeln!(f, "No difference can show in fewer than {LEAST_TELLING_MATCHES} matches.")?;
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

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |it: &Place| {
            let counts = [it.matches, it.wins, it.draws, it.losses].map(|count| count.to_string());
            let rest = [
                format!("{}:{}", it.goals_for, it.goals_against),
                it.points.to_string(),
                it.rating.to_string(),
            ];
            [std::slice::from_ref(&it.team), &counts, &rest].concat()
        };
        writeln!(
            f,
            "{}\n\n{}\n",
            laid_out(&PLACE_HEADINGS, self.table.iter().map(row)),
            table(&self.pairings)
        )?;
        if self.unplayed > 0 {
            writeln!(f, "Matches still to be played: {}.", self.unplayed)?;
        }
        write!(f, "A win gives 3 points, and a draw 1. Intervals are of 95%.")
    }
}

fn table(records: &[Record]) -> String {
    let row = |it: &Record| {
        let names = format!("{} v {}", it.team, it.opponent);
        let counts = [it.wins, it.draws, it.losses, it.invalid].map(|count| count.to_string());
        let goals = format!("{}:{}", it.goals_for, it.goals_against);
        let rates = [it.goals_for_per_game, it.goals_against_per_game, it.balance_per_game];
        [&[names][..], &counts, &[goals], &rates.map(shown)].concat()
    };
    laid_out(&HEADINGS, records.iter().map(row))
}

fn laid_out(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings).add_rows(rows);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

fn shown(estimate: Estimate) -> String {
    estimate.shown(|figure| format!("{figure:.2}"))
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
