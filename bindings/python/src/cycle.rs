//! The base of Python's `Cycle`. It does the downloads and uploads of plain values itself, since those
//! are most of what many small instances do, and leaves all others to its subclass.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use fuss_sdk::dynamic::Key;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::block::Block;
use crate::member::Member;

#[pyclass(frozen, subclass, module = "fuss_sim._native")]
pub struct CycleBase {
    member: Py<Member>,
    is_open: AtomicBool,
    /// The first few that have been used, each with its handle.
    known: [OnceLock<(Py<PyAny>, Py<Block>)>; 16],
}

#[pymethods]
impl CycleBase {
    #[new]
    #[pyo3(signature = (member, *_rest))]
    fn new(member: Py<Member>, _rest: &Bound<PyTuple>) -> Self {
        Self { member, is_open: true.into(), known: Default::default() }
    }

    /// Reads a value, a table's rows, or the messages that are new on a channel.
    fn download(this: &Bound<Self>, block: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let py = this.py();
        match this.get().shortcut(block) {
            Some(plain) => this.get().member.get().value(py, plain),
            None => this.call_method1(intern!(py, "_download"), (block,)).map(Bound::unbind),
        }
    }

    /// Replaces a value, sends a message on a channel, or sets a table's row from `(key, row)`. A
    /// mapping replaces all of a table's rows.
    ///
    /// A message may arrive `after` some virtual time. Numbers are seconds.
    #[pyo3(signature = (block, item, *, after = None), text_signature = "($self, block, item, *, after=0)")]
    fn upload(
        this: &Bound<Self>,
        block: &Bound<PyAny>,
        item: &Bound<PyAny>,
        after: Option<&Bound<PyAny>>,
    ) -> PyResult<()> {
        match this
            .get()
            .shortcut(block)
            .filter(|plain| after.is_none() && plain.takes_as_it_is(item))
        {
            Some(plain) => {
                let payload = plain.encode(item)?;
                this.get()
                    .member
                    .get()
                    .with(|member| member.upload(plain.shape(), Key::NONE, 0, payload))
            }
            None => {
                this.call_method1(intern!(this.py(), "_upload"), (block, item, after)).map(drop)
            }
        }
    }

    /// Its member, until its phase is over.
    #[getter]
    fn _member(&self) -> Option<&Py<Member>> {
        self.is_open.load(Ordering::Relaxed).then_some(&self.member)
    }

    fn _close(&self) {
        self.is_open.store(false, Ordering::Relaxed);
    }
}

impl CycleBase {
    /// The handle of a plain value.
    fn shortcut(&self, block: &Bound<PyAny>) -> Option<&Block> {
        self._member()?;
        let place =
            self.known.iter().find(|place| place.get().is_none_or(|(known, _)| known.is(block)))?;
        if place.get().is_none() {
            let handle =
                block.getattr(intern!(block.py(), "_shortcut")).ok()?.cast_into_exact().ok()?;
            place.set((block.clone().unbind(), handle.unbind())).ok()?;
        }
        place.get().map(|(_, handle)| handle.get())
    }
}
