//! What Linux says of another process on this machine.

use std::fs;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

/// One that cannot be seen from here counts as alive.
pub fn is_dead(pid: u32) -> bool {
    let is_gone = |pid| test_kill_process(pid) == Err(Errno::SRCH);
    Pid::from_raw(pid.cast_signed().max(0)).is_some_and(is_gone) || state(pid) == Some('Z')
}

/// As by Ctrl-Z or a debugger.
pub fn is_suspended(pid: u32) -> bool {
    matches!(state(pid), Some('T' | 't'))
}

fn state(pid: u32) -> Option<char> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(") ")?.1.chars().next()
}
