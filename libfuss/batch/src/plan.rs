//! What a batch is to play, as its `batch.json` has it.

use std::collections::BTreeMap;
use std::path::Path;

use fuss_sdk::Result;
use serde::{Deserialize, Serialize};

/// They are named from A to W, since X is the opponent.
const MOST_VERSIONS: usize = 23;
const MOST_FIXTURES: usize = 2_000_000;

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Plan {
    pub format: u32,
    pub game: String,
    /// Of each pairing.
    pub matches: u32,
    pub seed: u64,
    pub left: Vec<String>,
    pub right: Vec<String>,
    pub swap: bool,
    /// The game's own, by their flags.
    pub options: BTreeMap<String, String>,
    pub parameters: Vec<String>,
    /// Their text, by the names that were given, so that an edit does not change a batch midway.
    pub team_files: BTreeMap<String, String>,
}

/// One match. Those of one opponent and round have the same seed and sides for every version.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Fixture {
    /// From 1.
    pub round: u32,
    pub opponent: usize,
    pub version: usize,
}

impl Plan {
    /// An option that is not given stays as it was.
    pub fn set(&mut self, flag: &str, given: Option<impl ToString>, default: &str) {
        let value = self.options.entry(flag.into()).or_insert(default.into());
        if let Some(given) = given {
            *value = given.to_string();
        }
    }

    pub fn check(&self) -> Result {
        let pairings = self.left.len() * self.right.len();
        if self.left.len() > MOST_VERSIONS
            || pairings.saturating_mul(self.matches as usize) > MOST_FIXTURES
        {
            return Err(format!(
                "a batch may have {MOST_VERSIONS} versions and {MOST_FIXTURES} matches"
            )
            .into());
        }
        Ok(())
    }

    /// Round by round, so that a batch that is cut short is still fair.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let pairings = (0..self.right.len())
            .flat_map(|it| (0..self.left.len()).map(move |version| (it, version)));
        (1..=self.matches).flat_map(move |round| {
            pairings.clone().map(move |(opponent, version)| Fixture { round, opponent, version })
        })
    }

    pub fn fixture(&self, name: &str) -> Result<Fixture> {
        let found =
            self.fixtures().find(|&fixture| self.name_of(fixture).eq_ignore_ascii_case(name));
        Ok(found.ok_or_else(|| {
            format!("the batch has no match {name:?}. Give one from its matches.csv.")
        })?)
    }

    /// On the pitch and in the tables.
    pub fn version_name(&self, version: usize) -> String {
        char::from(b'A' + version as u8).into()
    }

    pub fn opponent_name(&self, opponent: usize) -> String {
        if self.right.len() == 1 { "X".into() } else { format!("X{}", opponent + 1) }
    }

    pub fn name_of(&self, Fixture { round, opponent, version }: Fixture) -> String {
        format!("{}-{}-{round}", self.version_name(version), self.opponent_name(opponent))
    }

    /// No two opponents share one, so that their results are independent.
    pub fn seed_of(&self, Fixture { round, opponent, .. }: Fixture) -> u64 {
        self.seed.wrapping_add(u64::from(round - 1) * self.right.len() as u64 + opponent as u64)
    }

    /// Whether the version plays on the right.
    pub fn is_swapped(&self, fixture: Fixture) -> bool {
        self.swap && fixture.round.is_multiple_of(2)
    }

    /// But for the number of matches. `other` is that of the batch at `path`.
    pub fn check_same(&self, other: &Self, path: &Path) -> Result {
        let options = [
            ("its game", self.game == other.game),
            ("--left", self.left == other.left),
            ("--right", self.right == other.right),
            ("--seed", self.seed == other.seed),
            ("--no-swap", self.swap == other.swap),
            ("a team file's content", self.team_files == other.team_files),
            ("its parameters", self.parameters == other.parameters),
        ];
        let own = self
            .options
            .iter()
            .map(|(flag, it)| (flag.as_str(), other.options.get(flag) == Some(it)));
        fuss_study::folder::check_same("batch", path, options.into_iter().chain(own))
    }
}
