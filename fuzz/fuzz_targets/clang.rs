//! The standard coach language.
#![no_main]

use fuss_soccer_model::Side;
use fuss_soccer_wire::{MAX_DATAGRAM, clang};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(advice) = clang::parse(text, Side::Left, 128) {
        assert!(advice.text.len() < MAX_DATAGRAM && !advice.text.contains(['\n', '\0']));
    }
});
