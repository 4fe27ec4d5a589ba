//! Mistakes in a scenario. `Scenario::mistake` adds the line.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ScenarioError {
    /// The parser's complaint.
    #[error("{0}")]
    Unreadable(String),
    #[error("the scenario has no modules. Add a [modules.NAME] section for each.")]
    NoModules,
    #[error(
        "only a module with `optional = true` can have a timeout. To go on without a slow answer, \
         give its phase a `deadline`."
    )]
    TimeoutOfRequired,
    #[error("it has no block `{block}`. {hint}")]
    UnknownBlock { block: String, hint: String },
    #[error("no module declares a phase `{phase}`. {hint}")]
    UnknownPhase { phase: String, hint: String },
    #[error("phase `{0}` can have no deadline")]
    DeadlineOfBuiltIn(String),
    #[error("a deadline must be more than zero")]
    ZeroDeadline,
    #[error("a number must be finite, not inf or nan")]
    NotFinite,
    #[error("{0:?} is no time. Give it with a unit, as in \"100ms\", \"90s\" or \"2h\".")]
    BadTime(String),
    #[error(
        "{0:?} is no pace. Give \"unpaced\", \"real-time\", or a multiple of real time such as 10."
    )]
    BadPace(String),
    #[error("give a number of steps, or a time with its unit such as 30s")]
    BadPeriod,
    #[error("the command is empty, or has an open quote")]
    BadCommand,
}
