//! Configuration files.
#![no_main]

use fuss_soccer_wire::config::statements;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(statements(text).all(|(line, _)| line >= 1));
});
