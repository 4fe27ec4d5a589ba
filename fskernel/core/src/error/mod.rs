//! All that the kernel can refuse, or end a run for. Each says what is wrong, and what to do.

mod block;
mod breach;
mod measure;
mod plan;
mod playback;
mod run;
mod scenario;
mod time;

pub use self::block::BlockError;
pub use self::breach::{Breach, PhaseBreach};
pub use self::measure::MeasureError;
pub use self::plan::PlanError;
pub use self::playback::PlaybackError;
pub use self::run::RunError;
pub use self::scenario::ScenarioError;
pub use self::time::VirtualTime;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Block(#[from] BlockError),
    #[error(transparent)]
    Breach(#[from] Breach),
    #[error(transparent)]
    Measure(#[from] MeasureError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    Playback(#[from] PlaybackError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The words of a module or of a launcher, which the kernel only passes on.
    #[error("{0}")]
    Reported(String),
    #[error("module `{module}`: {fault}")]
    OfModule { module: String, fault: Box<Error> },
    /// `place` is a file with its line, or an option. `quote` is that line, or empty.
    #[error("{place}: {fault}{quote}")]
    At { place: String, fault: Box<Error>, quote: String },
}

impl Error {
    pub fn of_module(module: &str, fault: impl Into<Self>) -> Self {
        Self::OfModule { module: module.into(), fault: Box::new(fault.into()) }
    }

    pub fn at(place: String, fault: impl Into<Self>) -> Self {
        Self::At { place, fault: Box::new(fault.into()), quote: String::new() }
    }
}
