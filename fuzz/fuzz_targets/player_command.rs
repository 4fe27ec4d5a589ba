//! A player's datagrams.
#![no_main]

use fuss_soccer_wire::is_speakable;
use fuss_soccer_wire::player_command::{PlayerCommand, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for command in parse(text) {
        if let Some(PlayerCommand::Say(words)) = command {
            assert!(words.bytes().all(is_speakable));
        }
    }
});
