//! A module's connection to its kernel.

use std::path::PathBuf;
use std::time::Duration;

use fuss_client::Target;
use fuss_client::blocking::{self, InterruptCheck};
use fuss_sdk::Phase;
use fuss_sdk::dynamic::{self, Fault, Use};
use parking_lot::{Mutex, MutexGuard};
use pyo3::prelude::*;

use crate::convert::{Block, raise};

/// A phase's name, its step, its time in nanoseconds, the seed and the round.
type Call = (String, u64, u64, u64, u32);

#[pyclass(frozen)]
pub struct Member(Mutex<blocking::Member>);

/// Lets other threads run meanwhile, and Ctrl-C end the wait.
fn waiting<T: Send>(
    py: Python,
    wait: impl Send + FnOnce(InterruptCheck) -> dynamic::Result<T>,
) -> PyResult<T> {
    py.detach(|| wait(&mut || Ok(Python::attach(|py| py.check_signals())?))).map_err(raise)
}

impl Member {
    /// To wait here for a thread that needs the interpreter would hang both.
    fn lock(&self) -> dynamic::Result<MutexGuard<'_, blocking::Member>> {
        self.0.try_lock().ok_or_else(|| Fault::Usage("the link is busy waiting for a phase".into()))
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut blocking::Member) -> dynamic::Result<T>,
    ) -> PyResult<T> {
        self.lock().and_then(|mut member| work(&mut member)).map_err(raise)
    }
}

#[pymethods]
impl Member {
    #[new]
    fn new(
        py: Python,
        name: Option<&str>,
        kernel: Option<&str>,
        run_dir: Option<PathBuf>,
        credentials: Option<PathBuf>,
    ) -> PyResult<Self> {
        let connect = |check: InterruptCheck| {
            let target = Target::new(kernel, run_dir, credentials).map_err(Fault::Usage)?;
            blocking::Member::connect(name, &target, check)
        };
        waiting(py, connect).map(|member| Self(Mutex::new(member)))
    }

    #[staticmethod]
    fn is_launched() -> bool {
        fuss_client::environment::is_launched()
    }

    fn name(&self) -> PyResult<String> {
        self.with(|member| Ok(member.name().into()))
    }

    fn parameters(&self) -> PyResult<String> {
        self.with(|member| Ok(member.parameters().into()))
    }

    fn dates(&self) -> PyResult<Vec<String>> {
        self.with(|member| Ok(member.dates().into()))
    }

    fn keeps_no_state(&self) -> PyResult<()> {
        self.with(|member| member.keeps_no_state())
    }

    fn is_an_edge(&self) -> PyResult<()> {
        self.with(|member| member.is_an_edge())
    }

    fn handles_rounds(&self) -> PyResult<()> {
        self.with(|member| member.declaration().map(|me| me.handles_rounds()))
    }

    fn seed(&self) -> PyResult<u64> {
        self.with(|member| member.seed())
    }

    fn input_file(&self, path: PathBuf) -> PyResult<()> {
        self.with(|member| member.declaration().map(|me| me.input_file(path)))
    }

    fn declare_block(&self, block: Block, transient: bool, descriptors: &[u8]) -> PyResult<()> {
        self.with(|member| member.declare_block(block.shape(), transient, descriptors))
    }

    fn join_named(&self, name: &str) -> PyResult<usize> {
        self.with(|member| member.join_phase(Phase::named(name)))
    }

    fn join_timer(
        &self,
        name: &str,
        interval_ns: u64,
        offset_ns: u64,
        priority: i32,
    ) -> PyResult<usize> {
        let [interval, offset] = [interval_ns, offset_ns].map(Duration::from_nanos);
        self.with(|member| member.join_phase(Phase::timer_from(name, interval, offset, priority)))
    }

    fn join_event(&self, name: &str, priority: i32) -> PyResult<usize> {
        self.with(|member| member.join_phase(Phase::event_with_priority(name, priority)))
    }

    fn join_adjunct(
        &self,
        name: &str,
        mother: &str,
        after: bool,
        tightness: i32,
    ) -> PyResult<usize> {
        let place = if after { Phase::after } else { Phase::before };
        self.with(|member| member.join_phase(place(name, mother, tightness)))
    }

    fn join_request(&self, name: &str, channel: Block) -> PyResult<usize> {
        self.with(|member| member.join_request(name, channel.shape()))
    }

    fn reads(&self, phase: usize, block: Block) -> PyResult<()> {
        self.with(|member| member.uses(phase, Use::Reads, block.shape()))
    }

    fn writes(&self, phase: usize, block: Block) -> PyResult<()> {
        self.with(|member| member.uses(phase, Use::Writes, block.shape()))
    }

    fn wakes_on(&self, phase: usize, block: Block) -> PyResult<()> {
        self.with(|member| member.uses(phase, Use::WakesOn, block.shape()))
    }

    fn wants_rows(&self, table: Block, keys: Vec<u64>) -> PyResult<()> {
        self.with(|member| member.wants_rows(table.shape(), keys))
    }

    fn observes(&self, phase: usize) -> PyResult<()> {
        self.with(|member| member.observes(phase))
    }

    fn next_phase(&self, py: Python) -> PyResult<Option<Call>> {
        waiting(py, |check| {
            let mut member = self.lock()?;
            let cycle = member.next_phase(check)?.then(|| member.cycle()).transpose()?;
            Ok(cycle.map(|c| {
                (c.phase().into(), c.step(), c.time().as_nanos() as u64, c.seed(), c.round())
            }))
        })
    }

    fn value(&self, py: Python, block: Block) -> PyResult<Py<PyAny>> {
        self.with(|member| Ok(block.decode(py, member.value(block.shape())?)))?
    }

    fn row(&self, py: Python, block: Block, key: u64) -> PyResult<Option<Py<PyAny>>> {
        self.with(|member| Ok(member.row(block.shape(), key)?.map(|row| block.decode(py, row))))?
            .transpose()
    }

    fn keys(&self, block: Block) -> PyResult<Vec<u64>> {
        self.with(|member| Ok(member.keys(block.shape())?.collect()))
    }

    fn messages(&self, py: Python, block: Block) -> PyResult<Vec<Py<PyAny>>> {
        self.with(|member| {
            Ok(member.messages(block.shape())?.map(|one| block.decode(py, one)).collect())
        })?
    }

    /// `None` removes a row.
    fn upload(
        &self,
        block: Block,
        key: u64,
        item: Option<&Bound<PyAny>>,
        after_ns: u64,
    ) -> PyResult<()> {
        let content = item.map(|item| block.encode(item)).transpose()?;
        self.with(|member| member.upload(block.shape(), key, content, after_ns))
    }

    fn wake_at(&self, seconds: f64, now: f64) -> PyResult<()> {
        self.with(|member| member.wake_at(seconds, now))
    }

    fn wake_in(&self, seconds: f64) -> PyResult<()> {
        self.with(|member| member.wake_in(seconds))
    }

    fn ask_for_another_round(&self) -> PyResult<()> {
        self.with(|member| member.ask_for_another_round())
    }

    fn end_run(&self, outcome: String) -> PyResult<()> {
        self.with(|member| member.end_run(outcome))
    }

    fn save_state(&self, state: &[u8]) -> PyResult<()> {
        self.with(|member| member.save_state(state.into()))
    }

    fn saved_state(&self) -> PyResult<Option<Vec<u8>>> {
        self.with(|member| Ok(member.cycle()?.saved_state().map(Vec::from)))
    }

    fn finish(&self, py: Python) -> PyResult<()> {
        waiting(py, |check| self.lock()?.finish(check))
    }

    fn fail(&self, py: Python, message: &str, parameter: &str) -> PyResult<bool> {
        waiting(py, |_| self.lock().map(|mut member| member.fail(message, parameter)))
    }

    fn leave(&self, py: Python) -> PyResult<()> {
        waiting(py, |_| self.lock().map(|mut member| member.leave(None)))
    }
}
