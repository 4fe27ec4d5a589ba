//! The commands of the trainer, coaches and monitors, team graphics included.
#![no_main]

use fuss_soccer_model::Side;
use fuss_soccer_wire::coach_command::{Role, parse};
use fuss_soccer_wire::monitor;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for role in [Role::Trainer, Role::Coach(Side::Left)] {
        if let Ok(command) = parse(text, role) {
            assert!(!command.confirmation(role).contains(['\n', '\0', '"']));
        }
    }
    monitor::command::parse(text, true).ok();
});
