//! Takes a kernel's outputs to the spooler, the viewer and the tools that asked. It works under the
//! kernel's lock, and so touches no file.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::{mem, thread};

use fskernel_core::{Checkpoint, Ending, Kernel, Output, Sample, Turn};
use fuss_proto::recording::entry;
use prost::Message;
use tokio::sync::oneshot;

use super::files::{FileOptions, Files, Inputs};
use super::spooler::{Batch, Job, MOST_BACKLOG_BYTES, Progress, Tool, spool};

/// Waking the spooler for each step would cost more than many steps do.
const BATCH_BYTES: usize = MOST_BACKLOG_BYTES / 8;
/// What an output takes in memory beside its payloads, about.
const OUTPUT_BYTES: usize = 512;

/// It is called under the kernel's lock.
pub type Watcher = Box<dyn FnMut(Vec<Sample>, Vec<Turn>) + Send>;

#[derive(Default)]
pub struct Dispatcher {
    pub watcher: Option<Watcher>,
    /// Those that were known at the start.
    pub inputs: Inputs,
    spooler: Option<Spooling>,
    tools: Vec<Tool>,
}

struct Spooling {
    /// `None` once the run has ended.
    batches: Option<Sender<Batch>>,
    batch: Batch,
    /// It has something that a crash must not take.
    is_urgent: bool,
    progress: Arc<Progress>,
    logged: Vec<String>,
    has_begun: bool,
    is_live: bool,
}

impl Dispatcher {
    /// Claims the run's files. `wake` is called when [`Self::steer`] has news for the kernel.
    pub fn open(
        options: &FileOptions,
        inputs: Inputs,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, String> {
        let files = Files::claim(options, &inputs)?;
        let mut dispatcher = Self { inputs: inputs.clone(), ..Self::default() };
        let Some(files) = files else { return Ok(dispatcher) };
        let ((sender, batches), progress) = (mpsc::channel(), Arc::<Progress>::default());
        let shared = Arc::clone(&progress);
        let work = move || {
            spool(files, inputs, &batches, &shared, wake);
            shared.is_finished.store(true, Ordering::Release);
        };
        let started = thread::Builder::new().name("spooler".into()).spawn(work);
        started.map_err(|error| format!("cannot start a thread: {error}"))?;
        dispatcher.spooler = Some(Spooling {
            batches: Some(sender),
            batch: Batch::default(),
            is_urgent: false,
            progress,
            logged: options.logs.iter().map(|log| log.block.clone()).collect(),
            has_begun: false,
            is_live: false,
        });
        Ok(dispatcher)
    }

    /// Gets the next checkpoint, or hangs up when the run ends.
    pub fn next_checkpoint(&mut self) -> oneshot::Receiver<Arc<Checkpoint>> {
        let (sender, receiver) = oneshot::channel();
        self.tools.retain(|tool| !tool.is_closed());
        self.tools.push(sender);
        receiver
    }

    /// Tells the kernel what has become of its files.
    pub fn steer(&self, kernel: &mut Kernel) {
        let Some(Spooling { progress, .. }) = &self.spooler else { return };
        let is_behind = progress.backlog_bytes.load(Ordering::Acquire) > MOST_BACKLOG_BYTES;
        kernel.wait_for_file(is_behind.then(|| progress.file.lock().display().to_string()));
        if progress.has_lost_the_recording.load(Ordering::Relaxed) {
            kernel.stop_recording();
        }
        if progress.has_refused.load(Ordering::Acquire) {
            kernel.end(Ending::Failed(progress.refusal.lock().clone().unwrap_or_default()));
        }
    }

    pub fn collect(&mut self, kernel: &mut Kernel) {
        let mut samples = Vec::new();
        if kernel.has_begun() {
            self.spooler.iter_mut().for_each(|spooler| spooler.begin(kernel));
            for output in kernel.outputs().drain(..) {
                if let (Output::Sample(sample), Some(_)) = (&output, &self.watcher) {
                    samples.push(sample.clone());
                }
                self.pass_on(output);
            }
            // Only now, since the samples of a checkpoint must come with the word that they are.
            self.spooler.iter_mut().filter(|s| s.is_due()).for_each(Spooling::send);
        }
        if let Some(watcher) = &mut self.watcher {
            watcher(samples, kernel.turns());
        }
        if kernel.ending().is_some() {
            self.tools.clear();
            self.flush();
            self.spooler.iter_mut().for_each(|spooler| spooler.batches = None);
        }
    }

    fn pass_on(&mut self, output: Output) {
        match (&mut self.spooler, output) {
            (None, Output::Checkpoint(checkpoint)) => {
                let checkpoint = Arc::new(checkpoint);
                self.tools.drain(..).for_each(|tool| _ = tool.send(Arc::clone(&checkpoint)));
            }
            (None, _) => {}
            (Some(spooler), output) => {
                if let Output::Checkpoint(_) = output {
                    spooler.batch.jobs.push(Job::Promise(mem::take(&mut self.tools)));
                }
                spooler.add(output);
            }
        }
    }

    /// So that logs can be read while the run goes on.
    pub fn flush(&mut self) {
        self.spooler.iter_mut().for_each(Spooling::send);
    }

    /// The file that is being written, until the run has ended and all are.
    pub fn file_in_work(&self) -> Option<String> {
        let progress = &self.spooler.as_ref()?.progress;
        let is_at_work = !progress.is_finished.load(Ordering::Acquire);
        is_at_work.then(|| progress.file.lock().display().to_string())
    }

    /// What could not be written, or has not been yet.
    pub fn unsaved(&self) -> Vec<String> {
        let failures = self.spooler.iter().flat_map(|s| s.progress.unsaved.lock().clone());
        let unfinished = self.file_in_work().map(|file| format!("{file} was still being written."));
        failures.chain(unfinished).collect()
    }
}

impl Spooling {
    fn begin(&mut self, kernel: &Kernel) {
        if !mem::replace(&mut self.has_begun, true) {
            self.batch.jobs.push(Job::Begin(kernel.possible_inputs()));
        }
        // A recorded run may turn out to have ended, and then its logs are whole too.
        if !self.is_live
            && (!kernel.is_restoring() || matches!(kernel.ending(), Some(Ending::Completed(_))))
        {
            self.is_live = true;
            self.batch.jobs.push(Job::GoLive);
        }
    }

    fn add(&mut self, output: Output) {
        let (payloads, is_urgent) = match &output {
            Output::Sample(sample) if !self.logged.contains(&sample.block) => return,
            Output::Sample(sample) => (sample.rows.iter().map(Message::encoded_len).sum(), false),
            Output::Entry(_, entry) => (entry.encoded_len(), matches!(entry, entry::Kind::Mark(_))),
            Output::Checkpoint(_) => (MOST_BACKLOG_BYTES / 2, true),
            Output::Loaded(_) => (0, false),
        };
        self.batch.jobs.push(Job::Write(output));
        self.batch.bytes += payloads + OUTPUT_BYTES;
        self.is_urgent |= is_urgent;
    }

    fn is_due(&self) -> bool {
        self.is_urgent || self.batch.bytes >= BATCH_BYTES
    }

    fn send(&mut self) {
        self.is_urgent = false;
        if let Some(batches) = self.batches.as_ref().filter(|_| !self.batch.jobs.is_empty()) {
            self.progress.backlog_bytes.fetch_add(self.batch.bytes, Ordering::AcqRel);
            batches.send(mem::take(&mut self.batch)).ok();
        }
    }
}
