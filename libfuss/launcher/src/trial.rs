//! Testing several modules together.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use fskernel::{Archive, KernelOptions};
use fskernel_core::{Kernel, Pace, Settings};
use fuss_sdk::hosting::{decode_rows, download_request, upload_request};
use fuss_sdk::{Block, EDITION, Result};
use fuss_stepper::Stepper;

use crate::program::Program;
use crate::scenario::Scenario;

/// A whole run inside a test, which moves only when told to. Its modules run on the test's own
/// thread, one after another, and each edge on another. It opens no socket.
pub struct Trial(Stepper);

impl Trial {
    /// Takes a scenario's text, and returns once the setup phase is over. All its modules must be
    /// the program's own.
    pub fn start(program: &Program, scenario: &str) -> Result<Self> {
        let Scenario(scenario) = Scenario::parse("the trial's scenario", scenario)?;
        let seed = scenario.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 33);
        let limits = scenario.limits();
        let settings =
            Settings { seed, edition: EDITION, limits, paused: true, ..Settings::default() };
        let trial = Self(Stepper::start(Kernel::new(scenario, settings)?, &program.catalogue)?);
        trial.step(0).map(|()| trial)
    }

    /// A recording, to be stepped through. Nothing that it names is started.
    #[doc(hidden)]
    pub fn replay(program: &Program, recording: &Path) -> Result<Self> {
        let archive = Archive::open(recording)?;
        let mut scenario = archive.scenario()?;
        scenario.gather_here();
        let options =
            KernelOptions { paused: true, pace: Some(Pace::Unpaced), ..KernelOptions::default() };
        let kernel = options.kernel_to_replay(scenario, archive, true)?;
        let trial = Self(Stepper::start(kernel, &program.catalogue)?);
        trial.step(0).map(|()| trial)
    }

    #[doc(hidden)]
    pub fn has_ended(&self) -> bool {
        self.0.look(|kernel| kernel.ending().is_some())
    }

    /// Runs this many steps, or until the run ends. If it has failed, that is the error.
    pub fn step(&self, count: u64) -> Result {
        self.0.step(count)
    }

    /// The digest of the state as it stands.
    pub fn digest(&self) -> String {
        self.0.look(Kernel::digest)
    }

    /// Writes a block between steps.
    pub fn upload<B: Block>(&self, block: B, item: B::Item) -> Result {
        Ok(self.0.act(|kernel| kernel.upload(upload_request(block, item))).map(drop)?)
    }

    /// Reads a value, a table's rows, or the messages that a channel's readers have yet to get.
    pub fn download<B: Block>(&self, block: B) -> Result<B::Owned> {
        decode_rows::<B>(self.0.look(|kernel| kernel.download(&download_request(block)))?.rows)
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        self.0.end();
    }
}
