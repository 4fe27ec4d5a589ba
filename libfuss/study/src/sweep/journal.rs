//! The outcomes of a sweep's runs, a line of JSON each, in the order in which they came. Each shard
//! appends to a file of its own, so a kill costs at most the line that was being written.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use fskernel::Result;
use serde::{Deserialize, Serialize};

use super::plan::{Plan, RunName};
use crate::Shard;

const PREFIX: &str = "outcomes-";
const EXTENSION: &str = ".jsonl";

#[derive(Deserialize, Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub run: RunName,
    /// As text, since JSON has no NaN. One that is empty had nothing to measure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Outcome {
    pub fn failure(run: RunName, error: impl ToString) -> Self {
        Self { run, measures: Vec::new(), digest: None, error: Some(error.to_string()) }
    }
}

/// It is ours for as long as it is open.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    pub fn open(folder: &Path, shard: Shard) -> Result<Self> {
        let path = folder.join(format!("{PREFIX}{shard}{EXTENSION}"));
        let file = File::options().read(true).append(true).create(true).open(&path);
        let journal = Self { file: file.map_err(|error| cannot("write", &path, error))?, path };
        if let Err(TryLockError::WouldBlock) = journal.file.try_lock() {
            return Err(format!(
                "another sweep is running in {}. Give each its own --shard.",
                folder.display()
            )
            .into());
        }
        let (length, mut last) = (journal.file.metadata()?.len(), *b"\n");
        journal.file.read_at(&mut last, length.saturating_sub(1))?;
        if last != *b"\n" {
            journal.append(b"\n")?;
        }
        Ok(journal)
    }

    pub fn record(&self, outcome: &Outcome) -> Result {
        let mut line = serde_json::to_vec(outcome)?;
        line.push(b'\n');
        self.append(&line)
    }

    fn append(&self, bytes: &[u8]) -> Result {
        Ok((&self.file).write_all(bytes).map_err(|error| cannot("write", &self.path, error))?)
    }

    /// Whether no run in the folder has succeeded, and none is under way.
    pub fn is_blank(folder: &Path, plan: &Plan) -> Result<bool> {
        let is_in_use = |path: &PathBuf| {
            File::open(path)
                .is_ok_and(|it| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock)))
        };
        Ok(!files_in(folder)?.iter().any(is_in_use)
            && !Outcomes::read(folder, plan)?.has_a_success())
    }

    pub fn clear(folder: &Path) -> Result {
        Ok(files_in(folder)?.iter().try_for_each(fs::remove_file)?)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.file.sync_all().ok();
    }
}

/// Where each run's outcome is. A later one replaces an earlier, but no failure a success.
pub struct Outcomes<'a> {
    plan: &'a Plan,
    /// Each with where it begins, if they were one.
    files: Vec<(u64, BufReader<File>)>,
    /// By [`Plan::place_of`]: one more than where its line begins, negated for a failure, or zero.
    lines: Vec<i64>,
}

impl<'a> Outcomes<'a> {
    pub fn read(folder: &Path, plan: &'a Plan) -> Result<Self> {
        let (mut all, mut start) =
            (Self { plan, files: Vec::new(), lines: vec![0; plan.runs() as usize] }, 0);
        for path in files_in(folder)? {
            let unreadable = |error| cannot("read", &path, error);
            let (mut file, mut line, first) =
                (BufReader::new(File::open(&path).map_err(unreadable)?), Vec::new(), start);
            while file.read_until(b'\n', &mut line).map_err(unreadable)? > 0 {
                // A line that is damaged costs only its own run, which is done again.
                serde_json::from_slice(&line).iter().for_each(|outcome| all.note(outcome, start));
                start += line.len() as u64;
                line.clear();
            }
            all.files.push((first, file));
        }
        Ok(all)
    }

    fn note(&mut self, outcome: &Outcome, start: u64) {
        let Some(place) = self.plan.place_of(outcome.run) else { return };
        let (line, start) = (&mut self.lines[place as usize], start as i64 + 1);
        match outcome.error {
            None if outcome.measures.len() == self.plan.measures.len() => *line = start,
            Some(_) if *line <= 0 => *line = -start,
            _ => {}
        }
    }

    pub fn has_a_success(&self) -> bool {
        self.lines.iter().any(|&line| line > 0)
    }

    pub fn has_succeeded(&self, run: RunName) -> bool {
        self.line_of(run) > 0
    }

    fn line_of(&self, run: RunName) -> i64 {
        self.plan.place_of(run).map_or(0, |place| self.lines[place as usize])
    }

    pub fn get(&mut self, run: RunName) -> Result<Option<Outcome>> {
        let Some(start) = self.line_of(run).unsigned_abs().checked_sub(1) else { return Ok(None) };
        let Some((first, file)) = self.files.iter_mut().rfind(|(first, _)| *first <= start) else {
            return Ok(None);
        };
        file.seek(SeekFrom::Start(start - *first))?;
        let mut line = Vec::new();
        file.read_until(b'\n', &mut line)?;
        Ok(Some(serde_json::from_slice(&line)?))
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| cannot("read", folder, error))?.flatten();
    let is_journal = |name: &str| name.starts_with(PREFIX) && name.ends_with(EXTENSION);
    let mut paths = Vec::from_iter(
        entries.filter(|it| is_journal(&it.file_name().to_string_lossy())).map(|it| it.path()),
    );
    paths.sort();
    Ok(paths)
}

fn cannot(verb: &str, path: &Path, error: io::Error) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}
