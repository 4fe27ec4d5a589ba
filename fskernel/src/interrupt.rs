//! Whether the process has been told to end, for all that wait.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

static FIRST: OnceLock<Instant> = OnceLock::new();
static IS_URGENT: AtomicBool = AtomicBool::new(false);

pub fn has_come() -> bool {
    FIRST.get().is_some()
}

/// After a second signal, nothing is waited for.
pub fn is_urgent() -> bool {
    IS_URGENT.load(Ordering::Relaxed)
}

pub(crate) fn time_since_first() -> Option<Duration> {
    FIRST.get().map(Instant::elapsed)
}

/// Says whether it is the first.
pub(crate) fn note() -> bool {
    FIRST.set(Instant::now()).is_ok()
}

pub(crate) fn note_second() {
    IS_URGENT.store(true, Ordering::Relaxed);
}
