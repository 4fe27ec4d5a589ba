//! Sharing a study's jobs out among workers, and showing how far they have got.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use fskernel::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

const MOST_WORKERS: usize = 4096;
const TELL_EVERY: Duration = Duration::from_millis(500);

type Listener = fn(&str);

pub struct Crew {
    size: usize,
    bar: ProgressBar,
    noun: &'static str,
    /// For a program that shows the progress itself, with when it was last told.
    listener: Option<(Listener, Mutex<Instant>)>,
}

impl Crew {
    /// For `count` jobs, which are called `noun`. By default there is a worker for each core.
    pub fn new(workers: Option<NonZeroUsize>, count: u64, noun: &'static str) -> Result<Self> {
        let workers = workers.map_or_else(thread::available_parallelism, Ok)?.get();
        let style = ProgressStyle::with_template(&format!(
            "{{bar:30}} {{pos}}/{{len}} {noun}, {{eta}} left"
        ))?;
        let bar = ProgressBar::new(count).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { size: workers.min(count as usize).min(MOST_WORKERS), bar, noun, listener: None })
    }

    pub fn telling(self, listener: Listener) -> Self {
        Self { listener: Some((listener, Mutex::new(Instant::now()))), ..self }
    }

    pub fn announce(&self, verb: &str, folder: &Path) -> Result {
        if let Some(count @ 1..) = self.bar.length() {
            let path = folder.to_string_lossy();
            let path = shlex::try_quote(&path)?;
            tracing::info!("{count} to {verb}. If it is cut short, go on with --run-dir {path}");
            self.bar.tick();
        }
        Ok(())
    }

    /// Each worker has a thread, and a function from `hire`. After an error, no further job is begun.
    pub fn work_through<J, W: FnMut(J) -> Result>(
        &self,
        jobs: impl Iterator<Item = Result<J>> + Send,
        hire: impl Fn() -> W + Sync,
    ) -> Result {
        let jobs = Mutex::new(Some(jobs.fuse()));
        let next = || jobs.lock().as_mut()?.next();
        let work = || -> Result {
            let mut perform = hire();
            while let Some(job) = next() {
                job.and_then(&mut perform).inspect_err(|_| *jobs.lock() = None)?;
                self.count_one();
            }
            Ok(())
        };
        thread::scope(|scope| {
            let start = |_| thread::Builder::new().spawn_scoped(scope, work);
            let workers = (0..self.size).map(start).collect::<io::Result<Vec<_>>>()?;
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().map_err(|_| "a worker's thread has failed")?)
        })
    }

    pub fn warn(&self, warning: String) {
        self.bar.suspend(|| tracing::warn!("{warning}"));
    }

    fn count_one(&self) {
        self.bar.inc(1);
        if let Some((tell, told)) = &self.listener
            && told.lock().elapsed() >= TELL_EVERY
        {
            *told.lock() = Instant::now();
            let (done, all) = (self.bar.position(), self.bar.length().unwrap_or_default());
            tell(&format!("{done}/{all} {}, {} left", self.noun, HumanDuration(self.bar.eta())));
        }
    }
}
