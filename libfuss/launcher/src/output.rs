//! Standard output, kept clean for a command's result.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;

use fuss_sdk::Result;
use fuss_text::printable;
use serde::Serialize;

/// Standard output, for one result. Nothing that a terminal would obey gets through it.
pub struct Output {
    stdout: File,
    json: bool,
}

impl Output {
    /// With `json`, whatever else this process or its children print goes to standard error.
    pub fn new(json: bool) -> Result<Self> {
        let stdout = io::stdout().as_fd().try_clone_to_owned()?.into();
        if json {
            rustix::stdio::dup2_stdout(io::stderr())?;
        }
        Ok(Self { stdout, json })
    }

    /// Prints one form of the result or the other.
    pub fn result(self, json: &impl Serialize, text: impl Display) -> Result {
        if self.json { self.line(serde_json::to_string(json)?) } else { self.line(text) }
    }

    /// Prints the text, whichever form was asked for.
    pub fn line(mut self, text: impl Display) -> Result {
        match self.stdout.write_all(printable(&format!("{text}\n")).as_bytes()) {
            // The reader has seen enough, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }

    /// Prints an error on standard error, as one that ends a command is, for a command that goes on.
    pub fn error(&self, error: impl Display) {
        fskernel::print_error(error);
    }
}
