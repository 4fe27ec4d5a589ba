//! A recording or a checkpoint, opened to be replayed or restored.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use fuss_proto::recording::{Start, entry};

use super::reader::{Flaw, Reader};
use super::{CHECKPOINT, FORMAT, FORMAT_KEY, KIND_KEY, RECORDING};
use crate::kernel::{Limits, Script};
use crate::scenario::Scenario;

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
        let mut reader = File::open(path).and_then(Reader::new).map_err(cannot_read)?;
        let first = reader.next_entry();
        let format = reader.metadata.get(FORMAT_KEY).and_then(|text| text.parse::<u32>().ok());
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

    pub fn scenario(&self) -> Result<Scenario, String> {
        Scenario::parse(Path::new(&self.start.scenario_path), &self.start.scenario)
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
    pub fn into_replay(self) -> Result<Script, String> {
        let (path, flaw) = (self.path.clone(), Arc::clone(&self.flaw));
        let mut entries = self.into_entries().peekable();
        match entries.peek() {
            Some(entry::Kind::Membership(_)) => Ok(Box::new(entries)),
            _ => Err(never_began(&path, flaw.get())),
        }
    }

    /// A checkpoint, which must be whole, or a recording up to its last mark.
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
        let mut marked =
            up_to_next_mark(&mut entries).ok_or_else(|| never_began(&path, flaw.get()))?;
        let next = move || {
            if marked.is_empty() {
                marked = up_to_next_mark(&mut entries).unwrap_or_default();
            }
            if let Some(flaw) = flaw.get().filter(|_| marked.is_empty()) {
                let path = path.display();
                tracing::warn!("{path} is {flaw}. The run goes on from its last whole part.");
            }
            marked.pop_front()
        };
        Ok(Box::new(iter::from_fn(next).fuse()))
    }
}

fn up_to_next_mark(entries: &mut Script) -> Option<VecDeque<entry::Kind>> {
    let mut marked = VecDeque::new();
    while !matches!(marked.back(), Some(entry::Kind::Mark(_))) {
        marked.push_back(entries.next()?);
    }
    Some(marked)
}

fn bad_checkpoint(path: &Path, flaw: &Flaw) -> String {
    format!("the checkpoint {} is {flaw}. Use another copy, or an earlier one.", path.display())
}

fn never_began(path: &Path, flaw: Option<&Flaw>) -> String {
    let (path, fault) = (path.display(), flaw.map_or("ends".into(), |flaw| format!("is {flaw}")));
    format!("the recording {path} {fault} before its run was set up. Start that run anew.")
}
