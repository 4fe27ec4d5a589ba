//! Compressed datagrams.
#![no_main]

use fuss_soccer_wire::MAX_DATAGRAM;
use fuss_soccer_wire::compression::{Inflater, compress};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(Inflater::default().inflate(bytes).is_none_or(|plain| plain.len() <= MAX_DATAGRAM));
    if (1..=MAX_DATAGRAM).contains(&bytes.len()) {
        assert_eq!(Inflater::default().inflate(&compress(1, bytes)).as_deref(), Some(bytes));
    }
});
