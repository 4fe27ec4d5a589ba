//! News for the Python program that has started this run, as lines of JSON. They go back over the
//! lifeline, which is a socket then, and which no module inherits.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use fskernel::signals::LIFELINE_VARIABLE;
use serde_json::Value;

pub fn is_listening() -> bool {
    std::env::var_os(LIFELINE_VARIABLE).is_some_and(|kind| kind == "two-way")
}

/// One that is gone ends the run by that.
pub fn tell(news: Value) {
    if is_listening()
        && let Ok(lifeline) = io::stdin().as_fd().try_clone_to_owned()
    {
        UnixStream::from(lifeline).write_all(format!("{news}\n").as_bytes()).ok();
    }
}
