//! Two modules that meet only in shared memory: a room, and a heater that keeps it warm.
//!
//! `fuss run examples/thermostat/scenario.toml`

mod blocks;
mod heater;
mod room;

fn main() -> std::process::ExitCode {
    libfuss::Program::new().module::<room::Room>("room").module::<heater::Heater>("heater").main()
}
