//! What can be wrong with a block, or with what is written to it.

use fuss_proto::MAX_PAYLOAD_BYTES;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BlockError {
    #[error("no module declares a block `{block}`. {hint}")]
    Unknown { block: String, hint: String },
    #[error("there are no blocks until all modules have joined")]
    NoneYet,
    #[error("{declarer} must give block `{block}` a kind")]
    NoKind { block: String, declarer: String },
    /// Each of the two is a shape with its declarer, in words.
    #[error(
        "block `{block}` is {first}, but {second}. Make them agree, or rename one in the scenario."
    )]
    Disagreement { block: String, first: String, second: String },
    /// Each of the two is a unit with its declarer, in words.
    #[error(
        "block `{block}` is {first}, but {second}, and the one cannot be converted into the other. \
         Correct a unit, or rename a block in the scenario."
    )]
    OtherDimension { block: String, first: String, second: String },
    #[error("block `{block}` holds {holds}, and {declarer} gives it the unit {unit}. {advice}.")]
    MisfitUnit {
        block: String,
        holds: String,
        declarer: String,
        unit: String,
        advice: &'static str,
    },
    #[error("table `{0}` is keyed by text, so a row needs a name, and the hash of that as its key")]
    Nameless(String),
    #[error("block `{0}` is no table, and only a table's rows can be replaced")]
    ReplacesNoTable(String),
    #[error("block `{block}` holds {holds}, not {given:?}")]
    OtherType { block: String, holds: String, given: String },
    #[error("type `{0}` is not among the declared descriptors. Add its file.")]
    UnknownType(String),
    #[error("its descriptors are no valid FileDescriptorSet: {0}")]
    BadDescriptors(String),
    #[error("the bytes are no valid {type_name}: {cause}")]
    BadBytes { type_name: String, cause: String },
    #[error("for block `{block}`, {fault}")]
    BadWrite { block: String, fault: Box<BlockError> },
    #[error("this is no {type_name}: {cause}")]
    BadJson { type_name: String, cause: String },
    #[error("{0}")]
    NoJson(String),
    #[error("key `{0}` is no whole number")]
    BadKey(String),
    #[error("a table is written as {{ 1 = ..., 2 = ... }}")]
    NotATable,
    #[error("a channel is written as a list of messages")]
    NotAList,
    #[error(
        "{bytes} bytes are too large for {what}: the limit is {} MiB. Split it, as into the rows \
         of a table.",
        MAX_PAYLOAD_BYTES >> 20
    )]
    TooLarge { what: String, bytes: usize },
    #[error("block `{block}` has a backlog of {capacity} writes. Try again later.")]
    Backlog { block: String, capacity: usize },
    #[error("a write to block `{block}` is delayed beyond the end of time, which is at 584 years")]
    NeverArrives { block: String },
    #[error(
        "a write to block `{block}` cannot be delayed, since {capacity} are on their way already. \
         Send them nearer to their time."
    )]
    TransitFull { block: String, capacity: usize },
    #[error(
        "channel `{block}` is full: module `{reader}` has left {capacity} messages unread. \
         Run that module more often, or send less."
    )]
    ChannelFull { block: String, reader: String, capacity: usize },
    #[error(
        "modules `{first}` and `{second}` both wrote row {key} of table `{block}` in phase \
         `{phase}`. Give each its own rows, table or phase."
    )]
    RowClash { first: String, second: String, key: String, block: String, phase: String },
}
