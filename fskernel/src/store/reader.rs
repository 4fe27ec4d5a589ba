//! Entries out of a file, as far as it is whole.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fmt, iter};

use fuss_proto::recording::{Entry, Start, entry};
use mcap::McapError;
use mcap::records::Record;
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};
use prost::Message;

use super::writer::cause;
use super::{CHECKPOINT, FORMAT, FORMAT_KEY, KIND_KEY, MAX_ENTRY_BYTES, METADATA};
use crate::kernel::{Limits, Script};
use crate::scenario::Scenario;

/// A damaged length must not make us set aside that much at once.
const MOST_READ_AT_ONCE: usize = 1 << 20;
/// Room for the rest of an entry's chunk.
const MAX_RECORD_BYTES: usize = MAX_ENTRY_BYTES + (16 << 20);

/// Why a file cannot be read to its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    CutShort,
    Damaged(String),
}

/// A recording or a checkpoint whose start has been read.
pub struct Archive {
    pub path: PathBuf,
    pub is_checkpoint: bool,
    /// Set once a recording's script has come to one.
    pub flaw: Arc<OnceLock<Flaw>>,
    start: Start,
    reader: Reader,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, String> {
        let name = path.display();
        let file = File::open(path).map_err(|error| format!("cannot read {name}: {error}"))?;
        let mut reader = Reader::new(file);
        let first = reader.next_entry();
        let format = reader.metadata.get(FORMAT_KEY).and_then(|text| text.parse::<u32>().ok());
        let is_checkpoint = reader.metadata.get(KIND_KEY).is_some_and(|kind| kind == CHECKPOINT);
        match (format, first) {
            (None, _) => {
                Err(format!("{name} is no recording or checkpoint, or its start is damaged"))
            }
            (Some(format), _) if format > FORMAT => Err(format!(
                "{name} has format {format}, and this release reads up to {FORMAT}. Use a later one."
            )),
            (_, Ok(Some(entry::Kind::Start(start)))) => {
                Ok(Self { path: path.into(), is_checkpoint, flaw: Arc::default(), start, reader })
            }
            (_, first) => Err(refusal(path, is_checkpoint, &first.err().unwrap_or(Flaw::CutShort))),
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

    /// All that is whole.
    pub fn into_replay(self) -> Script {
        let Self { mut reader, flaw, .. } = self;
        let next = move || reader.next_entry().map_err(|found| flaw.set(found)).ok().flatten();
        Box::new(iter::from_fn(next).fuse())
    }

    /// A checkpoint, which must be whole, or a recording up to its last mark.
    pub fn into_restore(mut self) -> Result<Script, String> {
        if self.is_checkpoint {
            let entries: Result<Vec<_>, _> =
                iter::from_fn(|| self.reader.next_entry().transpose()).collect();
            return Ok(Box::new(
                entries.map_err(|flaw| refusal(&self.path, true, &flaw))?.into_iter(),
            ));
        }
        let (path, flaw) = (self.path.clone(), Arc::clone(&self.flaw));
        let (mut entries, mut marked) = (self.into_replay(), VecDeque::new());
        let next = move || {
            while !matches!(marked.back(), Some(entry::Kind::Mark(_))) {
                let Some(entry) = entries.next() else {
                    if let Some(flaw) = flaw.get() {
                        tracing::warn!(
                            "{} is {flaw}. The run goes on from its last whole part.",
                            path.display()
                        );
                    }
                    return None;
                };
                marked.push_back(entry);
            }
            marked.pop_front()
        };
        Ok(Box::new(iter::from_fn(next).fuse()))
    }
}

fn refusal(path: &Path, is_checkpoint: bool, flaw: &Flaw) -> String {
    let path = path.display();
    match is_checkpoint {
        true => format!("the checkpoint {path} is {flaw}. Use another copy, or an earlier one."),
        false => format!("the recording {path} is {flaw} before its first entry"),
    }
}

struct Reader {
    file: BufReader<File>,
    mcap: LinearReader,
    metadata: BTreeMap<String, String>,
}

impl Reader {
    fn new(file: File) -> Self {
        let options = LinearReaderOptions::default()
            .with_prevalidate_chunk_crcs(true)
            .with_validate_data_section_crc(true)
            .with_validate_summary_section_crc(true)
            .with_record_length_limit(MAX_RECORD_BYTES);
        let mcap = LinearReader::new_with_options(options);
        Self { file: BufReader::new(file), mcap, metadata: BTreeMap::new() }
    }

    fn next_entry(&mut self) -> Result<Option<entry::Kind>, Flaw> {
        while let Some(event) = self.mcap.next_event() {
            match event? {
                LinearReadEvent::ReadRequest(wanted) => {
                    let read = self.file.read(self.mcap.insert(wanted.min(MOST_READ_AT_ONCE)));
                    self.mcap.notify_read(read.map_err(McapError::Io)?);
                }
                LinearReadEvent::Record { opcode, data } => match mcap::parse_record(opcode, data)?
                {
                    Record::Metadata(found) if found.name == METADATA => {
                        self.metadata = found.metadata
                    }
                    Record::Message { data, .. } => {
                        let entry = Entry::decode(&*data).ok().and_then(|entry| entry.kind);
                        return entry
                            .map(Some)
                            .ok_or(Flaw::Damaged("an entry is unreadable".into()));
                    }
                    _ => {}
                },
            }
        }
        Ok(None)
    }
}

impl From<McapError> for Flaw {
    fn from(error: McapError) -> Self {
        match error {
            McapError::UnexpectedEof => Self::CutShort,
            other => Self::Damaged(cause(other).to_string()),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort => f.write_str("truncated"),
            Self::Damaged(cause) => write!(f, "corrupt ({cause})"),
        }
    }
}
