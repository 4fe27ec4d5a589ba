//! A recording in its file, which is a beginning of the whole recording whenever it is cut off.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use fuss_proto::recording::entry;

use super::RECORDING;
use super::disk::Disk;
use super::draft::sync_folder_of;
use super::files::Destination;
use super::format::FIRST;
use super::writer::Writer;

const SYNC_EVERY: Duration = Duration::from_secs(1);

pub struct Recorder {
    /// As the user gave it.
    pub path: PathBuf,
    /// `None` after the end.
    writer: Option<Writer<BufWriter<Box<dyn Write + Send>>>>,
    /// Where it is, unless it goes into a pipe.
    file: Option<(PathBuf, File)>,
    last_sync: Option<Instant>,
}

impl Recorder {
    pub fn new(path: PathBuf, destination: Destination) -> io::Result<Self> {
        let (sink, file): (Box<dyn Write + Send>, _) = match destination {
            Destination::Pipe(pipe) => (Box::new(pipe), None),
            Destination::File(claim) => {
                let (target, file) = (claim.target.clone(), claim.into_file()?);
                file.set_len(0)?;
                (Box::new(file.try_clone()?), Some((target, file)))
            }
        };
        let target = file.as_ref().map(|(target, _)| &**target);
        let writer = Some(Writer::new(BufWriter::new(sink), RECORDING, FIRST, target)?);
        Ok(Self { path, writer, file, last_sync: None })
    }

    pub fn write(&mut self, time_ns: u64, entry: entry::Kind, disk: &Disk) -> io::Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        let is_end = matches!(entry, entry::Kind::End(_));
        let is_mark = matches!(entry, entry::Kind::Mark(_));
        let must_be_readable = is_mark || matches!(entry, entry::Kind::Start(_));
        writer.write(time_ns, entry)?;
        if must_be_readable {
            writer.flush()?;
        }
        self.writer.take_if(|_| is_end).map(Writer::finish).transpose()?;
        let Some((target, file)) = &self.file else { return Ok(()) };
        if is_end {
            file.sync_data()?;
            sync_folder_of(target);
        } else if is_mark && self.last_sync.is_none_or(|last| last.elapsed() >= SYNC_EVERY) {
            disk.sync_soon(self.path.clone(), file.try_clone()?);
            self.last_sync = Some(Instant::now());
        }
        Ok(())
    }
}
