//! What the state of a run as a whole does not allow.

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
}
