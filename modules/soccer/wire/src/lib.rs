//! The text protocols and log formats of rcssserver. Nothing here opens a socket or a file.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

pub mod agent;
pub mod body;
pub mod clang;
pub mod coach_command;
pub mod compression;
pub mod config;
pub mod graphic;
pub mod init;
pub mod intent;
pub mod logs;
pub mod monitor;
pub mod names;
pub mod overview;
pub mod parameters;
pub mod percept;
pub mod player_command;
pub mod see;
pub mod sexp;
pub mod text;

use std::borrow::Cow;

use fuss_soccer_model::news::answer::Kind as Answer;

/// The release of rcssserver whose messages and logs these are.
pub const VERSION: &str = "19.0.0";
/// The longest datagram that rcssserver reads, and that clients expect.
pub const MAX_DATAGRAM: usize = 8192;

/// A whole message that refuses a command, such as `(error unknown_command)`.
pub type Refusal = &'static str;

pub const ILLEGAL_FORM: Refusal = "(error illegal_command_form)";

/// Whether a character may be part of what a client says.
pub fn is_speakable(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b" ().+-*/?<>_".contains(&byte)
}

/// A datagram's text, which ends at its first NUL.
pub fn text_of(datagram: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(datagram.split(|&byte| byte == 0).next().unwrap_or_default())
}

/// The message for an answer that refuses a request.
pub fn refusal_in(answer: &Answer) -> Option<String> {
    match answer {
        Answer::Error(code) => Some(format!("(error {code})")),
        Answer::Warning(code) => Some(format!("(warning {code})")),
        _ => None,
    }
}
