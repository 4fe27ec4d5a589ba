//! What a sweep is to run, as its `sweep.json` has it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;
use std::{fmt, iter};

use fskernel::Result;
use fskernel_core::Override;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::folder;

/// The version of the files that this release writes. It reads this one and all before.
pub const FORMAT: u32 = 1;
pub const MOST_RUNS: u64 = 10_000_000;
const PLAN: &str = "sweep.json";
/// The design's rows, each a list of texts.
pub const DESIGN: &str = "design.jsonl";
/// Those that the table has of its own.
const OWN_COLUMNS: [&str; 4] = ["seed", "digest", "error", "run"];

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Plan {
    pub format: u32,
    /// That of the scenario. One that a command has made has only a name.
    pub path: PathBuf,
    pub scenario: String,
    pub set: Vec<Override>,
    pub design: Option<Sketch>,
    pub vary: Vec<Axis>,
    /// The first. The next is one more.
    pub seed: u64,
    pub seeds: u64,
    pub measures: Vec<Column>,
    pub logs: Vec<String>,
    pub wide: bool,
    pub steps: Option<u64>,
    pub until: Option<Duration>,
    pub from: Option<PathBuf>,
    pub timeout: Option<Duration>,
    /// Hashes of the files that the runs read.
    pub inputs: BTreeMap<String, String>,
    /// The same of models' code, which may have been mended.
    pub code: BTreeMap<String, String>,
}

/// Something that is varied.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Factor {
    pub column: String,
    /// As for `--set`.
    pub name: String,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Axis {
    #[serde(flatten)]
    pub factor: Factor,
    pub values: Vec<String>,
    /// For values that are names: what is set for each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub meanings: BTreeMap<String, String>,
}

impl Axis {
    pub fn change(&self, value: &String) -> Override {
        let value = self.meanings.get(value).unwrap_or(value).clone();
        Override { name: self.factor.name.clone(), value }
    }
}

/// What the plan knows of a design. Its rows stay in a file, since there may be millions.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Sketch {
    pub factors: Vec<Factor>,
    pub rows: u64,
    pub hash: String,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Column {
    pub name: String,
    /// Such as `max(level)`. `None` if the Python program that runs the sweep works it out.
    pub measure: Option<String>,
}

/// Such as `c3-s17`, for the third case with seed 17.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub struct RunName {
    pub case: u64,
    pub seed: u64,
}

impl RunName {
    /// That of its logs.
    pub fn folder_in(self, sweep: &Path) -> PathBuf {
        sweep.join(format!("runs/{self}"))
    }
}

impl fmt::Display for RunName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "c{}-s{}", self.case, self.seed)
    }
}

impl FromStr for RunName {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let read = |text: String| {
            let (case, seed) = text.strip_prefix('c')?.split_once("-s")?;
            Some(Self { case: case.parse().ok()?, seed: seed.parse().ok()? })
        };
        read(text.to_lowercase())
            .ok_or("give a name from the column `run` of results.csv, such as c3-s1")
    }
}

impl Plan {
    pub fn stored_at(folder: &Path) -> PathBuf {
        folder.join(PLAN)
    }

    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let plan: Option<Self> = folder::load(&Self::stored_at(folder), FORMAT)?.transpose()?;
        plan.iter().try_for_each(Self::check)?;
        Ok(plan)
    }

    pub fn save(&self, folder: &Path) -> Result {
        folder::write(&Self::stored_at(folder), |file| {
            Ok(serde_json::to_writer_pretty(file, self)?)
        })
    }

    pub fn check(&self) -> Result {
        if !(1..=MOST_RUNS).contains(&self.runs()) {
            return Err(format!(
                "a sweep may have from 1 to {MOST_RUNS} runs. Vary less at a time."
            )
            .into());
        } else if self.seed.checked_add(self.seeds).is_none() {
            return Err("the last seed would be too large. Give a lower --seed.".into());
        } else if self.factors().any(|factor| factor.name == "seed") {
            return Err("every case gets the same seeds. Give --seeds for their number, and --seed for the first.".into());
        }
        let mut taken = BTreeSet::from(OWN_COLUMNS);
        let mut columns =
            self.factors().map(|it| &it.column).chain(self.measures.iter().map(|it| &it.name));
        match columns.find(|column| !taken.insert(column)) {
            Some(twice) => Err(format!(
                "the table would have two columns `{twice}`. Vary each name once, and give a measure another \
                 name as in --measure 'peak=max(level)'."
            ).into()),
            None => Ok(()),
        }
    }

    /// In the order of a case's values.
    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        let designed = self.design.iter().flat_map(|design| &design.factors);
        designed.chain(self.vary.iter().map(|axis| &axis.factor))
    }

    pub fn overrides(&self, values: &[String]) -> Vec<Override> {
        let (mut values, mut changes) = (values.iter(), Vec::new());
        for (factor, value) in self.design.iter().flat_map(|it| &it.factors).zip(&mut values) {
            changes.push(Override { name: factor.name.clone(), value: value.clone() });
        }
        changes.extend(self.vary.iter().zip(values).map(|(axis, value)| axis.change(value)));
        changes
    }

    fn combinations(&self) -> u64 {
        self.vary.iter().fold(1, |count, axis| count.saturating_mul(axis.values.len() as u64))
    }

    pub fn case_count(&self) -> u64 {
        self.combinations().saturating_mul(self.design.as_ref().map_or(1, |design| design.rows))
    }

    pub fn runs(&self) -> u64 {
        self.case_count().saturating_mul(self.seeds)
    }

    pub fn seeds(&self) -> std::ops::Range<u64> {
        self.seed..self.seed + self.seeds
    }

    /// In the order of their places.
    pub fn run_names(&self) -> impl Iterator<Item = RunName> {
        self.seeds()
            .flat_map(|seed| (1..=self.case_count()).map(move |case| RunName { case, seed }))
    }

    /// Seed by seed, so that it stays the same when seeds are added.
    pub fn place_of(&self, RunName { case, seed }: RunName) -> Option<u64> {
        let is_ours = (1..=self.case_count()).contains(&case) && self.seeds().contains(&seed);
        is_ours.then(|| (seed - self.seed) * self.case_count() + case - 1)
    }

    /// Each with its number and values: every row of the design with every combination, the last
    /// axis changing fastest.
    pub fn cases<'a>(
        &'a self,
        folder: &Path,
    ) -> impl Iterator<Item = Result<(u64, Vec<String>)>> + Send + use<'a> {
        let path = folder.join(DESIGN);
        let mut lines = File::open(&path).ok().map(|file| BufReader::new(file).lines());
        let (mut row, combinations) = (Vec::new(), self.combinations());
        (0..self.case_count()).map(move |index| {
            if self.design.is_some() && index % combinations == 0 {
                let read = lines
                    .as_mut()
                    .and_then(|lines| serde_json::from_str(&lines.next()?.ok()?).ok());
                row = read.ok_or_else(|| {
                    format!("{} is damaged. Give --design again.", path.display())
                })?;
            }
            let mut period = combinations;
            let varied = self.vary.iter().map(|Axis { values, .. }| {
                period /= values.len() as u64;
                values[(index / period) as usize % values.len()].clone()
            });
            Ok((index + 1, row.iter().cloned().chain(varied).collect()))
        })
    }

    /// But for the number of seeds. `other` is that of the sweep at `path`.
    pub fn check_same(&self, other: &Self, path: &Path) -> Result {
        let options = [
            ("its scenario", self.scenario.lines().eq(other.scenario.lines())),
            ("--set", self.set == other.set),
            ("its design", self.design == other.design),
            ("--vary", self.vary == other.vary),
            ("--from", self.from.is_some() == other.from.is_some()),
            ("--seed", self.seed == other.seed),
            ("--measure", self.measures == other.measures),
            ("--log", (&self.logs, self.wide) == (&other.logs, other.wide)),
            ("--steps or --until", (self.steps, self.until) == (other.steps, other.until)),
        ];
        let files =
            self.inputs.iter().map(|(file, hash)| (&**file, other.inputs.get(file) == Some(hash)));
        folder::check_same("sweep", path, iter::chain(options, files))
    }
}

pub fn hash_of(path: &Path) -> io::Result<String> {
    let mut hash = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hash)?;
    Ok(format!("{:032x}", hash.digest128()))
}
