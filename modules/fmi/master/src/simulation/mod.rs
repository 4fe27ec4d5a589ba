//! A running FMU that can be saved, whatever it can do itself.
//!
//! What is saved is its history, which a new instance repeats. An FMU that takes long, and says that it
//! can save its state, also gets snapshots. One counts only if the history after it comes out the same.

mod history;
mod stepping;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fuss_sdk::Result;
use serde::{Deserialize, Serialize};

use self::history::{History, Leg, MOST_BYTES, Snapshot};
pub use self::stepping::{Action, Emit, Move, Setup, Watched};
use self::stepping::{Progress, Stepping};
use crate::archive::Archive;
use crate::binary::{Instance, Log, in_a_copy};
use crate::datum::Datum;
use crate::description::Description;

/// The first byte of a saved state.
const FORMAT: u8 = 1;
/// The work between two snapshots, and at least so many times what the last one took.
const SNAPSHOT_EVERY: (Duration, u32) = (Duration::from_secs(1), 50);
const SNAPSHOT_PATIENCE: Duration = Duration::from_secs(10);

/// All from which instances are made.
pub struct Source {
    pub archive: Archive,
    pub library: PathBuf,
    pub description: Arc<Description>,
    pub counts: Arc<[usize]>,
    pub watched: Arc<Watched>,
    pub log: Log,
    pub takes_snapshots: bool,
}

pub struct Simulation {
    stepping: Stepping,
    history: History,
    /// By variable, the value that it was last given.
    pub inputs: Vec<Option<Datum>>,
    /// `None` if it takes none.
    snapshot_every: Option<Duration>,
    can_be_repeated: bool,
}

#[derive(Deserialize, Serialize)]
struct Saved<S, H, I> {
    setup: S,
    history: H,
    inputs: I,
    progress: Progress,
}

impl Simulation {
    pub fn new(source: &mut Source, setup: Setup, inputs: Vec<Option<Datum>>) -> Result<Self> {
        let files = source.archive.unpack(source.library.parent().unwrap_or(&source.library))?;
        let instance = Instance::new(
            &source.description,
            (files, &source.library),
            setup.uses_events,
            source.log.clone(),
        )?;
        let shared = (
            Arc::clone(&source.description),
            Arc::clone(&source.counts),
            Arc::clone(&source.watched),
        );
        let snapshot_every = source.takes_snapshots.then_some(SNAPSHOT_EVERY.0);
        Ok(Self {
            stepping: Stepping::new(instance, setup, shared)?,
            history: History::default(),
            inputs,
            snapshot_every,
            can_be_repeated: true,
        })
    }

    pub fn setup(&self) -> &Setup {
        &self.stepping.setup
    }

    pub fn elapsed_ns(&self) -> u64 {
        self.stepping.progress.elapsed_ns
    }

    pub fn is_finished(&self) -> bool {
        self.stepping.progress.is_finished
    }

    pub fn keep_quiet(&mut self, is_quiet: bool) {
        self.stepping.instance.log.is_quiet = is_quiet;
    }

    pub fn make(&mut self, new: Move, emit: Emit) -> Result {
        let began = self.snapshot_every.map(|_| Instant::now());
        let made = self.stepping.make(&new, emit);
        made.map_err(|error| format!("at time {}s, {error}", self.stepping.instance.log.time))?;
        if !self.can_be_repeated {
            return Ok(());
        }
        let is_step = matches!(new.action, Action::Step(_));
        self.history.push(new, began.map_or(Duration::ZERO, |began| began.elapsed()))?;
        let (work, bytes) = self.history.since_snapshot();
        if is_step
            && self.snapshot_every.is_some_and(|every| work >= every || bytes > MOST_BYTES / 4)
        {
            self.take_snapshot();
        }
        if !self.history.trim() {
            let (module, time) = (&self.stepping.instance.log.module, self.stepping.time());
            tracing::warn!(
                module,
                "at time {time}s, the inputs of module `{module}` have passed {} MiB, and its FMU saves no state. \
                 From here on it cannot be restarted, or restored from a checkpoint.",
                MOST_BYTES >> 20
            );
            self.can_be_repeated = false;
        }
        Ok(())
    }

    fn take_snapshot(&mut self) {
        let began = Instant::now();
        let state = in_a_copy(SNAPSHOT_PATIENCE, || self.stepping.instance.serialise());
        self.snapshot_every =
            state.as_ref().map(|_| SNAPSHOT_EVERY.0.max(began.elapsed() * SNAPSHOT_EVERY.1));
        if let Some(state) = state {
            self.history.begin_leg(Some(Snapshot { state, progress: self.stepping.progress }));
        }
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        let saved = Saved {
            setup: self.setup(),
            history: &self.history,
            inputs: &self.inputs,
            progress: self.stepping.progress,
        };
        let mut bytes = Vec::with_capacity(self.history.bytes() + 4096);
        bytes.push(FORMAT);
        Ok(postcard::to_extend(&saved, bytes)?)
    }

    pub fn load(source: &mut Source, bytes: &[u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix(&[FORMAT]).ok_or("its saved state is of a later release")?;
        let Saved::<Setup, History, Vec<_>> { setup, history, inputs, progress } =
            postcard::from_bytes(bytes)?;
        if inputs.len() != source.counts.len() {
            return Err("its saved state is of another FMU".into());
        }
        let mut it = Self::new(source, setup, inputs)?;
        it.keep_quiet(true);
        history.opening.repeat(|one| it.stepping.make(one, &mut |_, _, _| Ok(())))?;
        let shortcut = history.shortcut().filter(|&(snapshot, legs)| {
            let patience =
                SNAPSHOT_PATIENCE + 10 * legs.iter().map(|leg| leg.work).sum::<Duration>();
            source.takes_snapshots
                && in_a_copy(patience, || {
                    it.repeat(Some(snapshot), legs, progress).map(|()| Vec::new())
                })
                .is_some()
        });
        match shortcut {
            Some((snapshot, legs)) => it.repeat(Some(snapshot), legs, progress)?,
            None if history.has_gap => {
                let most = MOST_BYTES >> 20;
                return Err(format!("its FMU cannot save its state exactly, and has had more than {most} MiB of inputs, so it cannot go on from here").into());
            }
            None => it.repeat(None, &history.legs, progress)?,
        }
        Ok(Self { history, ..it })
    }

    fn repeat(&mut self, snapshot: Option<&Snapshot>, legs: &[Leg], expected: Progress) -> Result {
        if let Some(Snapshot { state, progress }) = snapshot {
            self.stepping.instance.deserialise(state)?;
            self.stepping.progress = *progress;
        }
        legs.iter().try_for_each(|leg| {
            leg.moves.repeat(|one| self.stepping.make(one, &mut |_, _, _| Ok(())))
        })?;
        let fault = "its FMU has given other outputs for the same inputs, so it cannot go on where it was. It may \
                     depend on the clock, on chance, or on a file.";
        (self.stepping.progress == expected).then_some(()).ok_or(fault.into())
    }
}
