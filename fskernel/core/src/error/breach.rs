//! The ways in which a module can break the contract. Most complete "module `name`: ".

use fuss_proto::{LOAD, SAVE};

use super::time::VirtualTime;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Breach {
    #[error("{name:?} cannot name a {what}. Use 1 to {most} letters, digits and `{signs}`.")]
    BadName { name: String, what: &'static str, most: usize, signs: &'static str },
    #[error("this instance is not registered, or has been replaced")]
    NotRegistered,
    #[error("{unit:?} cannot be a unit. Use up to {most} characters, as in kW or W/m^2.")]
    BadUnit { unit: String, most: usize },
    #[error(
        "the scenario gives it `count` or `each`, but it runs no instances. Only a Python class or a \
         Rust `Module` can have them. Give each copy of another program a section of its own."
    )]
    RunsNoInstances,
    #[error("it registered twice on one stream")]
    RegisteredTwice,

    #[error("it declared itself twice")]
    DeclaredTwice,
    #[error("it declares other phases or blocks than it did before")]
    DeclaredOtherwise,
    #[error("an input file of its has changed since the run began")]
    InputFileChanged,
    #[error("it joins phase `{0}` twice. Join it once.")]
    JoinsTwice(String),
    #[error("in phase `{phase}`, {fault}")]
    InPhase { phase: String, fault: PhaseBreach },
    #[error("only an edge that joins `{SAVE}` can say that it catches up")]
    CannotCatchUp,

    #[error("it answered before it joined")]
    AnsweredBeforeJoining,
    #[error("it answered a phase it did not join")]
    AnsweredUnknownPhase,
    #[error("it answered a phase that was not waiting for it")]
    AnsweredUncalled,
    #[error("it answered phase `{SAVE}` with no state")]
    SavedNothing,
    #[error(
        "it wrote {block} in phase `{phase}` without declaring so. Add it to that phase's writes."
    )]
    UndeclaredWrite { block: String, phase: String },
    #[error("it took a hold in an answer ahead. Take it in a later phase.")]
    HeldAhead,
    #[error("it answered ahead to save or load. Wait for the call.")]
    SavedAhead,
    #[error("it answered ahead twice before the phase came")]
    AheadTwice,

    #[error(
        "it asked to wake at {asked}, but the time is {now} already. Ask for that or a later one."
    )]
    WakesInThePast { asked: VirtualTime, now: VirtualTime },
    #[error("it asked for a time to wake at, but has joined no event phase in which to be called")]
    WakesInNoPhase,
    #[error(
        "it asked for a time to wake at, which could be for event phase `{}`. Ask in the one that \
         is meant.",
        .0.join("` or `")
    )]
    WakesInWhichPhase(Vec<String>),
    #[error(
        "it asked for another round where no loop repeats it. Name it under [loops] in the \
         scenario, and ask in a step."
    )]
    RoundWithoutLoop,

    #[error("the module has not joined the run yet")]
    UploadedBeforeJoining,
    #[error("{block} is not declared for uploads")]
    UndeclaredUpload { block: String },
    #[error("only a message that is sent in a phase can have a delay of its own")]
    DelayedUpload,

    /// `task` is such as "joined".
    #[error(
        "it has not {task} in {timeout}. If it needs longer, give it a `timeout` in the scenario."
    )]
    TimedOut { task: String, timeout: String },
    #[error(
        "its FMU has not returned in {timeout}, at time {time}. If it needs longer, raise its `timeout`."
    )]
    Hangs { timeout: String, time: VirtualTime },
}

/// In a module's declaration of its part in one phase.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum PhaseBreach {
    #[error("a block's index is past the end of the declared blocks")]
    UnknownBlock,
    #[error("it can wake only on blocks that it reads")]
    WakesOnOther,
    #[error("it is an observer, and cannot write")]
    ObserverWrites,
    #[error("the timer's interval must be more than zero")]
    NoInterval,
    #[error("requests must come from a channel")]
    RequestsWithoutChannel,
    #[error("the mother's name is not a valid one")]
    BadMother,
    #[error("the mother is one that can have no adjuncts")]
    AdjunctOfState,
    #[error("it can neither write blocks nor observe")]
    StateWrites,
    #[error("it cannot read blocks. Only an edge can, in `{LOAD}`, and no channels")]
    StateReads,
    #[error("it saves a state that it never loads. Join `{LOAD}` too")]
    NeverLoads,
}
