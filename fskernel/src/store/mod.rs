//! A run's files. Recordings and checkpoints are MCAP, with `fuss.recording.v1.Entry` messages.
//!
//! [`files`] decides what may be written where. The [`dispatcher`] takes the kernel's outputs under its
//! lock, and the [`spooler`] writes them on a thread of its own.

mod archive;
mod claim;
mod disk;
mod dispatcher;
mod draft;
mod files;
mod format;
mod log;
mod log_file;
mod moved;
mod pipe;
mod read_ahead;
mod reader;
mod recorder;
mod run_dir;
mod sheet;
mod spooler;
mod writer;

pub use self::archive::Archive;
pub use self::claim::{open_shared, target_of};
pub use self::dispatcher::{Dispatcher, Watcher};
pub use self::draft::{remove_leftovers, temporary_folder, write_atomically};
pub use self::files::{FileOptions, Inputs, LogRequest, save_checkpoint};
pub use self::reader::Flaw;
pub use self::run_dir::announce;
pub use self::sheet::Form;
pub use self::writer::write_checkpoint;

/// The MCAP metadata record that has the two keys below. Of several, the last counts.
const METADATA: &str = "fuss";
const FORMAT_KEY: &str = "format";
const KIND_KEY: &str = "kind";
const RECORDING: &str = "recording";
const CHECKPOINT: &str = "checkpoint";

/// The most that one entry may hold: a block of a checkpoint, or the inputs of a step.
const MAX_ENTRY_BYTES: usize = 2 << 30;
