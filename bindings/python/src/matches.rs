//! Whole soccer matches: playing in one on a server, and reading the log of one.

use std::net::ToSocketAddrs;
use std::path::PathBuf;

use fuss_soccer_arena::{self as arena, Command, STATE_SIZE, Task};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::convert::refusal;

/// `policy` takes an agent's name, observation and mask, and gives a kind and two arguments.
#[pyfunction]
pub fn play_soccer(
    py: Python,
    task: &str,
    skills: bool,
    server: (String, u16),
    name: &str,
    policy: Py<PyAny>,
) -> PyResult<()> {
    let task = Task::from_json(task, true, skills).map_err(refusal)?;
    let name = fuss_soccer_wire::agent::team_name(name).map_err(refusal)?;
    // IPv4 sorts first, and rcssserver has nothing else.
    let address = server.to_socket_addrs().into_iter().flatten().min().ok_or_else(|| {
        PyOSError::new_err(format!("cannot find the host {:?}. Check `host`.", server.0))
    })?;
    let ask = |id: fuss_soccer_model::PlayerId, observation: Vec<f32>, mask: Vec<bool>| {
        let (kind, first, second) = Python::attach(|py| -> PyResult<(i64, f64, f64)> {
            py.check_signals()?;
            policy
                .call1(py, (id.name(), observation.into_pyarray(py), mask.into_pyarray(py)))?
                .extract(py)
        })?;
        Ok(Command::new(kind, [first, second]).map_err(refusal)?)
    };
    py.detach(|| arena::play(&task, address, &name, ask)).map_err(|error| {
        match error.downcast::<PyErr>() {
            Ok(raised) => *raised,
            Err(error) => PyOSError::new_err(format!("cannot play on {address}: {error}. Check `host` and `port`, and that no other team \
                 has this `name`.")),
        }
    })
}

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
