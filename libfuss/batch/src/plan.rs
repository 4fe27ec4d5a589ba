//! What a batch is to play, as its `batch.json` has it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fuss_sdk::Result;
use serde::{Deserialize, Serialize};

/// They are named from A to W, since X is the opponent.
const MOST_VERSIONS: usize = 23;
const MOST_TEAMS: usize = 200;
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
    /// Of a league's teams, which are all both in `left` and in `right`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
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

    pub fn is_league(&self) -> bool {
        !self.names.is_empty()
    }

    /// Its command.
    pub fn kind(&self) -> &'static str {
        if self.is_league() { "league" } else { "batch" }
    }

    pub fn check(&self) -> Result {
        let pairings = self.left.len() * self.right.len();
        if self.is_league() {
            return self.check_league();
        } else if self.left.len() > MOST_VERSIONS
            || pairings.saturating_mul(self.matches as usize) > MOST_FIXTURES
        {
            return Err(format!(
                "a batch may have {MOST_VERSIONS} versions and {MOST_FIXTURES} matches"
            )
            .into());
        }
        Ok(())
    }

    fn check_league(&self) -> Result {
        let teams = self.names.len();
        if teams > MOST_TEAMS
            || self.pairings().count().saturating_mul(self.matches as usize) > MOST_FIXTURES
        {
            return Err(format!(
                "a league may have {MOST_TEAMS} teams and {MOST_FIXTURES} matches"
            )
            .into());
        }
        // They become the names of folders.
        let is_plain =
            |name: &String| name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        if self.left != self.right || self.left.len() != teams || !self.names.iter().all(is_plain) {
            return Err("the league's teams do not fit their names. Give each --team again.".into());
        }
        let distinct = |names: Vec<String>| {
            BTreeSet::from_iter(names.iter().map(|it| it.to_lowercase())).len() == names.len()
        };
        let folders = self
            .pairings()
            .map(|(opponent, version)| self.name_of(Fixture { round: 1, opponent, version }));
        if !distinct(self.names.clone()) || !distinct(folders.collect()) {
            return Err(
                "two teams or two pairings would have the same name. Give another in --team."
                    .into(),
            );
        }
        Ok(())
    }

    /// Each opponent with a version. In a league, the version is the one that was given first.
    pub fn pairings(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let versions = |opponent| if self.is_league() { opponent } else { self.left.len() };
        (0..self.right.len())
            .flat_map(move |it| (0..versions(it)).map(move |version| (it, version)))
    }

    /// Round by round, so that a batch that is cut short is still fair.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        (1..=self.matches).flat_map(move |round| {
            self.pairings().map(move |(opponent, version)| Fixture { round, opponent, version })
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
        self.names.get(version).cloned().unwrap_or_else(|| char::from(b'A' + version as u8).into())
    }

    pub fn opponent_name(&self, opponent: usize) -> String {
        match self.names.get(opponent) {
            Some(name) => name.clone(),
            None if self.right.len() == 1 => "X".into(),
            None => format!("X{}", opponent + 1),
        }
    }

    pub fn name_of(&self, Fixture { round, opponent, version }: Fixture) -> String {
        format!("{}-{}-{round}", self.version_name(version), self.opponent_name(opponent))
    }

    /// No two opponents share one, nor two pairings of a league, so that their results are
    /// independent.
    pub fn seed_of(&self, Fixture { round, opponent, version }: Fixture) -> u64 {
        let among = |teams: usize| teams * teams.saturating_sub(1) / 2;
        let (place, in_a_round) = match self.is_league() {
            true => (among(opponent) + version, among(self.names.len())),
            false => (opponent, self.right.len()),
        };
        self.seed.wrapping_add(u64::from(round - 1) * in_a_round as u64 + place as u64)
    }

    /// Whether the version plays on the right.
    pub fn is_swapped(&self, fixture: Fixture) -> bool {
        self.swap && fixture.round.is_multiple_of(2)
    }

    /// But for the number of matches. `other` is that of the batch at `path`.
    pub fn check_same(&self, other: &Self, path: &Path) -> Result {
        let options = [
            ("its game", self.game == other.game),
            ("--team", self.names == other.names && (!self.is_league() || self.left == other.left)),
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
        fuss_study::folder::check_same(self.kind(), path, options.into_iter().chain(own))
    }
}
