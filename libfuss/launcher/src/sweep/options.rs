//! The command line of a sweep.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use fskernel_core::{Measure, Override, check_name, parse_time};
use fuss_sdk::Result;
use fuss_study::Shard;
use fuss_study::sweep::{Column, Plan, RunName};

use crate::Scenario;
use crate::overrides::Overrides;

/// In place of a measure, for one that the Python program which runs the sweep works out.
const OF_THE_CALLER: &str = "()";

/// The options of `sweep`, but for its scenario.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Sweep {
    /// Run with each of these values, as in tank.area=1,2,4. Repeat it for all combinations
    #[arg(long, value_name = "NAME=VALUES")]
    pub(super) vary: Vec<Variation>,
    /// A CSV file with names as for --set in its header, and a row for each case
    #[arg(long, value_name = "FILE")]
    pub(super) design: Option<PathBuf>,
    #[command(flatten)]
    pub(super) overrides: Overrides,
    /// How many seeds each case is run with [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) seeds: Option<u64>,
    /// The first of them [default: that of --from, or the scenario's, or 1]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// A column of results: last, min, max, mean or integral of a block, as in 'max(level)'; may be repeated
    #[arg(long, value_name = "[NAME=]MEASURE", value_parser = column)]
    pub(super) measure: Vec<Column>,
    /// Keep this block's log, and what was printed, in a folder for each run; may be repeated
    #[arg(long, value_name = "BLOCK", value_parser = block)]
    pub(super) log: Vec<String>,
    /// Log a table with a column for each of its rows
    #[arg(long)]
    pub(super) wide: bool,
    /// End each run after this many steps
    #[arg(long, value_name = "N")]
    pub(super) steps: Option<u64>,
    /// End each run before this virtual time, such as 90s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub(super) until: Option<Duration>,
    /// Start every run from this checkpoint
    #[arg(long, value_name = "CHECKPOINT")]
    pub(super) from: Option<PathBuf>,
    /// Fail a run that takes longer than this wall time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub(super) timeout: Option<Duration>,
    /// The folder for the results. A sweep that is there goes on [default: sweep-1, or the next]
    #[arg(long, value_name = "DIR")]
    pub(super) run_dir: Option<PathBuf>,
    /// How many runs go on at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Do only this shard of the runs, such as 2/4
    #[arg(long, value_name = "K/N")]
    pub(super) shard: Option<Shard>,
    /// Do only this run, such as c3-s1, again, and show what it prints
    #[arg(long, value_name = "RUN", requires = "run_dir", conflicts_with = "shard")]
    pub(super) rerun: Option<RunName>,
    /// Run nothing, and gather the results of these shards' folders
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["shard", "rerun"])]
    pub(super) merge: Vec<PathBuf>,
    /// Start the commands that a stored file names, without asking
    #[arg(long)]
    pub(super) trust: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// The socket of a Python program, which has a worker for each connection
    #[arg(long, hide = true)]
    pub(super) through: Option<PathBuf>,
    /// That program's hash of a class or a function
    #[arg(long, hide = true)]
    pub(super) code: Vec<Override>,
}

/// What a command sweeps.
pub struct Subject {
    /// `None` for that of the sweep that is resumed, or of the checkpoint.
    pub scenario: Option<Scenario>,
    /// Turns a name that the user has given into one for `fuss run --set`.
    pub name_of: fn(&str) -> String,
    /// Those that are taken if none is given, each as for `--measure`.
    pub measures: &'static [&'static str],
}

impl Sweep {
    /// As a `--vary` before all others.
    pub fn vary_first(&mut self, name: &str, values: Vec<String>) {
        self.vary.insert(0, Variation { name: name.into(), values, meanings: BTreeMap::new() });
    }

    /// The same, with a name for each value, which stands for it in the results.
    pub fn vary_first_by_name(&mut self, name: &str, named: Vec<(String, String)>) {
        self.vary_first(name, named.iter().map(|(name, _)| name.clone()).collect());
        self.vary[0].meanings.extend(named);
    }

    /// Whether a folder or a checkpoint has a scenario for it.
    pub fn has_stored_scenario(&self) -> bool {
        let has_plan = self.run_dir.as_deref().is_some_and(|path| Plan::stored_at(path).exists());
        has_plan || self.from.is_some() || !self.merge.is_empty()
    }
}

#[derive(Clone)]
pub struct Variation {
    pub name: String,
    pub values: Vec<String>,
    pub meanings: BTreeMap<String, String>,
}

impl FromStr for Variation {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let advice = "give NAME=VALUES with commas between the values, as in tank.area=1,2,4";
        let Override { name, value } = text.parse().map_err(|_| advice)?;
        let values = split_list(&value);
        if values.iter().any(String::is_empty) {
            Err(advice)
        } else {
            Ok(Self { name, values, meanings: BTreeMap::new() })
        }
    }
}

/// At the commas that are outside brackets and quotes.
fn split_list(list: &str) -> Vec<String> {
    let (mut depth, mut quote, mut is_escaped, mut last) = (0_usize, None, false, ',');
    let mut is_between = |letter: char| {
        match (quote, letter) {
            (Some(open), _) => quote = Some(open).filter(|&open| letter != open || is_escaped),
            // Within a word it is an apostrophe.
            (None, '"' | '\'') if !last.is_alphanumeric() => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        (is_escaped, last) = (quote == Some('"') && letter == '\\' && !is_escaped, letter);
        letter == ',' && depth == 0 && quote.is_none()
    };
    let mut values = vec![String::new()];
    for letter in list.chars() {
        match is_between(letter) {
            true => values.push(String::new()),
            false => values.last_mut().into_iter().for_each(|value| value.push(letter)),
        }
    }
    values.iter().map(|value| value.trim().into()).collect()
}

pub fn column(text: &str) -> Result<Column> {
    let named =
        text.rsplit_once('=').filter(|(_, measure)| measure.contains('(') || !text.contains('('));
    let (name, measure) =
        named.map_or((text.trim(), text.trim()), |(name, it)| (name.trim(), it.trim()));
    let measure = Some(measure).filter(|&measure| measure != OF_THE_CALLER);
    measure.map(Measure::from_str).transpose()?;
    Ok(Column { name: name.into(), measure: measure.map(String::from) })
}

fn block(name: &str) -> Result<String> {
    Ok(check_name("block", name).map(|()| name.into())?)
}

#[test]
fn only_outer_commas_part_values() {
    let values = ["1", "[1, 2]", r#""a,\",b""#, "{ x = [1, 2], y = 3 }", "it's", "'c,d'"];
    assert_eq!(split_list(&values.join(", ")), values);
}
