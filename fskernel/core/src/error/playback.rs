//! Why a run cannot follow a recording, or go on from a checkpoint.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlaybackError {
    #[error("the recording ends before its run was set up. Start that run anew.")]
    NeverSetUp,
    #[error("the checkpoint is not whole: it ends before the modules' states")]
    NoStates,
    #[error("module `{0}` has private state, and the file has none of it to go on from.")]
    NoState(String),
    #[error("the saved run kept no history to go on from. Leave out --history.")]
    NoHistory,
    #[error("module `{module}` no longer declares {what} `{name}`, which the file has of it")]
    NoLongerDeclared { module: String, what: &'static str, name: String },
    #[error(
        "{path:?}, an input file of module `{module}`, has changed since the run was saved. Put \
         back the one that it had."
    )]
    InputFileChanged { module: String, path: String },
    #[error("the recording has a module of that name. Give it another.")]
    NameTaken,
    /// With the first difference, in words.
    #[error(
        "the run cannot be restored, since it does not repeat its recording: {0}. Restore it with \
         the same modules and parameters."
    )]
    NotRepeated(String),
    #[error("the run is following a recording, and takes no other input")]
    TakesNoInput,
    #[error("a replay has no checkpoints. Use --restore on its recording.")]
    NoCheckpoints,
}
