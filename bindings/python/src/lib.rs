//! `fuss_sim._native`: a module's connection, random numbers, soccer worlds, and the `fuss`
//! command. The package's Python files give them their public shape.

mod arena;
mod array;
mod block;
mod convert;
mod cycle;
mod game_logs;
mod matches;
mod member;
mod random;
mod record;

use std::ffi::OsString;

use fuss_sdk::{Data, Phase};
use fuss_soccer_model::{PlayMode, World};
use pyo3::prelude::*;

/// Runs `fuss` with these arguments, the first of which is its name. `own_command` starts it again.
#[pyfunction]
fn main(py: Python, own_command: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let code = fuss_sim::main(Some(own_command), arguments);
        (0..=u8::MAX).find(|&number| code == number.into()).unwrap_or(1)
    })
}

/// Ends the process as C's `exit` does, so that libraries close their files, but leaves Python as it is.
#[pyfunction]
fn exit_now() {
    std::process::exit(0)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("SOCCER_DESCRIPTORS", World::DESCRIPTORS)?;
    for (name, phase) in [
        ("SETUP", Phase::SETUP),
        ("RESTORE", Phase::RESTORE),
        ("SAVE", Phase::SAVE),
        ("LOAD", Phase::LOAD),
    ] {
        module.add(name, phase)?;
    }
    module.add("Error", py.get_type::<convert::Error>())?;
    module.add("RunError", py.get_type::<convert::RunError>())?;
    let modes = (1..).map_while(PlayMode::from_number).map(PlayMode::name);
    module.add("PLAY_MODES", Vec::from_iter(modes))?;
    module.add_class::<arena::Arena>()?;
    module.add("SOCCER_EVENTS", fuss_soccer_arena::EVENTS)?;
    module.add("SOCCER_ENDINGS", fuss_soccer_arena::ENDINGS)?;
    module.add("SOCCER_HEAD_CHOICES", fuss_soccer_arena::Interface::HEAD_CHOICES)?;
    module.add_function(wrap_pyfunction!(matches::play_soccer, module)?)?;
    module.add_function(wrap_pyfunction!(matches::play_soccer_team, module)?)?;
    module.add_function(wrap_pyfunction!(game_logs::read_game_log, module)?)?;
    module.add_function(wrap_pyfunction!(game_logs::read_demonstrations, module)?)?;
    module.add_class::<array::Items>()?;
    module.add_class::<block::Block>()?;
    module.add_class::<cycle::CycleBase>()?;
    module.add_class::<record::Record>()?;
    module.add_class::<member::Member>()?;
    module.add_class::<random::Random>()?;
    module.add_function(wrap_pyfunction!(exit_now, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
