//! A recording or a checkpoint, opened to be replayed or restored.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{iter, mem};

use fskernel_core::{Limits, Scenario, Script, Settings};
use fuss_proto::SAVE;
use fuss_proto::recording::{Start, entry};

use super::claim::open_shared;
use super::format::FORMAT;
use super::read_ahead::read_ahead;
use super::reader::{Flaw, Reader};
use super::{CHECKPOINT, KIND_KEY, RECORDING, moved};

/// A recording or a checkpoint whose start has been read.
pub struct Archive {
    pub path: PathBuf,
    pub is_checkpoint: bool,
    /// Set once its entries have come to one.
    pub flaw: Arc<OnceLock<Flaw>>,
    start: Start,
    reader: Reader,
}

impl Archive {
    /// Whether the file starts as one does.
    pub fn is_one(path: &Path) -> bool {
        let mut start = [0; mcap::MAGIC.len()];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == mcap::MAGIC
    }

    pub fn open(path: &Path) -> Result<Self, String> {
        let name = path.display();
        let cannot_read = |error| format!("cannot read {name}: {error}");
        let mut reader = open_shared(path).and_then(Reader::new).map_err(cannot_read)?;
        let first = reader.next_entry();
        let format = reader.format();
        let kind = reader.metadata.get(KIND_KEY).map(String::as_str);
        let is_checkpoint = kind == Some(CHECKPOINT);
        match (format, kind, first) {
            (Some(format), ..) if format > FORMAT => Err(format!(
                "{name} has format {format}, and this release reads up to {FORMAT}. Use a later one."
            )),
            (Some(_), Some(CHECKPOINT | RECORDING), Ok(Some(entry::Kind::Start(start)))) => {
                Ok(Self { path: path.into(), is_checkpoint, flaw: Arc::default(), start, reader })
            }
            (_, Some(CHECKPOINT), Err(flaw)) => Err(bad_checkpoint(path, &flaw)),
            (_, Some(RECORDING), Err(flaw)) => Err(never_began(path, Some(&flaw))),
            (.., Err(Flaw::CutShort)) => Err(format!("{name} is truncated, and holds nothing")),
            _ => Err(format!("{name} is no recording or checkpoint, or its start is damaged")),
        }
    }

    /// If the file has been moved or copied with its project, that is where its commands run.
    pub fn scenario(&self) -> crate::Result<Scenario> {
        moved::scenario_of(&self.start, &self.path)
    }

    /// `given`, with what must stay as the saved run had it.
    pub fn settings(&self, given: Settings) -> Settings {
        let Start { seed, first_seed, edition, history, .. } = self.start;
        Settings { seed, first_seed, edition, history: history || given.history, ..given }
    }

    pub fn seed(&self) -> u64 {
        self.start.seed
    }

    pub fn limits(&self) -> Limits {
        Limits { steps: self.start.steps, until: self.start.until_ns.map(Duration::from_nanos) }
    }

    /// All that is whole, after the start.
    pub fn into_entries(self) -> Script {
        let Self { mut reader, flaw, .. } = self;
        let next = move || {
            let entry = reader.next_entry().map_err(|found| flaw.set(found)).ok().flatten();
            // Nobody reads on after this one, and the file's checksums follow it.
            if let Some(entry::Kind::End(_)) = entry {
                reader.next_entry().map_err(|found| flaw.set(found)).ok();
            }
            entry
        };
        Box::new(iter::from_fn(next).fuse())
    }

    /// Without its members a replay would not know which modules are inputs, and would run them.
    pub fn into_replay(mut self) -> Result<Script, String> {
        // A flaw counts only once the replay has come to it.
        let (path, reached) = (self.path.clone(), mem::take(&mut self.flaw));
        let found = Arc::clone(&self.flaw);
        let mut entries = self.into_entries().peekable();
        if !matches!(entries.peek(), Some(entry::Kind::Membership(_))) {
            return Err(never_began(&path, found.get()));
        }
        read_ahead(Box::new(entries), move || _ = found.get().map(|flaw| reached.set(flaw.clone())))
    }

    /// A checkpoint, which must be whole, or a recording as far as a run can go on from it.
    pub fn into_restore(self) -> Result<Script, String> {
        let (path, flaw) = (self.path.clone(), Arc::clone(&self.flaw));
        if self.is_checkpoint {
            let entries: Vec<_> = self.into_entries().collect();
            return match flaw.get() {
                Some(flaw) => Err(bad_checkpoint(&path, flaw)),
                None => Ok(Box::new(entries.into_iter())),
            };
        }
        let mut entries = self.into_entries();
        let mut part = up_to_next_mark(&mut entries);
        if !is_marked(&part) {
            return Err(never_began(&path, flaw.get()));
        }
        let (mut needs_mark, name) = (None, path.display().to_string());
        let next = move || {
            if part.is_empty() {
                part = up_to_next_mark(&mut entries);
                if !is_marked(&part) {
                    trim_tail(&mut part, needs_mark.as_ref(), &name);
                }
            }
            let next = part.pop_front()?;
            needs_mark = needs_mark.take().or_else(|| input_that_needs_a_mark(&next));
            Some(next)
        };
        read_ahead(Box::new(iter::from_fn(next).fuse()), move || {
            if let Some(flaw) = flaw.get() {
                let path = path.display();
                tracing::warn!("{path} is {flaw}. The run goes on from its last whole part.");
            }
        })
    }
}

/// Or to the end, if there is none.
fn up_to_next_mark(entries: &mut Script) -> VecDeque<entry::Kind> {
    let mut part = VecDeque::new();
    while !is_marked(&part)
        && let Some(entry) = entries.next()
    {
        part.push_back(entry);
    }
    part
}

fn is_marked(part: &VecDeque<entry::Kind>) -> bool {
    matches!(part.back(), Some(entry::Kind::Mark(_)))
}

/// One whose saved state is all that its next instance will know.
fn input_that_needs_a_mark(entry: &entry::Kind) -> Option<String> {
    let entry::Kind::Membership(change) = entry else { return None };
    let mut inputs = change.joined.iter().filter(|joined| joined.input);
    let needy = inputs.find(|joined| {
        let declared = joined.declaration.iter().filter(|declared| !declared.catches_up);
        declared.flat_map(|declared| &declared.phases).any(|join| join.phase == SAVE)
    });
    needy.map(|joined| joined.module.clone())
}

/// Leaves as much of what follows the last mark as a run can go on from.
fn trim_tail(tail: &mut VecDeque<entry::Kind>, needs_mark: Option<&String>, file: &str) {
    let is_whole = |entry: &&entry::Kind| match entry {
        entry::Kind::Firing(firing) => firing.unfinished_at.is_none(),
        entry::Kind::End(_) => false,
        other => input_that_needs_a_mark(other).is_none(),
    };
    tail.truncate(tail.iter().take_while(is_whole).count());
    let Some(module) = needs_mark else { return };
    if tail.drain(..).any(|entry| matches!(entry, entry::Kind::Firing(_))) {
        tracing::warn!(
            module,
            "the run goes on from before the end of {file}, where module `{module}` last saved its \
             state"
        );
    }
}

fn bad_checkpoint(path: &Path, flaw: &Flaw) -> String {
    format!("the checkpoint {} is {flaw}. Use another copy, or an earlier one.", path.display())
}

fn never_began(path: &Path, flaw: Option<&Flaw>) -> String {
    let (path, fault) = (path.display(), flaw.map_or("ends".into(), |flaw| format!("is {flaw}")));
    format!("the recording {path} {fault} before its run was set up. Start that run anew.")
}
