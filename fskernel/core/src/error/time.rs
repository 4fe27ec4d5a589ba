//! Virtual time in a message.

use std::fmt;
use std::time::Duration;

/// In nanoseconds. It is shown as a scenario would give it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VirtualTime(pub u64);

impl fmt::Display for VirtualTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(Duration::from_nanos(self.0)).fmt(f)
    }
}
