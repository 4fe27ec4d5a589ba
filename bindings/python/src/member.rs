//! A module's connection to its kernel.

use std::path::PathBuf;
use std::thread::{self, ThreadId};
use std::time::Duration;

use fuss_client::Target;
use fuss_client::blocking::{self, InterruptCheck};
use fuss_proto::kernel::from_module::Kind;
use fuss_proto::kernel::{Change, Release, Uploads};
use fuss_sdk::Phase;
use fuss_sdk::dynamic::{self, Cell, Fault, Stored, Use};
use parking_lot::{Mutex, MutexGuard};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::block::Block;
use crate::convert::raise;

/// A phase's name, its step, its time in nanoseconds, the seed and the round.
type Call = (String, u64, u64, u64, u32);
type Entry = (String, String, Vec<Option<(String, String)>>);

#[pyclass(frozen)]
pub struct Member {
    member: Mutex<blocking::Member>,
    /// It needs no lock, and so serves one thread while another waits.
    outlet: Box<dyn Fn(Kind) + Send + Sync>,
    /// The thread that last waited for a phase.
    server: Mutex<Option<ThreadId>>,
}

fn call_of(member: &blocking::Member) -> dynamic::Result<Call> {
    member.cycle().map(|it| {
        (it.phase().into(), it.step(), it.time().as_nanos() as u64, it.seed(), it.round())
    })
}

/// Lets other threads run meanwhile, and Ctrl-C end the wait.
fn waiting<T: Send>(
    py: Python,
    wait: impl Send + FnOnce(InterruptCheck) -> dynamic::Result<T>,
) -> PyResult<T> {
    py.detach(|| wait(&mut || Ok(Python::attach(|py| py.check_signals())?))).map_err(raise)
}

impl Member {
    fn of(member: blocking::Member) -> Self {
        let outlet = member.outlet();
        Self {
            member: Mutex::new(member),
            outlet: Box::new(move |message| _ = outlet.send(message)),
            server: Mutex::default(),
        }
    }

    /// To wait here for a thread that needs the interpreter would hang both.
    fn lock(&self) -> dynamic::Result<MutexGuard<'_, blocking::Member>> {
        self.member
            .try_lock()
            .ok_or_else(|| Fault::Usage("the link is busy waiting for a phase".into()))
    }

    /// Only the thread that serves the link moves the connection, so that no other keeps that out.
    fn send(&self, py: Python, message: Kind) {
        (self.outlet)(message);
        if *self.server.lock() == Some(thread::current().id()) {
            py.detach(|| self.lock().into_iter().for_each(|mut member| member.flush()));
        }
    }

    pub fn with<T>(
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
            blocking::Member::connect(name, target, check)
        };
        waiting(py, connect).map(Self::of)
    }

    /// One in the program that has started its kernel.
    #[staticmethod]
    fn guest(py: Python, name: &str, kernel: &str) -> PyResult<Self> {
        let connect = |check: InterruptCheck| {
            let mut target = Target::new(Some(kernel), None, None).map_err(Fault::Usage)?;
            target.is_started = true;
            blocking::Member::connect(Some(name), target, check)
        };
        waiting(py, connect).map(Self::of)
    }

    /// One that is tested with no kernel.
    #[staticmethod]
    fn alone() -> Self {
        Self::of(blocking::Member::alone())
    }

    #[staticmethod]
    fn is_launched() -> bool {
        fuss_client::environment::is_launched()
    }

    fn name(&self) -> PyResult<String> {
        self.with(|member| Ok(member.own_name().into()))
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

    fn takes_any_interval(&self) -> PyResult<()> {
        self.with(|member| member.declaration().map(|me| me.takes_any_interval()))
    }

    fn interval(&self) -> PyResult<f64> {
        self.with(|member| member.interval())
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

    /// The file's columns, and each instance's name, place and cells. A cell is its text and its JSON.
    fn roster(&self) -> PyResult<Option<(Vec<String>, Vec<Entry>)>> {
        Ok(self.with(|member| member.roster())?.map(|roster| {
            let cell = |cell: &Option<Cell>| {
                cell.as_ref().map(|it| (it.text.clone(), it.value.to_string()))
            };
            let entries = roster.entries.iter().map(|it| {
                (it.name.clone(), roster.place_of(it), it.cells.iter().map(cell).collect())
            });
            (roster.columns.clone(), entries.collect())
        }))
    }

    fn begin_instance(&self, name: &str) -> PyResult<()> {
        self.with(|member| {
            member.begin_instance(name);
            Ok(())
        })
    }

    fn end_instance(&self) -> PyResult<()> {
        self.with(|member| member.end_instance())
    }

    fn declare_block(
        &self,
        block: &Block,
        unit: &str,
        transient: bool,
        descriptors: &[u8],
    ) -> PyResult<()> {
        self.with(|member| member.declare_block(block.shape(), unit, transient, descriptors))
    }

    fn uploads(&self, block: &Block) -> PyResult<u32> {
        self.with(|member| member.uploads(block.shape()))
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

    fn join_request(&self, name: &str, channel: &Block) -> PyResult<usize> {
        self.with(|member| member.join_request(name, channel.shape()))
    }

    fn reads(&self, phase: usize, block: &Block) -> PyResult<()> {
        self.with(|member| member.uses(phase, Use::Reads, block.shape()))
    }

    fn writes(&self, phase: usize, block: &Block) -> PyResult<()> {
        self.with(|member| member.uses(phase, Use::Writes, block.shape()))
    }

    fn wakes_on(&self, phase: usize, block: &Block) -> PyResult<()> {
        self.with(|member| member.uses(phase, Use::WakesOn, block.shape()))
    }

    fn wants_rows(&self, table: &Block, keys: Vec<Bound<PyAny>>) -> PyResult<()> {
        let keys = keys.iter().map(|key| Ok(table.key(key)?.number())).collect::<PyResult<_>>()?;
        self.with(|member| member.wants_rows(table.shape(), keys))
    }

    fn observes(&self, phase: usize) -> PyResult<()> {
        self.with(|member| member.observes(phase))
    }

    fn next_phase(&self, py: Python) -> PyResult<Option<Call>> {
        *self.server.lock() = Some(thread::current().id());
        waiting(py, |check| {
            let mut member = self.lock()?;
            member.next_phase(check)?.then(|| call_of(&member)).transpose()
        })
    }

    /// These five are for a member that is alone.
    fn rehearse(&self, phase: &str) -> PyResult<Call> {
        self.with(|member| member.rehearse(phase).and_then(|()| call_of(member)))
    }

    fn end_rehearsal(&self, commits: bool) -> PyResult<()> {
        self.with(|member| member.end_rehearsal(commits))
    }

    fn set_seed(&self, seed: u64) -> PyResult<()> {
        self.with(|member| member.set_seed(seed))
    }

    fn set_time(&self, step: u64, time_ns: u64) -> PyResult<()> {
        self.with(|member| member.set_time(step, Duration::from_nanos(time_ns)))
    }

    fn requests(&self) -> PyResult<(Option<String>, Option<f64>)> {
        self.with(|member| member.requests())
            .map(|(outcome, alarm)| (outcome, alarm.map(|it| it.as_nanos() as f64 / 1e9)))
    }

    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    /// The index of each instance that is due, whose turn it then is. A module with none has one turn.
    fn __next__(&self) -> PyResult<Option<usize>> {
        self.with(|member| member.next_turn())
    }

    fn value(&self, py: Python, block: &Block) -> PyResult<Py<PyAny>> {
        self.with(|member| Ok(block.decode(py, member.download(block.shape())?.value())))?
    }

    fn row(&self, py: Python, block: &Block, key: &Bound<PyAny>) -> PyResult<Option<Py<PyAny>>> {
        let key = block.key(key)?.number();
        self.with(|member| {
            Ok(member.download(block.shape())?.row(key).map(|row| block.decode(py, row)))
        })?
        .transpose()
    }

    fn count_rows(&self, block: &Block) -> PyResult<usize> {
        self.with(|member| Ok(member.download(block.shape())?.count_rows()))
    }

    fn keys(&self, py: Python, block: &Block) -> PyResult<Vec<Py<PyAny>>> {
        let is_text = block.shape().keyed_by_text;
        let key = |(number, row): (u64, &Stored)| {
            if is_text { row.name().into_py_any(py) } else { number.into_py_any(py) }
        };
        self.with(|member| Ok(member.download(block.shape())?.rows().map(key).collect()))?
    }

    /// A table's rows, or a channel's messages.
    fn items(&self, py: Python, block: &Block) -> PyResult<Vec<Py<PyAny>>> {
        self.with(|member| {
            let seen = member.download(block.shape())?;
            let all = seen.rows().map(|(_, row)| row).chain(seen.messages());
            Ok(all.map(|one| block.decode(py, one)).collect())
        })?
    }

    /// `key` is zero except in a table, where `None` removes the row.
    fn upload(
        &self,
        block: &Block,
        key: &Bound<PyAny>,
        item: Option<&Bound<PyAny>>,
        after_ns: u64,
    ) -> PyResult<()> {
        let (key, payload) = (block.key(key)?, item.map(|item| block.encode(item)).transpose()?);
        self.with(|member| member.upload(block.shape(), key, after_ns, |name| payload?(name)))
    }

    fn replace(&self, table: &Block) -> PyResult<()> {
        self.with(|member| member.replace(table.shape()))
    }

    fn hold(&self, reason: &str, deadline_ns: Option<u64>) -> PyResult<()> {
        self.with(|member| member.hold(reason, deadline_ns.map(Duration::from_nanos)))
    }

    /// `slot` is what `uploads` gave.
    fn upload_between(
        &self,
        py: Python,
        slot: u32,
        block: &Block,
        key: &Bound<PyAny>,
        item: &Bound<PyAny>,
    ) -> PyResult<()> {
        let key = block.key(key)?;
        let change = Change {
            block: slot,
            key: key.number(),
            payload: block.encode(item)?(key.name()),
            after_ns: 0,
        };
        self.send(py, Kind::Uploads(Uploads { changes: vec![change] }));
        Ok(())
    }

    fn release(&self, py: Python) {
        self.send(py, Kind::Release(Release { ahead: None }));
    }

    fn answer(&self, py: Python) -> PyResult<()> {
        waiting(py, |_| {
            let mut member = self.lock()?;
            member.answer().map(|()| member.flush())
        })
    }

    fn redial(&self, py: Python, as_before: bool) -> PyResult<()> {
        waiting(py, |check| self.lock()?.redial(as_before, check))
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
