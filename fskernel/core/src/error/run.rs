//! What the state of a run as a whole does not allow.

use super::time::VirtualTime;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RunError {
    #[error("a run has room for {0} module names")]
    TooManyModules(usize),
    #[error("the run has not ended")]
    NotEnded,
    /// With its outcome.
    #[error("the run has ended: {0}")]
    Ended(String),
    /// With why.
    #[error("{0}")]
    Failed(String),
    #[error(
        "there can be no checkpoint, since module `{0}` has private state that it cannot save. Let \
         it save and load that state, or use --record and restore from that."
    )]
    Unsavable(String),
    #[error(
        "module `{module}` was lost at step {step}, and its private state with it. To survive \
         this, the module must save and load that state."
    )]
    StateLost { module: String, step: u64 },
    #[error(
        "module `{module}` was lost at step {step}, and its private state with it. An edge cannot \
         repeat what it did, so go on with --restore."
    )]
    EdgeLost { module: String, step: u64 },
    /// `circle` is who woke whom, in words.
    #[error(
        "time stands still at {time}, after {rounds} rounds of events: {circle}. Ask for later \
         times, write only what has changed, give a block a delay, or put all modules that must \
         agree in one loop."
    )]
    EndlessInstant { time: VirtualTime, rounds: u64, circle: String },
    #[error(
        "the FMUs have not agreed on their first values. In round {rounds}, {changes}. To start from \
         their own start values instead, give one block of that circle a delay of \"0s\" under [delays]."
    )]
    NoFirstValues { rounds: u32, changes: String },
    /// `changes` is what the last round changed, in words.
    #[error(
        "loop `{name}` has not settled at time {time}. In round {rounds}, its last, {changes}. The \
         tolerance is {tolerance:e}. If the changes are small, raise `limit` or `tolerance`. If not, \
         leave `accelerate` on, and check that the models have a solution: a switch may rule one out."
    )]
    Unsettled { name: String, time: VirtualTime, rounds: u32, changes: String, tolerance: f64 },
    #[error(
        "loop `{name}` cannot settle at time {time}: in round {round}, a number that is not finite \
         was written to {blocks}. Give the loop's blocks better first values under [blocks], or keep \
         the model's inputs within its range."
    )]
    NotFinite { name: String, time: VirtualTime, round: u32, blocks: String },
}
