//! A sheet on its way into a file or a pipe. What cannot be written waits, and is tried again.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[cfg(feature = "parquet")]
use fskernel_parquet::convert as into_parquet;
use fuss_proto::recording::mark;
use fuss_text::printable;

use super::claim::target_of;
use super::draft::write_atomically;
use super::files::{Destination, LogFiles};
use super::log_file::LogFile;
use super::pipe::Pipe;
use super::sheet::{Form, Sheet, Tally};

/// Of rows that wait in memory, for room on the disk or for the file to be widened.
const MOST_UNWRITTEN_BYTES: usize = 64 << 20;
const RETRY: Duration = Duration::from_millis(250);
/// Widening copies the whole file, and so waits for this many times as long as it last took.
const REST_PER_REWRITE: u32 = 4;
/// Only between two pages can a kill cut a write short.
const PAGE: usize = 4096;

pub struct Log {
    /// As the user gave it.
    pub path: PathBuf,
    /// What it is to become at the end.
    parquet: Option<PathBuf>,
    pub sheet: Sheet,
    sink: Sink,
    /// How many columns the header names, once it is this sheet's.
    headed: Option<usize>,
    not_before: Instant,
    is_failing: bool,
}

enum Sink {
    File(LogFile),
    Pipe(Pipe),
}

impl Log {
    /// The log of a run that `is_restored` keeps the file's rows until it has made them again.
    pub fn new(files: LogFiles, form: Form, is_restored: bool) -> io::Result<Self> {
        let mut sheet = Sheet::new(files.block, form);
        let sink = match files.destination {
            Destination::Pipe(pipe) => Sink::Pipe(pipe),
            Destination::File(claim) => {
                let file = LogFile::new(claim)?;
                sheet.must_repeat(if is_restored { file.tally()? } else { Tally::default() });
                Sink::File(file)
            }
        };
        Ok(Self {
            path: files.path,
            parquet: files.parquet,
            sheet,
            sink,
            headed: None,
            not_before: Instant::now(),
            is_failing: false,
        })
    }

    /// Goes on from where a checkpoint's run had got, if the rows up to there can be found.
    pub fn resume(&mut self, saved: &[mark::Log]) {
        let Sink::File(file) = &mut self.sink else { return };
        let of_block = saved.iter().filter(|saved| saved.block == self.sheet.block);
        let mut sheets = of_block.cloned().map(|saved| self.sheet.resumed(saved));
        if let Some(mut sheet) = sheets.find(|sheet| file.go_on_from(sheet.written)) {
            sheet.must_repeat(self.sheet.unrepeated.unwrap_or_default());
            (self.sheet, self.headed) = (sheet, None);
        } else if self.sheet.unrepeated.is_some() {
            let path = self.path.display();
            tracing::warn!(
                "{path} is not known to hold the rows that led up to the checkpoint, so the log \
                 begins anew"
            );
        }
    }

    /// Writes what waits, if it is time. An error means that it is no use to try again.
    pub fn keep_up(&mut self, is_live: bool) -> io::Result<()> {
        let is_full = self.sheet.unwritten_bytes > MOST_UNWRITTEN_BYTES;
        let is_slow = self.is_failing || self.headed != Some(self.sheet.width());
        // A pipe's header cannot be taken back, so it waits for a row.
        let is_early = matches!(self.sink, Sink::Pipe(_)) && self.sheet.unwritten_bytes == 0;
        if is_early || is_slow && !is_full && Instant::now() < self.not_before {
            return Ok(());
        }
        match self.write(is_live) {
            Err(error) if is_full || matches!(self.sink, Sink::Pipe(_)) => return Err(error),
            Err(error) => {
                if !std::mem::replace(&mut self.is_failing, true) {
                    let path = self.path.display();
                    tracing::error!(
                        "cannot write the log {path}: {error}. Its rows wait for room."
                    );
                }
                self.not_before = Instant::now() + RETRY;
            }
            Ok(()) => self.is_failing = false,
        }
        Ok(())
    }

    /// Makes the rows that have been written outlast a power cut.
    pub fn sync(&self) -> io::Result<()> {
        match &self.sink {
            Sink::File(file) => file.sync(),
            Sink::Pipe(_) => Ok(()),
        }
    }

    pub fn finish(&mut self) -> io::Result<()> {
        let written = self.write(true).and_then(|()| self.sync());
        if let Sink::File(LogFile { set_aside: Some(part), .. }) = &self.sink {
            let (path, part) = (self.path.display(), part.display());
            tracing::warn!(
                "{path} held rows that this run has not made again. They are in {part}."
            );
        }
        written
    }

    /// Once it is finished. The CSV file stays if a restored run may want to go on with it.
    pub fn convert(&self, may_go_on: bool) -> io::Result<()> {
        let Some(parquet) = &self.parquet else { return Ok(()) };
        let convert = |file: &_| into_parquet(&self.path, file).map_err(io::Error::other);
        write_atomically(&target_of(parquet)?, convert)?;
        if may_go_on { Ok(()) } else { std::fs::remove_file(&self.path) }
    }

    fn write(&mut self, is_live: bool) -> io::Result<()> {
        if self.headed != Some(self.sheet.width()) {
            let began = Instant::now();
            self.write_header(is_live)?;
            self.headed = Some(self.sheet.width());
            self.not_before = Instant::now() + began.elapsed() * REST_PER_REWRITE;
        }
        while self.sheet.unwritten_bytes > 0 {
            let count = self.sink.append(&self.sheet)?;
            self.sheet.note_written(count);
        }
        match &mut self.sink {
            Sink::File(file) if is_live => file.publish(&self.sheet),
            _ => Ok(()),
        }
    }

    fn write_header(&mut self, is_live: bool) -> io::Result<()> {
        let pipe = match &mut self.sink {
            Sink::File(file) => return file.rewrite(&self.sheet, is_live),
            Sink::Pipe(pipe) => pipe,
        };
        if self.sheet.written.rows > 0 {
            let path = self.path.display();
            tracing::warn!(
                "the log {path} has gained a column, so its header comes again. Only an ordinary \
                 file can be given a wider first line."
            );
        }
        send(pipe, self.sheet.header()?)
    }
}

impl Sink {
    /// Writes the next rows, and says how many.
    fn append(&mut self, sheet: &Sheet) -> io::Result<usize> {
        match self {
            Self::Pipe(pipe) => {
                let (text, count) = sheet.next_rows(|_| PAGE)?;
                send(pipe, text).map(|()| count)
            }
            Self::File(file) => {
                let into_page = file.length as usize % PAGE;
                let room = |first: usize| (into_page + first).next_multiple_of(PAGE) - into_page;
                let (text, count) = sheet.next_rows(room)?;
                file.append(&text).map(|()| count)
            }
        }
    }
}

fn send(pipe: &mut Pipe, text: Vec<u8>) -> io::Result<()> {
    match pipe.is_terminal() {
        true => pipe.write_all(printable(&String::from_utf8_lossy(&text)).as_bytes()),
        false => pipe.write_all(&text),
    }
}

/// Such a log is refused before the run.
#[cfg(not(feature = "parquet"))]
fn into_parquet(_: &std::path::Path, _: &std::fs::File) -> crate::Result {
    Err("this program writes no Parquet".into())
}
