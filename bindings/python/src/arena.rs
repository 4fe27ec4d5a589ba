//! The soccer worlds, for `fuss_sim.soccer`, which checks the arrays' shapes and the worlds' numbers.

use fuss_sdk::Data;
use fuss_soccer_arena::{self as arena, Command, Evidence, Interface, Outputs, STATE_SIZE, Task};
use fuss_soccer_model::Request;
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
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
        it.endings.into_pyarray(py),
        it.states.into_pyarray(py),
        it.seeds.into_pyarray(py),
        it.events.into_pyarray(py),
        it.last_touches.into_pyarray(py),
        it.deeds.into_pyarray(py),
    )
        .into_pyobject(py)
}

pub fn interface(json: &str) -> PyResult<Interface> {
    Interface::from_json(json).map_err(refusal)
}

#[pyclass(frozen, module = "fuss_sim._native")]
pub struct Arena {
    arena: Mutex<arena::Arena>,
    interface: Interface,
    worlds: usize,
    #[pyo3(get)]
    agents: Vec<&'static str>,
    #[pyo3(get)]
    observation_size: usize,
    #[pyo3(get)]
    team_size: usize,
}

#[pymethods]
impl Arena {
    /// World n has the task at `choices[n]`.
    #[new]
    fn new(
        tasks: Vec<String>,
        choices: Vec<usize>,
        how: &str,
        threads: usize,
        keep_episodes: bool,
    ) -> PyResult<Self> {
        let tasks = tasks
            .iter()
            .map(|task| Task::from_json(task).map_err(refusal))
            .collect::<PyResult<_>>()?;
        let arena = arena::Arena::new(tasks, &choices, interface(how)?, threads, keep_episodes)
            .map_err(refusal)?;
        Ok(Self {
            interface: arena.interface.clone(),
            worlds: choices.len(),
            agents: arena.agents.iter().map(|id| id.name()).collect(),
            observation_size: arena.interface.observation_size(),
            team_size: arena.interface.team_size,
            arena: arena.into(),
        })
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
        heads: Option<PyReadonlyArray1<i64>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (agents, count) = (self.agents.len(), self.worlds * self.agents.len());
        let (kinds, arguments) = (of_length(&kinds, count)?, of_length(&arguments, 2 * count)?);
        let heads = heads.map(|it| of_length(&it, 4 * count)).transpose()?.unwrap_or_default();
        let mut commands: Vec<Command> = Vec::with_capacity(count);
        for (index, (kind, arguments)) in kinds.into_iter().zip(arguments.as_chunks().0).enumerate()
        {
            let head = heads.as_chunks().0.get(index).copied().unwrap_or_default();
            commands.push(self.interface.command(kind, *arguments, head).map_err(|fault| {
                refusal(format!(
                    "world {}, agent {}: {fault}",
                    index / agents,
                    self.agents[index % agents]
                ))
            })?);
        }
        arrays(py, py.detach(|| self.arena.lock().step(&commands)))
    }

    fn end<'py>(
        &self,
        py: Python<'py>,
        chosen: PyReadonlyArray1<bool>,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let chosen = of_length(&chosen, self.worlds)?;
        Ok(py.detach(|| self.arena.lock().end(&chosen)).into_pyarray(py))
    }

    fn set_task(&self, py: Python, task: &str, chosen: PyReadonlyArray1<bool>) -> PyResult<()> {
        let chosen = of_length(&chosen, self.worlds)?;
        py.detach(|| self.arena.lock().set_task(Task::from_json(task)?, &chosen)).map_err(refusal)
    }

    /// That of a world's episode, and that of its next.
    fn tasks(&self, py: Python, world: usize) -> (String, String) {
        py.detach(|| self.arena.lock().tasks(world).map(|task| task.json.clone()).into())
    }

    fn snapshot(&self, py: Python, world: usize) -> Vec<u8> {
        py.detach(|| self.arena.lock().snapshot(world))
    }

    fn restore<'py>(
        &self,
        py: Python<'py>,
        snapshots: Vec<Option<PyBackedBytes>>,
        seeds: Option<PyReadonlyArray1<u64>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let seeds = seeds.map(|it| of_length(&it, self.worlds)).transpose()?;
        let snapshots = Vec::from_iter((0..self.worlds).map(|it| snapshots.get(it)?.as_deref()));
        arrays(
            py,
            py.detach(|| self.arena.lock().restore(&snapshots, seeds.as_deref()))
                .map_err(refusal)?,
        )
    }

    /// The number of a world's last step, and its plays, contacts and news.
    fn evidence(&self, world: usize) -> (u32, [Vec<Vec<u8>>; 3]) {
        fn encoded(messages: &[impl Data]) -> Vec<Vec<u8>> {
            messages.iter().map(Data::to_bytes).collect()
        }
        let arena = self.arena.lock();
        let (step, Evidence { plays, contacts, news }) = arena.evidence(world);
        (step, [encoded(plays), encoded(contacts), encoded(news)])
    }

    fn world(&self, world: usize) -> Vec<u8> {
        self.arena.lock().world(world).to_bytes()
    }

    fn request(&self, world: usize, request: &[u8]) -> PyResult<()> {
        Request::from_bytes(request)
            .and_then(|it| self.arena.lock().request(world, it))
            .map_err(refusal)
    }

    fn game_log(&self, py: Python, world: usize) -> String {
        py.detach(|| self.arena.lock().game_log(world))
    }
}
