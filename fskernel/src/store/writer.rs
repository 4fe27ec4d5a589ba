//! Entries into MCAP.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use fskernel_core::Checkpoint;
use fuss_proto::recording::{DESCRIPTORS, Entry, entry};
use mcap::records::{MessageHeader, Metadata};
use mcap::write::NoSeek;
use mcap::{Compression, McapError, WriteOptions};
use prost::Message;

use super::format::{FIRST, format_of};
use super::{CHECKPOINT, FORMAT_KEY, KIND_KEY, MAX_ENTRY_BYTES, METADATA};

const SCHEMA: &str = "fuss.recording.v1.Entry";
const TOPIC: &str = "fuss/entries";

pub struct Writer<W: Write> {
    mcap: mcap::Writer<NoSeek<W>>,
    channel_id: u16,
    sequence: u32,
    folder: String,
    kind: &'static str,
    format: u32,
}

impl<W: Write> Writer<W> {
    /// `target` is the absolute path of the file, if it has one.
    pub fn new(
        sink: W,
        kind: &'static str,
        format: u32,
        target: Option<&Path>,
    ) -> io::Result<Self> {
        // With no seeking a file only grows, so that whatever a crash leaves is a prefix of it.
        let options = WriteOptions::new().disable_seeking(true).compression(Some(Compression::Lz4));
        let options = options.library(concat!("fuss ", env!("CARGO_PKG_VERSION")));
        let mut mcap = options.create(NoSeek::new(sink)).map_err(cause)?;
        mcap.write_metadata(&metadata(kind, format)).map_err(cause)?;
        let schema = mcap.add_schema(SCHEMA, "protobuf", DESCRIPTORS).map_err(cause)?;
        let channel_id =
            mcap.add_channel(schema, TOPIC, "protobuf", &BTreeMap::new()).map_err(cause)?;
        let folder =
            target.and_then(Path::parent).and_then(Path::to_str).unwrap_or_default().into();
        Ok(Self { mcap, channel_id, sequence: 0, folder, kind, format })
    }

    pub fn write(&mut self, time_ns: u64, mut entry: entry::Kind) -> io::Result<()> {
        if let entry::Kind::Start(start) = &mut entry {
            start.folder.clone_from(&self.folder);
        }
        // What a run will use is not known when its recording begins.
        if format_of(&entry) > self.format {
            self.format = format_of(&entry);
            self.mcap.write_metadata(&metadata(self.kind, self.format)).map_err(cause)?;
        }
        let bytes = Entry { kind: Some(entry) }.encode_to_vec();
        if bytes.len() > MAX_ENTRY_BYTES {
            return Err(io::Error::other("one block, or one step's inputs, hold more than 2 GiB"));
        }
        self.sequence = self.sequence.wrapping_add(1);
        let Self { channel_id, sequence, .. } = *self;
        let header =
            MessageHeader { channel_id, sequence, log_time: time_ns, publish_time: time_ns };
        self.mcap.write_to_known_channel(&header, &bytes).map_err(cause)
    }

    /// Makes all that has been written readable.
    pub fn flush(&mut self) -> io::Result<()> {
        self.mcap.flush().map_err(cause)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.mcap.finish().map_err(cause)?;
        let mut sink = self.mcap.into_inner().into_inner();
        sink.flush().map(|()| sink)
    }
}

fn metadata(kind: &str, format: u32) -> Metadata {
    let metadata = [(FORMAT_KEY.into(), format.to_string()), (KIND_KEY.into(), kind.into())];
    Metadata { name: METADATA.into(), metadata: metadata.into() }
}

/// The library's own words for an I/O error leave out what it was.
pub fn cause(error: McapError) -> io::Error {
    match error {
        McapError::Io(error) => error,
        other => io::Error::other(other),
    }
}

pub fn write_checkpoint<W: Write>(
    checkpoint: &Checkpoint,
    target: Option<&Path>,
    sink: W,
) -> io::Result<W> {
    let format = checkpoint.entries.iter().map(format_of).max().unwrap_or(FIRST);
    let mut writer = Writer::new(sink, CHECKPOINT, format, target)?;
    for entry in &checkpoint.entries {
        writer.write(checkpoint.time_ns, entry.clone())?;
    }
    writer.finish()
}
