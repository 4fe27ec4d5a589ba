//! The variables that the launcher keeps from the processes that it starts.

use std::ffi::OsString;

/// Set for a program that has been handed a scenario: the folder in which the user typed.
pub const HANDED_OVER_IN: &str = "FUSS_HANDED_OVER_IN";

/// What `cargo run` has told this program of its own package. Another cargo that saw these would
/// take them for a change, and build the TLS library and all above it anew.
pub fn cargo_variables() -> impl Iterator<Item = OsString> {
    let is_cargo_s =
        |name: &[u8]| name.starts_with(b"CARGO_PKG_") || name.starts_with(b"CARGO_MANIFEST_");
    std::env::vars_os()
        .map(|(name, _)| name)
        .filter(move |name| is_cargo_s(name.as_encoded_bytes()))
}
