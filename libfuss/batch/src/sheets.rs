//! A batch's pairings and matches, and a league's table, as CSV.

use std::collections::BTreeMap;

use fuss_sdk::Result;
use fuss_text::as_cell;

use crate::outcome::Outcome;
use crate::plan::{Fixture, Plan};
use crate::standings::Place;
use crate::summary::Record;

/// The fields of a `Record`, in order. `csv` cannot name those of a struct within another.
const PAIRING_COLUMNS: &str = "\
    team opponent matches wins draws losses invalid goals_for goals_against goal_balance \
    win_rate win_rate_low win_rate_high \
    goals_for_per_game goals_for_per_game_low goals_for_per_game_high \
    goals_against_per_game goals_against_per_game_low goals_against_per_game_high \
    balance_per_game balance_per_game_low balance_per_game_high \
    p_value significant";
const MATCH_COLUMNS: &str = "match team opponent seed side goals_for goals_against valid error";

pub fn pairings(records: &[Record]) -> Result<Vec<u8>> {
    let mut csv = with_columns(PAIRING_COLUMNS)?;
    records.iter().try_for_each(|record| csv.serialize(record))?;
    Ok(csv.into_inner()?)
}

pub fn table(places: &[Place]) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    places
        .iter()
        .try_for_each(|place| csv.serialize(Place { team: as_cell(&place.team), ..*place }))?;
    Ok(csv.into_inner()?)
}

pub fn matches(plan: &Plan, results: &BTreeMap<Fixture, Outcome>) -> Result<Vec<u8>> {
    let mut csv = with_columns(MATCH_COLUMNS)?;
    for (&fixture, Outcome { goals, error, .. }) in results {
        csv.serialize((
            plan.name_of(fixture),
            plan.version_name(fixture.version),
            plan.opponent_name(fixture.opponent),
            plan.seed_of(fixture),
            if plan.is_swapped(fixture) { "right" } else { "left" },
            goals.map(|[ours, _]| ours),
            goals.map(|[_, theirs]| theirs),
            goals.is_some(),
            error.as_deref().map(as_cell),
        ))?;
    }
    Ok(csv.into_inner()?)
}

fn with_columns(names: &str) -> Result<csv::Writer<Vec<u8>>> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    csv.write_record(names.split(' '))?;
    Ok(csv)
}
