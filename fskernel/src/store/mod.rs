//! A run's files. Recordings and checkpoints are MCAP, with `fuss.recording.v1.Entry` messages.

mod archive;
mod files;
mod keeper;
mod reader;
mod sheet;
mod writer;

pub use self::archive::Archive;
pub use self::files::{survive_the_file_size_limit, write_atomically};
pub use self::keeper::{Keeper, Watcher};
pub use self::reader::Flaw;
pub use self::sheet::{LogRequest, as_cell};
pub use self::writer::write_checkpoint;

/// The version of the files that this release writes. It reads this one and all before.
const FORMAT: u32 = 1;

/// The MCAP metadata record that has the two keys below.
const METADATA: &str = "fuss";
const FORMAT_KEY: &str = "format";
const KIND_KEY: &str = "kind";
const RECORDING: &str = "recording";
const CHECKPOINT: &str = "checkpoint";

/// The most that one entry may hold: a block of a checkpoint, or the inputs of a step.
const MAX_ENTRY_BYTES: usize = 2 << 30;
