//! The soccer worlds, for `fuss_sim.soccer`, which checks the arrays' shapes.

use std::net::ToSocketAddrs;
use std::path::PathBuf;

use fuss_soccer_arena::{self as arena, Command, Outputs, STATE_SIZE, Task};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use parking_lot::Mutex;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

fn refusal(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn of_length<T: numpy::Element + Copy>(
    array: &PyReadonlyArray1<T>,
    length: usize,
) -> PyResult<Vec<T>> {
    Some(array.to_vec()?)
        .filter(|it| it.len() == length)
        .ok_or_else(|| refusal("an array has the wrong size"))
}

fn arrays(py: Python, it: Outputs) -> PyResult<Bound<PyTuple>> {
    let per_agent =
        (it.observations.into_pyarray(py), it.masks.into_pyarray(py), it.rewards.into_pyarray(py));
    let ends = (it.terminated.into_pyarray(py), it.truncated.into_pyarray(py));
    (
        per_agent.0,
        per_agent.1,
        per_agent.2,
        ends.0,
        ends.1,
        it.states.into_pyarray(py),
        it.seeds.into_pyarray(py),
    )
        .into_pyobject(py)
}

#[pyclass(frozen, module = "fuss_sim._native")]
pub struct Arena {
    arena: Mutex<arena::Arena>,
    worlds: usize,
    #[pyo3(get)]
    agents: Vec<&'static str>,
    #[pyo3(get)]
    kinds: Vec<&'static str>,
    #[pyo3(get)]
    observation_size: usize,
}

#[pymethods]
impl Arena {
    #[new]
    fn new(
        task: &str,
        noisy: bool,
        skills: bool,
        worlds: usize,
        threads: usize,
        keep_episodes: bool,
    ) -> PyResult<Self> {
        let task = Task::from_json(task, noisy, skills).map_err(refusal)?;
        let (agents, observation_size) =
            (task.agents.iter().map(|id| id.name()).collect(), task.observation_size());
        let kinds = if skills { Command::SKILLS } else { Command::RAW }.into();
        let arena = arena::Arena::new(task, worlds, threads, keep_episodes).map_err(refusal)?;
        Ok(Self { arena: arena.into(), worlds, agents, kinds, observation_size })
    }

    fn reset<'py>(
        &self,
        py: Python<'py>,
        chosen: PyReadonlyArray1<bool>,
        seeds: Option<PyReadonlyArray1<u64>>,
        states: Option<PyReadonlyArray1<f64>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let chosen = of_length(&chosen, self.worlds)?;
        let seeds = seeds.map(|it| of_length(&it, self.worlds)).transpose()?;
        let states = states.map(|it| of_length(&it, self.worlds * STATE_SIZE)).transpose()?;
        if states.iter().flatten().any(|number| !number.is_finite()) {
            return Err(refusal("a state has a number that is not finite"));
        }
        arrays(
            py,
            py.detach(|| self.arena.lock().reset(&chosen, seeds.as_deref(), states.as_deref())),
        )
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        kinds: PyReadonlyArray1<i64>,
        arguments: PyReadonlyArray1<f64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (agents, count) = (self.agents.len(), self.worlds * self.agents.len());
        let (kinds, arguments) = (of_length(&kinds, count)?, of_length(&arguments, 2 * count)?);
        let command = |(index, (kind, arguments)): (usize, (i64, &[f64; 2]))| {
            let (world, agent) = (index / agents, self.agents[index % agents]);
            Command::new(kind, *arguments)
                .map_err(|fault| refusal(format!("world {world}, agent {agent}: {fault}")))
        };
        let commands = kinds.into_iter().zip(arguments.as_chunks().0).enumerate().map(command);
        let commands = commands.collect::<PyResult<Vec<_>>>()?;
        arrays(py, py.detach(|| self.arena.lock().step(&commands)))
    }

    fn snapshot(&self, py: Python, world: usize) -> PyResult<Vec<u8>> {
        let world = self.index(world)?;
        Ok(py.detach(|| self.arena.lock().snapshot(world)))
    }

    fn restore<'py>(
        &self,
        py: Python<'py>,
        snapshot: &[u8],
        chosen: PyReadonlyArray1<bool>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let chosen = of_length(&chosen, self.worlds)?;
        arrays(py, py.detach(|| self.arena.lock().restore(snapshot, &chosen)).map_err(refusal)?)
    }

    fn game_log(&self, py: Python, world: usize) -> PyResult<String> {
        let world = self.index(world)?;
        Ok(py.detach(|| self.arena.lock().game_log(world)))
    }
}

impl Arena {
    fn index(&self, world: usize) -> PyResult<usize> {
        let last = self.worlds.saturating_sub(1);
        (world < self.worlds)
            .then_some(world)
            .ok_or_else(|| refusal(format!("there is no world {world}. Give 0 to {last}.")))
    }
}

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
    let address = server.to_socket_addrs()?.min_by_key(|it| it.is_ipv6());
    let address = address.ok_or_else(|| refusal("that host has no address"))?;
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
            Err(error) => PyOSError::new_err(format!("cannot play on {address}: {error}")),
        }
    })
}

/// The global state of each frame, and what is wrong with the log, if anything.
#[pyfunction]
pub fn read_game_log(
    py: Python,
    path: PathBuf,
) -> PyResult<(Bound<PyArray1<f64>>, Option<String>)> {
    let read = || -> libfuss::Result<_> {
        let (mut log, mut states) = (fuss_sim::soccer::game_log::open(&path)?, Vec::new());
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
