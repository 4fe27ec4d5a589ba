//! The system's limit on open files.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Each module takes a file descriptor or two, and the usual soft limit is 1,024.
pub fn allow_many_connections() {
    const ENOUGH: u64 = 1 << 14;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(maximum.unwrap_or(ENOUGH).min(ENOUGH)));
    setrlimit(Resource::Nofile, Rlimit { current, maximum }).ok();
}

/// Says what to do about a limit of the system's.
pub fn with_advice(error: &std::io::Error) -> String {
    match error.raw_os_error() {
        Some(libc::EMFILE) => format!("{error}. Allow more open files with `ulimit -n`"),
        _ => error.to_string(),
    }
}
