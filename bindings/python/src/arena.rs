//! The soccer worlds, for `fuss_sim.soccer`, which checks the arrays' shapes and the worlds' numbers.

use fuss_soccer_arena::{self as arena, Command, Outputs, STATE_SIZE, Task};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::refusal;

fn of_length<T: numpy::Element + Copy>(
    array: &PyReadonlyArray1<T>,
    length: usize,
) -> PyResult<Vec<T>> {
    Some(array.to_vec()?)
        .filter(|it| it.len() == length)
        .ok_or_else(|| refusal("an array has the wrong size"))
}

fn arrays(py: Python, it: Outputs) -> PyResult<Bound<PyTuple>> {
    (
        it.observations.into_pyarray(py),
        it.masks.into_pyarray(py),
        it.rewards.into_pyarray(py),
        it.terminated.into_pyarray(py),
        it.truncated.into_pyarray(py),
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
            return Err(refusal(
                "`states` have a number that is not finite. Give 0 for what is unknown.",
            ));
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

    fn snapshot(&self, py: Python, world: usize) -> Vec<u8> {
        py.detach(|| self.arena.lock().snapshot(world))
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

    fn game_log(&self, py: Python, world: usize) -> String {
        py.detach(|| self.arena.lock().game_log(world))
    }
}
