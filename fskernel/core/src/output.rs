//! What the kernel leaves for the run's files and its viewer.

use std::collections::BTreeMap;
use std::time::Duration;

use fuss_proto::kernel::{BlockKind, Row};
use fuss_proto::recording::{entry, mark};

use crate::schema::Schema;

pub enum Output {
    /// One for the recording, with its virtual time.
    Entry(u64, entry::Kind),
    Sample(Sample),
    Checkpoint(Checkpoint),
    /// The samples so far were of a checkpoint's memory, and its run's logs had got this far.
    Loaded(Vec<mark::Log>),
}

/// What one step, request or upload made of one block.
#[derive(Clone)]
pub struct Sample {
    pub block: String,
    /// Empty if it has none.
    pub unit: String,
    pub schema: Schema,
    pub kind: BlockKind,
    /// The number of steps completed.
    pub step: u64,
    pub time_ns: u64,
    pub rows: Vec<Row>,
    /// In a table that is keyed by text, of the rows that have no payload.
    pub removed_names: BTreeMap<u64, String>,
}

impl Sample {
    /// The row's key as text, if its table is keyed so.
    pub fn name_of<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        let name = row.payload.as_ref().map(|payload| payload.name());
        name.or(self.removed_names.get(&row.key).map(String::as_str))
            .filter(|name| !name.is_empty())
    }
}

pub struct Checkpoint {
    pub step: u64,
    pub time_ns: u64,
    /// Otherwise only a tool wants it.
    pub is_periodic: bool,
    pub entries: Vec<entry::Kind>,
}

/// One module's time in one phase.
#[derive(Clone)]
pub struct Turn {
    /// The step that it led up to, counted from one.
    pub step: u64,
    /// Virtual time.
    pub time_ns: u64,
    pub module: String,
    pub phase: String,
    /// In a loop, its name and the round, counted from one.
    pub round: Option<(String, u32)>,
    pub began: Duration,
    /// `None` for an observer, whom nobody waits for.
    pub ended: Option<Duration>,
}
