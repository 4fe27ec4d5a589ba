//! A third module, slotted in by tightness. The room and the heater are the thermostat's own files.
//!
//! `fuss check examples/open-window/scenario.toml` shows the order, and `fuss run` the effect.

#[path = "../thermostat/blocks.rs"]
mod blocks;
#[path = "../thermostat/heater.rs"]
mod heater;
#[path = "../thermostat/room.rs"]
mod room;
mod window;

fn main() -> std::process::ExitCode {
    libfuss::Program::new()
        .module::<room::Room>("room")
        .module::<heater::Heater>("heater")
        .module::<window::Window>("window")
        .main()
}
