//! A batch on disk: its plan, and a folder for each match with its logs and its outcome.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use libfuss::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::plan::{FORMAT, Fixture, Outcome, Plan, Shard};

const PLAN: &str = "batch.json";
const OUTCOME: &str = "outcome.json";

pub struct Folder {
    pub path: PathBuf,
    pub plan: Plan,
}

impl Folder {
    pub fn plan_in(path: &Path) -> Result<Option<Plan>> {
        let plan: Option<Plan> = load(&path.join(PLAN))?;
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
        let fresh = || {
            let names = (1..).map(|number| PathBuf::from(format!("batch-{number}")));
            let mut made = names.map(|name| fs::create_dir(&name).map(|()| name));
            made.find(|it| {
                !it.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists)
            })
        };
        let made = path.map(|path| fs::create_dir_all(path).map(|()| path.into())).or_else(fresh);
        let path = made.transpose().map_err(|error| {
            format!("cannot make the batch's folder: {error}. Give another --run-dir.")
        })?;
        let folder = Self { path: path.unwrap_or_default(), plan };
        Self::plan_in(&folder.path)?
            .iter()
            .try_for_each(|saved| folder.plan.check_same(saved, &folder.path))?;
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
        let own = self.plan.fixtures().filter(|&fixture| shard.has(fixture));
        own.filter_map(|fixture| {
            self.is_played(fixture).map(|it| (!it).then_some(fixture)).transpose()
        })
        .collect()
    }

    pub fn is_played(&self, fixture: Fixture) -> Result<bool> {
        Ok(self.outcome(fixture)?.is_some_and(|outcome| outcome.goals.is_some()))
    }

    pub fn results(&self) -> Result<BTreeMap<Fixture, Outcome>> {
        let found = |fixture| Ok(self.outcome(fixture)?.map(|outcome| (fixture, outcome)));
        self.plan.fixtures().filter_map(|fixture| found(fixture).transpose()).collect()
    }

    fn outcome(&self, fixture: Fixture) -> Result<Option<Outcome>> {
        load(&self.of_match(fixture).join(OUTCOME))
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

    pub fn record(&self, fixture: Fixture, outcome: &impl Serialize) -> Result {
        self.write(
            Path::new(&self.plan.name_of(fixture)).join(OUTCOME),
            &serde_json::to_vec_pretty(outcome)?,
        )
    }

    /// Whole or not at all, whenever the batch is killed.
    pub fn write(&self, name: impl AsRef<Path>, content: &[u8]) -> Result {
        let path = self.path.join(name);
        let draft = path.with_extension(format!("{}.part", std::process::id()));
        let written = File::create(&draft)
            .and_then(|mut file| file.write_all(content).and_then(|()| file.sync_all()));
        Ok(written
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?)
    }
}

fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let unreadable =
        |error: &dyn std::fmt::Display| format!("cannot read {}: {error}", path.display());
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| unreadable(&error))?,
    };
    let json: Value = serde_json::from_slice(&bytes).map_err(|error| unreadable(&error))?;
    if json["format"].as_u64() > Some(FORMAT.into()) {
        return Err(unreadable(&"it is from a later release of FUSS. Use that.").into());
    }
    Ok(T::deserialize(json).map(Some).map_err(|error| unreadable(&error))?)
}
