//! The first datagram of every kind of client.
#![no_main]

use fuss_soccer_wire::init::{self, PlayerInit};
use fuss_soccer_wire::monitor;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(PlayerInit::Init { team, .. }) = init::player(text) {
        assert!((1..=15).contains(&team.len()) && !team.contains(['(', ')', '"', ' ', '\n']));
    }
    init::coach(text).ok();
    init::trainer(text).ok();
    monitor::command::parse_init(text);
});
