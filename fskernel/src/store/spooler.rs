//! The thread that writes a run's files. One that cannot be written does not stop the run, whose
//! result may still be had.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use fskernel_core::{Checkpoint, Output};
use fuss_proto::recording::entry;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::disk::{Disk, recording_failure};
use super::files::{Checkpoints, Files, Inputs, LogFiles};
use super::log::Log;
use super::recorder::Recorder;

/// The run waits while its outputs take more memory than this.
pub const MOST_BACKLOG_BYTES: usize = 2 << 20;
/// How often rows that wait are looked at, when nothing else happens.
const IDLE: Duration = Duration::from_millis(250);

pub type Tool = oneshot::Sender<Arc<Checkpoint>>;

pub enum Job {
    /// The run is under way, and these are its inputs. One that is refused before touches no file.
    Begin(Vec<PathBuf>),
    /// The run is not being restored, or no longer.
    GoLive,
    /// These want the next checkpoint.
    Promise(Vec<Tool>),
    Write(Output),
}

#[derive(Default)]
pub struct Batch {
    pub jobs: Vec<Job>,
    /// About how much memory they take.
    pub bytes: usize,
}

/// What the kernel's side may know without waiting.
#[derive(Default)]
pub struct Progress {
    pub backlog_bytes: AtomicUsize,
    pub has_lost_the_recording: AtomicBool,
    /// Set with `refusal`.
    pub has_refused: AtomicBool,
    /// Why the run must not write its files at all.
    pub refusal: Mutex<Option<String>>,
    /// The one that was last worked on.
    pub file: Mutex<PathBuf>,
    pub unsaved: Mutex<Vec<String>>,
    pub is_finished: AtomicBool,
}

impl Progress {
    fn work_on(&self, path: &Path) {
        let mut file = self.file.lock();
        if file.as_os_str() != path.as_os_str() {
            *file = path.into();
        }
    }

    fn lose(&self, failure: String) {
        tracing::error!("{failure}");
        self.unsaved.lock().push(failure);
    }
}

/// Works until `batches` hangs up. `wake` tells the kernel's side to look at `progress`.
pub fn spool(
    files: Files,
    inputs: Inputs,
    batches: &Receiver<Batch>,
    progress: &Progress,
    wake: impl Fn(),
) {
    let (mut unopened, mut spooler) = (Some((files, inputs)), None::<Spooler>);
    loop {
        let batch = match batches.recv_timeout(IDLE) {
            Err(RecvTimeoutError::Disconnected) => break,
            batch => batch.unwrap_or_default(),
        };
        for job in batch.jobs {
            match (job, &mut spooler) {
                (job, Some(spooler)) => spooler.work(job),
                (Job::Begin(more), None) => {
                    let Some((files, inputs)) = unopened.take() else { continue };
                    match Spooler::open(files, inputs.with(more), progress) {
                        Ok(open) => spooler = Some(open),
                        Err(refusal) => {
                            *progress.refusal.lock() = Some(refusal);
                            progress.has_refused.store(true, Ordering::Release);
                            wake();
                        }
                    }
                }
                (_, None) => {}
            }
        }
        spooler.iter_mut().for_each(Spooler::keep_up);
        if progress.backlog_bytes.fetch_sub(batch.bytes, Ordering::AcqRel) > MOST_BACKLOG_BYTES {
            wake();
        }
    }
    spooler.into_iter().for_each(Spooler::finish);
}

struct Spooler<'a> {
    recorder: Option<Recorder>,
    logs: Vec<Log>,
    checkpoints: Option<Checkpoints>,
    last_checkpoint: Option<PathBuf>,
    tools: Vec<Tool>,
    is_live: bool,
    /// There is a checkpoint, from which a restored run may go on with the logs.
    may_go_on: bool,
    disk: Disk,
    progress: &'a Progress,
}

impl<'a> Spooler<'a> {
    fn open(files: Files, inputs: Inputs, progress: &'a Progress) -> Result<Self, String> {
        files.check(&inputs)?;
        let disk =
            Disk::start(inputs).map_err(|error| format!("cannot start a thread: {error}"))?;
        let Files { recording, logs, form, checkpoints, is_restored, .. } = files;
        let open_log = |files: LogFiles| {
            let path = files.path.clone();
            let log = Log::new(files, form.clone(), is_restored);
            log.map_err(|error| progress.lose(log_failure(&path, &error))).ok()
        };
        let mut spooler = Self {
            recorder: None,
            logs: logs.into_iter().filter_map(open_log).collect(),
            checkpoints,
            last_checkpoint: None,
            tools: Vec::new(),
            is_live: false,
            may_go_on: is_restored,
            disk,
            progress,
        };
        if let Some((path, destination)) = recording {
            progress.work_on(&path);
            match Recorder::new(path.clone(), destination) {
                Ok(recorder) => spooler.recorder = Some(recorder),
                Err(error) => spooler.lose_the_recording(&path, &error),
            }
        }
        Ok(spooler)
    }

    fn work(&mut self, job: Job) {
        match job {
            Job::Begin(_) => {}
            Job::GoLive => self.is_live = true,
            Job::Promise(tools) => self.tools.extend(tools),
            Job::Write(Output::Entry(time_ns, entry)) => self.record(time_ns, entry),
            Job::Write(Output::Sample(sample)) => {
                let progress = self.progress;
                self.logs.retain_mut(|log| {
                    let is_its = log.sheet.block == sample.block;
                    let added = if is_its { log.sheet.add(&sample) } else { Ok(()) };
                    added.map_err(|error| progress.lose(log_failure(&log.path, &error))).is_ok()
                });
            }
            Job::Write(Output::Loaded(saved)) => {
                self.logs.iter_mut().for_each(|log| log.resume(&saved))
            }
            Job::Write(Output::Checkpoint(checkpoint)) => self.save(checkpoint),
        }
    }

    fn record(&mut self, time_ns: u64, entry: entry::Kind) {
        let Some(recorder) = &mut self.recorder else { return };
        self.progress.work_on(&recorder.path);
        if let Err(error) = recorder.write(time_ns, entry, &self.disk) {
            let path = recorder.path.clone();
            self.lose_the_recording(&path, &error);
        }
    }

    fn lose_the_recording(&mut self, path: &Path, error: &io::Error) {
        let failure = recording_failure(path, error);
        tracing::error!("{failure} The run goes on unrecorded.");
        self.progress.unsaved.lock().push(failure);
        self.progress.has_lost_the_recording.store(true, Ordering::Relaxed);
        self.recorder = None;
    }

    /// A checkpoint has, or finds on the disk, every row that was logged before it.
    fn save(&mut self, mut checkpoint: Checkpoint) {
        self.may_go_on = true;
        self.keep_up();
        self.for_each_log(|log| log.sync());
        if let Some(entry::Kind::Mark(mark)) = checkpoint.entries.last_mut() {
            mark.logs = self.logs.iter().map(|log| log.sheet.save()).collect();
        }
        let checkpoint = Arc::new(checkpoint);
        self.tools.drain(..).for_each(|tool| _ = tool.send(Arc::clone(&checkpoint)));
        if let Some(checkpoints) = self.checkpoints.as_ref().filter(|_| checkpoint.is_periodic) {
            let path = self.last_checkpoint.insert(checkpoints.path(checkpoint.step));
            self.progress.work_on(path);
            self.disk.save(path.clone(), checkpoint);
        }
    }

    fn keep_up(&mut self) {
        let is_live = self.is_live;
        self.for_each_log(|log| log.keep_up(is_live));
    }

    /// A log for which the work fails is given up.
    fn for_each_log(&mut self, mut work: impl FnMut(&mut Log) -> io::Result<()>) {
        let progress = self.progress;
        self.logs.retain_mut(|log| {
            progress.work_on(&log.path);
            work(log).map_err(|error| progress.lose(log_failure(&log.path, &error))).is_ok()
        });
    }

    fn finish(mut self) {
        if self.is_live {
            let may_go_on = self.may_go_on;
            self.for_each_log(|log| log.finish().and_then(|()| log.convert(may_go_on)));
        }
        self.last_checkpoint.iter().for_each(|path| self.progress.work_on(path));
        let failures = self.disk.finish();
        self.progress.unsaved.lock().extend(failures);
    }
}

fn log_failure(path: &Path, error: &dyn std::fmt::Display) -> String {
    format!("the log {} could not be written to its end: {error}.", path.display())
}
