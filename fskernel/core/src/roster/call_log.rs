//! A module's private state as last saved, and the calls that it has had since.

use fuss_proto::kernel::AchievePhase;

/// A log is saved anew at either of these. They bound its memory, and the work of a restart.
const MOST_CALLS: usize = 1024;
const MOST_BYTES: usize = 64 << 20;
/// Beside its payload.
const BYTES_PER_CHANGE: usize = 16;
/// A state that grows with the run is saved ever more seldom, so that saving it stays a fixed share of the work.
const STATE_BYTES_PER_CALL: usize = 256;

#[derive(Default)]
pub struct CallLog {
    /// The call that brings the state. `None` while the calls start from the module's beginning.
    load: Option<AchievePhase>,
    /// They bring every block that the module has read since, so a new instance needs no other.
    done: Vec<AchievePhase>,
    /// The call after those, which has not been answered.
    open: Option<AchievePhase>,
    bytes: usize,
    is_expired: bool,
}

impl CallLog {
    pub fn starting_from(load: AchievePhase) -> Self {
        Self { load: Some(load), ..Self::default() }
    }

    /// A call that wants no answer, or has had it.
    pub fn push(&mut self, call: AchievePhase) {
        let payloads = call.changes.iter().flat_map(|change| &change.payload);
        let payloads = payloads.chain(call.state.as_deref());
        self.bytes += payloads.map(|it| BYTES_PER_CHANGE + it.flat().items.len()).sum::<usize>();
        self.done.push(call);
    }

    pub fn open(&mut self, call: AchievePhase) {
        self.open = Some(call);
    }

    /// The open call has been answered.
    pub fn close(&mut self) {
        self.open.take().into_iter().for_each(|call| self.push(call));
    }

    pub fn take_open(&mut self) -> Option<AchievePhase> {
        self.open.take()
    }

    pub fn has_calls(&self) -> bool {
        !self.done.is_empty()
    }

    /// What brings a new instance to where the last had got.
    pub fn calls_to_repeat(&self) -> impl Iterator<Item = AchievePhase> {
        let calls = self.load.iter().chain(&self.done).cloned();
        calls.map(|call| AchievePhase { unanswered: true, catching_up: true, ..call })
    }

    /// It is to be saved anew, however short it is.
    pub fn expire(&mut self) {
        self.is_expired = true;
    }

    pub fn is_long(&self) -> bool {
        let state_bytes =
            self.load.iter().flat_map(|load| &load.state).map(|it| it.least_bytes()).sum::<usize>();
        self.is_expired
            || self.done.len() >= MOST_CALLS.max(state_bytes / STATE_BYTES_PER_CALL)
            || self.bytes >= MOST_BYTES
    }
}
