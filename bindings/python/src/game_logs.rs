//! Soccer's logs, as arrays.

use std::path::PathBuf;

use fuss_soccer_arena::{self as arena, Demonstrations, STATE_SIZE};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::refusal;

/// The global state of each frame, and what is wrong with the log, if anything.
#[pyfunction]
pub fn read_game_log(
    py: Python,
    path: PathBuf,
) -> PyResult<(Bound<PyArray1<f64>>, Option<String>)> {
    let read = || -> fuss_sdk::Result<_> {
        let (mut log, mut states) = (fuss_soccer_game_log::open(&path)?, Vec::new());
        while log.next_frame() {
            let mut state = [0.0; STATE_SIZE];
            arena::put_state(&log.world, &mut state);
            states.extend(state);
        }
        Ok((states, log.flaw()))
    };
    let (states, flaw) = py.detach(read).map_err(refusal)?;
    Ok((states.into_pyarray(py), flaw))
}

/// The players, their observations, masks and commands, the states, and what is wrong with the logs.
#[pyfunction]
pub fn read_demonstrations<'py>(
    py: Python<'py>,
    logs: [PathBuf; 2],
    team: Option<&str>,
    how: &str,
    seed: u64,
) -> PyResult<Bound<'py, PyTuple>> {
    let (logs, how) = (logs.each_ref().map(PathBuf::as_path), crate::arena::interface(how)?);
    let it = py.detach(|| Demonstrations::read(logs, team, how, seed)).map_err(refusal)?;
    (
        Vec::from_iter(it.players.iter().map(|id| id.name())),
        it.observations.into_pyarray(py),
        it.masks.into_pyarray(py),
        it.commands.into_pyarray(py),
        it.states.into_pyarray(py),
        it.flaws,
    )
        .into_pyobject(py)
}
