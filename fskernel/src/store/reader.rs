//! Entries out of a file, as far as it is whole.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::os::unix::fs::FileExt;
use std::{fmt, io};

use fuss_proto::recording::{Entry, entry};
use mcap::records::{Record, op};
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};
use mcap::{MAGIC, McapError};
use prost::Message;

use super::format::FORMAT;
use super::writer::cause;
use super::{FORMAT_KEY, MAX_ENTRY_BYTES, METADATA};

/// A damaged length must not make us set aside that much at once.
const MOST_READ_AT_ONCE: usize = 1 << 20;
/// Room for the rest of an entry's chunk.
const MAX_RECORD_BYTES: usize = MAX_ENTRY_BYTES + (16 << 20);

/// Why a file cannot be read to its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    CutShort,
    Damaged(String),
    /// From here on it has this format, which a later release has written.
    TooNew(u32),
}

pub struct Reader {
    pub metadata: BTreeMap<String, String>,
    file: BufReader<File>,
    mcap: LinearReader,
    /// The number of the last entry. Damage can make a whole chunk look like a record to skip.
    sequence: u32,
    was_closed: bool,
}

impl Reader {
    pub fn new(file: File) -> io::Result<Self> {
        let options = LinearReaderOptions::default()
            .with_prevalidate_chunk_crcs(true)
            .with_validate_data_section_crc(true)
            .with_validate_summary_section_crc(true)
            .with_record_length_limit(MAX_RECORD_BYTES);
        Ok(Self {
            metadata: BTreeMap::new(),
            was_closed: was_closed(&file)?,
            file: BufReader::new(file),
            mcap: LinearReader::new_with_options(options),
            sequence: 0,
        })
    }

    /// As far as it has been read.
    pub fn format(&self) -> Option<u32> {
        self.metadata.get(FORMAT_KEY)?.parse().ok()
    }

    pub fn next_entry(&mut self) -> Result<Option<entry::Kind>, Flaw> {
        self.read_entry().map_err(|flaw| match flaw {
            Flaw::CutShort if self.was_closed => Flaw::Damaged("a length is wrong".into()),
            flaw => flaw,
        })
    }

    fn read_entry(&mut self) -> Result<Option<entry::Kind>, Flaw> {
        while let Some(event) = self.mcap.next_event() {
            let record = match event? {
                LinearReadEvent::ReadRequest(wanted) => {
                    let read = self.file.read(self.mcap.insert(wanted.min(MOST_READ_AT_ONCE)));
                    self.mcap.notify_read(read.map_err(McapError::Io)?);
                    continue;
                }
                LinearReadEvent::Record { opcode: opcode @ (op::METADATA | op::MESSAGE), data } => {
                    mcap::parse_record(opcode, data)?
                }
                LinearReadEvent::Record { .. } => continue,
            };
            match record {
                Record::Metadata(found) if found.name == METADATA => {
                    self.metadata = found.metadata;
                    if let Some(format) = self.format().filter(|&format| format > FORMAT) {
                        return Err(Flaw::TooNew(format));
                    }
                }
                Record::Message { header, data } => {
                    self.sequence = self.sequence.wrapping_add(1);
                    if header.sequence != self.sequence {
                        return Err(Flaw::Damaged("entries are missing".into()));
                    }
                    let entry = Entry::decode(&*data).ok().and_then(|entry| entry.kind);
                    return entry.map(Some).ok_or(Flaw::Damaged("an entry is unreadable".into()));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

/// A whole file ends with the same magic as it starts with.
fn was_closed(file: &File) -> io::Result<bool> {
    let mut end = [0; MAGIC.len()];
    let last = file.metadata()?.len().saturating_sub(MAGIC.len() as u64);
    file.read_at(&mut end, last)?;
    Ok(last > 0 && end == MAGIC)
}

impl From<McapError> for Flaw {
    fn from(error: McapError) -> Self {
        match error {
            McapError::UnexpectedEof => Self::CutShort,
            // The library's words for this run over many lines.
            McapError::Parse(_) => Self::Damaged("a record is unreadable".into()),
            other => Self::Damaged(cause(other).to_string()),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort => f.write_str("truncated"),
            Self::Damaged(cause) => write!(f, "corrupt ({cause})"),
            Self::TooNew(format) => {
                write!(f, "partly of format {format}, which only a later release reads")
            }
        }
    }
}
