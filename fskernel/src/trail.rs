//! A module's private state as last saved, and the calls that it has had since.

use fuss_proto::kernel::AchievePhase;
use prost::Message;

/// A trail is saved anew at either of these. They bound its memory, and the work of a restart.
const MOST_CALLS: usize = 1024;
const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Trail {
    /// The call that brings the state. `None` while the calls start from the module's beginning.
    pub load: Option<AchievePhase>,
    /// They bring every block that the module has read since, so a new instance needs no other.
    pub calls: Vec<AchievePhase>,
    bytes: usize,
}

impl Trail {
    pub fn starting_from(load: AchievePhase) -> Self {
        Self { load: Some(load), ..Self::default() }
    }

    pub fn push(&mut self, call: &AchievePhase) {
        self.bytes += call.encoded_len();
        self.calls.push(call.clone());
    }

    pub fn is_long(&self) -> bool {
        self.calls.len() >= MOST_CALLS || self.bytes >= MOST_BYTES
    }
}
