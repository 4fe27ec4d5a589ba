//! Testing a module with no kernel.

use std::time::Duration;

use fuss_proto::kernel::{Registered, from_module};
use fuss_proto::{Payload, features};

use crate::content::Key;
use crate::session::Session;
use crate::stand::Stand;
use crate::{Block, Data, Declaration, Module, Phase, Result};

/// What a module is called in a test.
pub(crate) const NAME: &str = "tested";

/// What a kernel of this release would say.
pub(crate) fn registered() -> Registered {
    Registered { features: features::known(), parameters: "{}".into(), ..Registered::default() }
}

/// Runs one module's phases by hand, on a memory of its own.
///
/// Everything written passes through its encoding, as it would between processes.
pub struct Harness<M> {
    module: M,
    /// Or the mistake in its declaration.
    session: std::result::Result<Session, String>,
    stand: Stand,
}

impl<M: Module> Harness<M> {
    /// Starts with empty memory, at time zero, with seed zero.
    pub fn new(module: M) -> Self {
        let declaration = || Declaration::of(NAME, 0, |me| module.declare(me));
        let mut session = Session::begin(NAME, "").0;
        let declared = session.declare((declaration(), None), &registered());
        let session = declared.map(|_| session).map_err(|fault| fault.to_string());
        Self { session, stand: Stand::new(declaration()), module }
    }

    /// Sets the seed of the phases that follow.
    pub fn set_seed(&mut self, seed: u64) {
        self.stand.memory.seed = seed;
    }

    /// Sets the step and the virtual time of the phases that follow. Delayed messages arrive when
    /// their time has come.
    pub fn set_time(&mut self, step: u64, time: Duration) {
        self.stand.set_time(step, time);
    }

    /// Writes a block, as another module would.
    pub fn upload<B: Block>(&mut self, block: B, item: B::Item) -> Result {
        let slot = self.slot(block)?;
        let change = |key: Key, data: B::Data| {
            self.stand
                .memory
                .change((slot, key), None, |name| Some(Payload::named(data.to_bytes(), name)))
        };
        self.stand.send(B::keyed(item, change))
    }

    /// Runs the module in one phase, and commits what it wrote.
    pub fn cycle(&mut self, phase: &str) -> Result {
        self.run(phase, None).map(drop)
    }

    /// Runs [`Phase::SAVE`], and returns the state that the module saved.
    pub fn save_state(&mut self) -> Result<Vec<u8>> {
        self.run(Phase::SAVE, None)
    }

    /// Runs [`Phase::LOAD`] with this state.
    pub fn load_state(&mut self, state: Vec<u8>) -> Result {
        self.run(Phase::LOAD, Some(state)).map(drop)
    }

    fn run(&mut self, phase: &str, state: Option<Vec<u8>>) -> Result<Vec<u8>> {
        let session = self.session.as_mut().map_err(|fault| fault.clone())?;
        match session.achieve(self.stand.call(phase, state)?, |cycle| self.module.cycle(cycle))? {
            Some(from_module::Kind::Achieved(answer)) => self.stand.take(answer),
            _ => Ok(Vec::new()),
        }
    }

    /// Reads a block. A channel gives what has been sent since the last phase began.
    pub fn download<B: Block>(&self, block: B) -> Result<B::View<'_>> {
        B::view(self.stand.memory.seen(self.slot(block)?, None))
    }

    /// The outcome with which the module ended the run, if it has.
    pub fn outcome(&self) -> Option<&str> {
        self.stand.outcome.as_deref()
    }

    /// The time that the module has asked to wake at, until a phase has run at that time.
    pub fn wakes_at(&self) -> Option<Duration> {
        self.stand.alarm
    }

    fn slot(&self, block: impl Block) -> Result<u32> {
        let (memory, name) = (&self.stand.memory, block.name());
        let slot = memory.find(block, 0..memory.contents.len() as u32);
        let slot = slot.ok_or_else(|| format!("the module does not declare block `{name}`"))?;
        match (block.describe().unit, &memory.declaration.blocks[slot as usize].unit) {
            (given, own) if given.is_empty() || given == *own => Ok(slot),
            _ => {
                Err(format!("a harness converts no units. Give block `{name}` that of the module.")
                    .into())
            }
        }
    }
}
