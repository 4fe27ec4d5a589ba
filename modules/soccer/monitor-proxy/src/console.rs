//! The lines on standard output that people and match scripts look for.

use std::fmt::Display;
use std::io::{Write, stdout};

#[derive(Clone, Copy)]
pub struct Console {
    pub quiet: bool,
}

impl Console {
    /// A script may close the pipe once it has seen what it wants, so failure is ignored.
    pub fn print(self, line: impl Display) {
        if !self.quiet {
            let mut out = stdout().lock();
            _ = out.write_all(format!("{line}\n").as_bytes()).and_then(|()| out.flush());
        }
    }
}
