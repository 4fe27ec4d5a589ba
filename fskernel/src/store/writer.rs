//! Entries into MCAP, and bytes into a file that is either whole or not there.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use fuss_proto::recording::{DESCRIPTORS, Entry, entry};
use mcap::records::{MessageHeader, Metadata};
use mcap::write::NoSeek;
use mcap::{Compression, McapError, WriteOptions};
use prost::Message;
use tokio::signal::unix::{SignalKind, signal};

use super::{CHECKPOINT, FORMAT, FORMAT_KEY, KIND_KEY, MAX_ENTRY_BYTES, METADATA};
use crate::kernel::Checkpoint;

const SCHEMA: &str = "fuss.recording.v1.Entry";
const CLAIMED: &str = "a run is recording into it";
const TOPIC: &str = "fuss/entries";

pub struct Writer<W: Write> {
    mcap: mcap::Writer<NoSeek<W>>,
    channel_id: u16,
    sequence: u32,
}

impl<W: Write> Writer<W> {
    pub fn new(sink: W, kind: &str) -> io::Result<Self> {
        // With no seeking a file only grows, so that whatever a crash leaves is a prefix of it.
        let options = WriteOptions::new().disable_seeking(true).compression(Some(Compression::Lz4));
        let options = options.library(concat!("fuss ", env!("CARGO_PKG_VERSION")));
        let mut mcap = options.create(NoSeek::new(sink)).map_err(cause)?;
        let metadata = [(FORMAT_KEY.into(), FORMAT.to_string()), (KIND_KEY.into(), kind.into())];
        let metadata = Metadata { name: METADATA.into(), metadata: metadata.into() };
        mcap.write_metadata(&metadata).map_err(cause)?;
        let schema = mcap.add_schema(SCHEMA, "protobuf", DESCRIPTORS).map_err(cause)?;
        let channel_id =
            mcap.add_channel(schema, TOPIC, "protobuf", &BTreeMap::new()).map_err(cause)?;
        Ok(Self { mcap, channel_id, sequence: 0 })
    }

    pub fn write(&mut self, time_ns: u64, entry: entry::Kind) -> io::Result<()> {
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

/// The library's own words for an I/O error leave out what it was.
pub fn cause(error: McapError) -> io::Error {
    match error {
        McapError::Io(error) => error,
        other => io::Error::other(other),
    }
}

pub fn write_checkpoint<W: Write>(checkpoint: &Checkpoint, sink: W) -> io::Result<W> {
    let mut writer = Writer::new(sink, CHECKPOINT)?;
    checkpoint
        .entries
        .iter()
        .try_for_each(|entry| writer.write(checkpoint.time_ns, entry.clone()))?;
    writer.finish()
}

pub fn checkpoint_bytes(checkpoint: &Checkpoint) -> io::Result<Vec<u8>> {
    write_checkpoint(checkpoint, Vec::new())
}

/// Makes a file at its size limit an error, as on a full disk, and not the end of the process.
/// Call this within a runtime.
pub fn survive_the_file_size_limit() -> io::Result<()> {
    signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw())).map(drop)
}

/// The file at `path` stays as it was unless all goes well.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&File) -> io::Result<()>,
) -> Result<(), String> {
    let replaced = stage(path).and_then(|(staged, target)| {
        write(staged.as_file())?;
        staged.as_file().sync_all()?;
        staged.persist(&target)?;
        File::open(target.parent().unwrap_or(&target))?.sync_all()
    });
    replaced.map_err(|error| {
        let solace = if path.is_file() { " The one that was there is unchanged." } else { "" };
        format!("cannot write the checkpoint {}: {error}.{solace}", path.display())
    })
}

/// An empty file for a recording or a log, which no other run or checkpoint replaces while it is open.
pub fn claim(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    if file.metadata()?.is_file() {
        if is_claimed(&file) {
            return Err(io::Error::other(CLAIMED));
        }
        file.set_len(0)?;
    }
    Ok(file)
}

/// If not, it is from now until it is closed.
fn is_claimed(file: &File) -> bool {
    matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
}

/// Where a path leads, whether or not a file is there yet.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

/// A new file beside the one that `path` leads to, and that one's path.
pub fn stage(path: &Path) -> io::Result<(tempfile::NamedTempFile, PathBuf)> {
    let target = target_of(path)?;
    if target.exists() && !target.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if File::open(&target).is_ok_and(|file| is_claimed(&file)) {
        return Err(io::Error::other(CLAIMED));
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(".checkpoint-").permissions(Permissions::from_mode(0o666));
    let staged = builder.tempfile_in(target.parent().unwrap_or(&target));
    // Its own error would name the new file, which means nothing to the user.
    let staged = staged.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
        kind => kind.into(),
    });
    Ok((staged?, target))
}
