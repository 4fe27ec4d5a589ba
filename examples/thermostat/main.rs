//! Two modules that meet only in shared memory: a room, and a heater that keeps it warm.
//!
//! `fuss run examples/thermostat/scenario.toml`, with `--watch` to see it.

mod blocks;
mod heater;
mod room;

use libfuss::{Picture, Program};

fn main() -> std::process::ExitCode {
    let picture = Picture::new(&[("main.js", include_str!("picture.js"))]).for_kind("room");
    let program = Program::new().module::<room::Room>("room").module::<heater::Heater>("heater");
    program.picture(picture).main()
}
