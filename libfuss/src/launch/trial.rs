//! Testing several modules together.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use fskernel::{Ending, Hub, Kernel, KernelOptions, Scenario};
use fuss_proto::Payload;
use fuss_proto::kernel::control_request::Action;
use fuss_proto::kernel::status::State;
use fuss_proto::kernel::{DownloadRequest, Row, UploadRequest};

use super::{Program, hosted};
use crate::{Block, Data, Result};

const POLL: Duration = Duration::from_micros(100);

/// A whole run inside a test, which moves only when told to. It opens no socket.
///
/// ```
/// # use libfuss::*;
/// # const TEMPERATURE: Value<f64> = Value::new("temperature");
/// # #[derive(serde::Deserialize)] struct Cup;
/// # impl Module for Cup {
/// #     fn declare(&self, me: &mut Declaration) {
/// #         me.join_phase(Phase::timer("cool", std::time::Duration::from_secs(1))).updates(TEMPERATURE);
/// #     }
/// #     fn cycle(&mut self, cycle: &mut Cycle) -> Result {
/// #         cycle.upload(TEMPERATURE, cycle.download(TEMPERATURE)? / 2.0)
/// #     }
/// # }
/// let program = Program::new().module::<Cup>("cup");
/// let trial = Trial::start(&program, "seed = 1\n[modules.cup]")?;
/// trial.upload(TEMPERATURE, 80.0)?;
/// trial.step(2)?;
/// assert_eq!(trial.download(TEMPERATURE)?, 20.0);
/// # Ok::<(), libfuss::Error>(())
/// ```
pub struct Trial(Arc<Hub>);

impl Trial {
    /// Takes a scenario's text, and returns once the setup phase is over. All its modules must be
    /// the program's own.
    pub fn start(program: &Program, scenario: &str) -> Result<Self> {
        let scenario = Scenario::parse(Path::new("the trial's scenario"), scenario)?;
        let makers = scenario.modules.iter();
        let makers = makers.map(|(name, spec)| Ok((name.clone(), program.maker(&spec.kind)?)));
        let makers = makers.collect::<Result<_>>()?;
        let options = KernelOptions { paused: true, ..KernelOptions::default() };
        let trial = Self(Arc::new(Hub::new(options.kernel_for(scenario)?)));
        let clock = Arc::clone(&trial.0);
        thread::Builder::new().name("clock".into()).spawn(move || clock.keep_time())?;
        hosted::host(program, makers, &trial.0)?;
        trial.step(0).map(|()| trial)
    }

    /// Runs this many steps, or until the run ends. If it has failed, that is the error.
    pub fn step(&self, count: u64) -> Result {
        self.0.act(|kernel| kernel.control(Action::Step(count)));
        while !self.0.wait_for_end(POLL) {
            if self.0.look(Kernel::status).state() == State::Paused {
                return Ok(());
            }
        }
        Ok(self.0.report().map(drop)?)
    }

    /// The digest of the state as it stands.
    pub fn digest(&self) -> String {
        self.0.look(Kernel::digest)
    }

    /// Writes a block between steps.
    pub fn upload<B: Block>(&self, block: B, item: B::Item) -> Result {
        let (key, data) = B::keyed(item);
        let rows = vec![Row { key, payload: Some(Payload::from_bytes(data.to_bytes())) }];
        let (block, type_name) = (block.name().into(), B::Data::TYPE_NAME.into());
        self.0.act(|kernel| kernel.upload(UploadRequest { block, type_name, rows }))?;
        Ok(())
    }

    /// Reads a value, a table's rows, or the messages that a channel's readers have yet to get.
    pub fn download<B: Block>(&self, block: B) -> Result<B::Owned> {
        rows_of(&self.0, block).map(B::owned)
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        self.0.act(|kernel| kernel.end(Ending::Interrupted));
    }
}

/// What a block holds, as last committed.
pub(super) fn rows_of<B: Block>(hub: &Hub, block: B) -> Result<Vec<(u64, B::Data)>> {
    let request = DownloadRequest { block: block.name().into(), as_json: false };
    let decoded =
        |row: Row| Ok((row.key, B::Data::from_bytes(row.payload.unwrap_or_default().bytes())?));
    hub.look(|kernel| kernel.download(&request))?.rows.into_iter().map(decoded).collect()
}
