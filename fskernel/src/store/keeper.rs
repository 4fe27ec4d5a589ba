//! Takes a kernel's journal, checkpoints and samples to their files, and to the tools that asked.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use fuss_proto::recording::entry;
use tokio::sync::oneshot;

use super::RECORDING;
use super::files::{Claim, stage, target_of, write_atomically};
use super::sheet::Sheet;
use super::writer::{Writer, write_checkpoint};
use crate::kernel::{Checkpoint, Kernel, Sample, Turn};
use crate::options::KernelOptions;

/// In a checkpoint's name, stands for the number of its step.
const STEP_BLANK: &str = "{step}";

/// It writes checkpoints, so that no step waits for a disk, and ends with its last error.
type CheckpointThread = (SyncSender<Arc<Checkpoint>>, JoinHandle<Option<String>>);

/// It is called under the kernel's lock.
pub type Watcher = Box<dyn FnMut(Vec<Sample>, Vec<Turn>) + Send>;

#[derive(Default)]
pub struct Keeper {
    pub watcher: Option<Watcher>,
    /// These two wait until the run has begun, so that one that is refused spoils no file.
    recording_to_come: Option<Claim>,
    sheets_to_come: Vec<(String, Claim)>,
    recording: Option<(PathBuf, Writer<BufWriter<File>>)>,
    checkpoints: Option<CheckpointThread>,
    /// Each with the name of its block.
    sheets: Vec<(String, Sheet)>,
    tools: Vec<oneshot::Sender<Arc<Checkpoint>>>,
    error: Option<String>,
}

impl Keeper {
    pub fn open(options: &KernelOptions) -> Result<Self, String> {
        let (recording, checkpoint) = (options.record.as_deref(), options.checkpoint.as_deref());
        let mut keeper = Self::default();
        let place = |path: Option<&Path>| target_of(path?).ok();
        if let Some(both) = place(recording).filter(|path| place(checkpoint).as_ref() == Some(path))
        {
            let both = both.display();
            return Err(format!("--record and --checkpoint both name {both}. Give each its own."));
        }
        if let Some(path) = checkpoint {
            keeper.checkpoints = Some(start_writing_checkpoints(path).map_err(|error| {
                format!("cannot write {}: {error}. Choose another --checkpoint.", path.display())
            })?);
        }
        for log in &options.log {
            let path = log.path(options.run_dir.as_deref());
            let refusal =
                |e| format!("cannot write {}: {e}. Give another file to --log.", path.display());
            let claim = Claim::new(path.clone()).map_err(refusal)?;
            keeper.sheets_to_come.push((log.block.clone(), claim));
        }
        if let Some(path) = recording {
            let refusal =
                |e| format!("cannot write {}: {e}. Choose another --record.", path.display());
            keeper.recording_to_come = Some(Claim::new(path.into()).map_err(refusal)?);
        }
        Ok(keeper)
    }

    /// Gets the next checkpoint, or hangs up when the run ends.
    pub fn next_checkpoint(&mut self) -> oneshot::Receiver<Arc<Checkpoint>> {
        let (sender, receiver) = oneshot::channel();
        self.tools.retain(|tool| !tool.is_closed());
        self.tools.push(sender);
        receiver
    }

    /// A file that cannot be written does not stop the run, whose result may still be had.
    pub fn collect(&mut self, kernel: &mut Kernel) {
        let mut samples = Vec::new();
        if kernel.has_begun() {
            samples = kernel.samples();
            self.log(&samples);
            if let Err(error) = self.record_journal(kernel) {
                tracing::error!("{error} The run goes on unrecorded.");
                (self.recording, self.error) = (None, Some(error));
                kernel.stop_recording();
            }
        }
        if let Some(watcher) = &mut self.watcher {
            watcher(samples, kernel.turns());
        }
        for checkpoint in kernel.checkpoints().map(Arc::new) {
            self.tools.drain(..).for_each(|tool| _ = tool.send(Arc::clone(&checkpoint)));
            if let Some((writer, _)) = self.checkpoints.as_ref().filter(|_| checkpoint.is_periodic)
            {
                writer.send(checkpoint).ok();
            }
        }
        if kernel.ending().is_some() {
            self.tools.clear();
            (self.recording_to_come, self.sheets_to_come) = Default::default();
        }
    }

    fn log(&mut self, samples: &[Sample]) {
        for (block, claim) in self.sheets_to_come.drain(..) {
            let path = claim.path.clone();
            match Sheet::create(claim) {
                Ok(sheet) => self.sheets.push((block, sheet)),
                Err(error) => self.error = Some(sheet_failure(&path, &error)),
            }
        }
        for sample in samples {
            self.sheets.retain_mut(|(block, sheet)| {
                let added = if *block == sample.block { sheet.add(sample) } else { Ok(()) };
                added.map_err(|error| self.error = Some(sheet_failure(&sheet.path, &error))).is_ok()
            });
        }
    }

    fn record_journal(&mut self, kernel: &mut Kernel) -> Result<(), String> {
        if let Some(claim) = self.recording_to_come.take() {
            let (path, file) = (claim.path.clone(), claim.into_empty_file());
            let writer = file.and_then(|file| Writer::new(BufWriter::new(file), RECORDING));
            let writer = writer.map_err(|error| recording_failure(&path, &error))?;
            self.recording = Some((path, writer));
        }
        kernel.journal().try_for_each(|(time_ns, entry)| self.record(time_ns, entry))
    }

    fn record(&mut self, time_ns: u64, entry: entry::Kind) -> Result<(), String> {
        let Some((path, mut writer)) = self.recording.take() else { return Ok(()) };
        let failure = |error| recording_failure(&path, &error);
        let is_end = matches!(entry, entry::Kind::End(_));
        let must_last = matches!(entry, entry::Kind::Start(_) | entry::Kind::Mark(_));
        writer.write(time_ns, entry).map_err(failure)?;
        if is_end {
            return writer.finish().map(drop).map_err(failure);
        } else if must_last {
            writer.flush().map_err(failure)?;
        }
        self.recording = Some((path, writer));
        Ok(())
    }

    /// So that logs can be read while the run goes on. An error shows again when they are closed.
    pub fn flush_logs(&mut self) {
        self.sheets.iter_mut().for_each(|(_, sheet)| _ = sheet.flush());
    }

    /// Finishes the logs and the last checkpoint, and says what went wrong, if anything did.
    pub fn close(&mut self) -> Option<String> {
        for (_, sheet) in self.sheets.drain(..) {
            let path = sheet.path.clone();
            if let Err(error) = sheet.finish() {
                self.error = Some(sheet_failure(&path, &error));
            }
        }
        if let Some((writer, thread)) = self.checkpoints.take() {
            drop(writer);
            self.error = self.error.take().or(thread.join().ok().flatten());
        }
        self.error.clone()
    }
}

fn recording_failure(path: &Path, error: &io::Error) -> String {
    format!("the recording {} could not be written to its end: {error}.", path.display())
}

fn sheet_failure(path: &Path, error: &io::Error) -> String {
    let failure = format!("the log {} could not be written to its end: {error}.", path.display());
    tracing::error!("{failure}");
    failure
}

fn start_writing_checkpoints(pattern: &Path) -> io::Result<CheckpointThread> {
    stage(pattern)?;
    let pattern = pattern.to_str().ok_or(io::Error::other("its name is not UTF-8"))?.to_owned();
    let write = move |checkpoint: Arc<Checkpoint>| {
        let path = pattern.replace(STEP_BLANK, &checkpoint.step.to_string());
        let written = write_atomically(Path::new(&path), |file| {
            write_checkpoint(&checkpoint, BufWriter::new(file)).map(drop)
        });
        written.inspect_err(|error| tracing::error!("{error}")).err()
    };
    let (sender, checkpoints) = mpsc::sync_channel(1);
    let work = move || checkpoints.into_iter().fold(None, |_, checkpoint| write(checkpoint));
    Ok((sender, thread::Builder::new().name("checkpoints".into()).spawn(work)?))
}
