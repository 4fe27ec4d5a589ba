//! To linger is to offer the core to others and look again, instead of going to sleep.
//!
//! Most waits of a fast run are over before a sleeper could be woken. The kernel says when modules may
//! linger at all, and each side has its own reasons not to.

use std::thread;
use std::time::{Duration, Instant};

/// Nobody lingers for longer.
pub const LONG_WAIT: Duration = Duration::from_millis(1);

/// Yields, unless the wait has become long. Says whether it did.
pub fn linger(since: Instant) -> bool {
    let is_short = since.elapsed() < LONG_WAIT;
    if is_short {
        thread::yield_now();
    }
    is_short
}
