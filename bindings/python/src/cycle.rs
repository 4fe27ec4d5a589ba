//! The base of Python's `Cycle`. It does the downloads and uploads of plain values itself, since those
//! are most of what many small instances do, and leaves all others to its subclass.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use fuss_sdk::dynamic::{Key, Slot};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::block::Block;
use crate::member::Member;

#[pyclass(frozen, subclass, module = "fuss_sim._native")]
pub struct CycleBase {
    member: Py<Member>,
    is_open: AtomicBool,
    /// The first few plain values that have been used.
    known: [OnceLock<Known>; 16],
}

struct Known {
    block: Py<PyAny>,
    handle: Py<Block>,
    to_read: Option<Slot>,
    to_write: Option<Slot>,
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
        let Some(Known { handle, to_read: Some(slot), .. }) = this.get().look_up(block) else {
            return this.call_method1(intern!(py, "_download"), (block,)).map(Bound::unbind);
        };
        this.get()
            .member
            .get()
            .with(|member| Ok(handle.get().decode(py, member.download_at(*slot)?.value())))?
    }

    /// Replaces a value, sends a message on a channel, or sets a table's row from `(key, row)`. A
    /// mapping replaces all of a table's rows.
    ///
    /// A write may arrive `after` some virtual time. Numbers are seconds.
    #[pyo3(signature = (block, item, *, after = None), text_signature = "($self, block, item, *, after=0)")]
    fn upload(
        this: &Bound<Self>,
        block: &Bound<PyAny>,
        item: &Bound<PyAny>,
        after: Option<&Bound<PyAny>>,
    ) -> PyResult<()> {
        match this.get().look_up(block) {
            Some(Known { handle, to_write: Some(slot), .. })
                if after.is_none() && handle.get().takes_as_it_is(item) =>
            {
                let payload = handle.get().encode(item)?;
                this.get()
                    .member
                    .get()
                    .with(|member| member.upload_at(*slot, Key::NONE, 0, payload))
            }
            _ => this.call_method1(intern!(this.py(), "_upload"), (block, item, after)).map(drop),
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
    fn look_up(&self, block: &Bound<PyAny>) -> Option<&Known> {
        let member = self._member()?.get();
        let place = self
            .known
            .iter()
            .find(|place| place.get().is_none_or(|known| known.block.is(block)))?;
        if place.get().is_none() {
            let handle: Bound<Block> =
                block.getattr(intern!(block.py(), "_shortcut")).ok()?.cast_into_exact().ok()?;
            let shape = handle.get().shape();
            let (to_read, to_write) =
                member.with(|it| Ok((it.to_read(shape).ok(), it.to_write(shape).ok()))).ok()?;
            place
                .set(Known {
                    block: block.clone().unbind(),
                    handle: handle.unbind(),
                    to_read,
                    to_write,
                })
                .ok()?;
        }
        place.get()
    }
}
