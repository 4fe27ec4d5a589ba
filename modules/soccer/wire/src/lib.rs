//! The text protocols and log formats of rcssserver. Nothing here does I/O.
#![doc(hidden)]

pub mod body;
pub mod clang;
pub mod coach_command;
pub mod compression;
pub mod config;
pub mod graphic;
pub mod init;
pub mod logs;
pub mod monitor;
pub mod names;
pub mod overview;
pub mod parameters;
pub mod player_command;
pub mod see;
pub mod sexp;
pub mod text;

/// The longest datagram that rcssserver reads, and that clients expect.
pub const MAX_DATAGRAM: usize = 8192;

/// A whole message that refuses a command, such as `(error unknown_command)`.
pub type Refusal = &'static str;

pub const ILLEGAL_FORM: Refusal = "(error illegal_command_form)";

/// Whether a character may be part of what a client says.
pub fn is_speakable(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b" ().+-*/?<>_".contains(&byte)
}
