//! A batch on disk: its plan, and a folder for each match with its logs and its outcome.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use fuss_sdk::Result;
use fuss_study::{Shard, folder};

use crate::outcome::Outcome;
use crate::plan::{Fixture, Plan};

/// The version of the JSON files that this release writes.
pub const FORMAT: u32 = 1;
/// That of a league's plan and summary, which a release without leagues must refuse.
pub const LEAGUE_FORMAT: u32 = 2;
const PLAN: &str = "batch.json";
const OUTCOME: &str = "outcome.json";

pub struct Folder {
    pub path: PathBuf,
    pub plan: Plan,
}

impl Folder {
    pub fn plan_in(path: &Path) -> Result<Option<Plan>> {
        let plan: Option<Plan> = folder::load(&path.join(PLAN), LEAGUE_FORMAT)?.transpose()?;
        plan.iter().try_for_each(Plan::check)?;
        Ok(plan)
    }

    pub fn existing(path: &Path) -> Result<Self> {
        let plan = Self::plan_in(path)?
            .ok_or_else(|| format!("{} has no {PLAN}, so it is no batch", path.display()))?;
        Ok(Self { path: path.into(), plan })
    }

    /// Or goes on with the batch that is there, if that is the same.
    pub fn create(path: Option<&Path>, plan: Plan) -> Result<Self> {
        let path = folder::make(path, plan.kind())?;
        if let Some(saved) = Self::plan_in(&path)? {
            plan.check_same(&saved, &path)?;
        }
        let folder = Self { path, plan };
        folder.write(PLAN, &serde_json::to_vec_pretty(&folder.plan)?)?;
        Ok(folder)
    }

    /// Copies a shard's outcomes, and leaves its logs where they are. A valid one is never replaced.
    pub fn take_from(&self, shard: &Self) -> Result {
        for (fixture, outcome) in shard.results()? {
            if !self.is_played(fixture)? {
                fs::create_dir_all(self.of_match(fixture))?;
                self.record(fixture, &outcome)?;
            }
        }
        Ok(())
    }

    pub fn of_match(&self, fixture: Fixture) -> PathBuf {
        self.path.join(self.plan.name_of(fixture))
    }

    /// An invalid match is among them, since its team may have been mended.
    pub fn unplayed(&self, shard: Shard) -> Result<Vec<Fixture>> {
        let mut unplayed = Vec::new();
        for fixture in self.plan.fixtures() {
            // Rounds go in twos, so that each shard has both sides.
            if shard.has(u64::from(fixture.round - 1) / 2) && !self.is_played(fixture)? {
                unplayed.push(fixture);
            }
        }
        Ok(unplayed)
    }

    fn is_played(&self, fixture: Fixture) -> Result<bool> {
        Ok(self.outcome(fixture)?.is_some_and(|outcome| outcome.goals.is_some()))
    }

    pub fn results(&self) -> Result<BTreeMap<Fixture, Outcome>> {
        let found = |fixture| Ok(self.outcome(fixture)?.map(|outcome| (fixture, outcome)));
        self.plan.fixtures().filter_map(|fixture| found(fixture).transpose()).collect()
    }

    /// One that is damaged costs only its own match.
    fn outcome(&self, fixture: Fixture) -> Result<Option<Outcome>> {
        let warn = |damage: String| {
            let name = self.plan.name_of(fixture);
            tracing::warn!(
                "{damage}. That match counts as not played, and --rerun {name} plays it alone."
            );
        };
        Ok(folder::load(&self.of_match(fixture).join(OUTCOME), FORMAT)?
            .and_then(|read| read.map_err(warn).ok()))
    }

    /// Gives the match an empty folder, which is ours for as long as the file is open. What an
    /// earlier try has left is moved aside.
    pub fn reserve(&self, fixture: Fixture) -> Result<File> {
        let folder = self.of_match(fixture);
        let cannot = |error| format!("cannot prepare {}: {error}", folder.display());
        let lock = File::create(folder.with_extension("lock")).map_err(cannot)?;
        lock.try_lock().map_err(|_| {
            format!("another batch is playing {}. Give each its own --shard.", folder.display())
        })?;
        if folder.exists() {
            let mut names = (1..).map(|number| folder.with_extension(format!("try{number}")));
            fs::rename(&folder, names.find(|name| !name.exists()).unwrap_or_default())
                .map_err(cannot)?;
        }
        fs::create_dir(&folder).map_err(cannot)?;
        Ok(lock)
    }

    pub fn release(&self, fixture: Fixture, lock: File) {
        fs::remove_file(self.of_match(fixture).with_extension("lock")).ok();
        drop(lock);
    }

    pub fn record(&self, fixture: Fixture, outcome: &Outcome) -> Result {
        self.write(
            Path::new(&self.plan.name_of(fixture)).join(OUTCOME),
            &serde_json::to_vec_pretty(outcome)?,
        )
    }

    pub fn write(&self, name: impl AsRef<Path>, content: &[u8]) -> Result {
        folder::write(&self.path.join(name), |file| Ok(file.write_all(content)?))
    }
}
