//! Faults and payloads, between Python and Rust.

use fuss_sdk::Data;
use fuss_sdk::dynamic::{Fault, Payload, payload_of};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyLookupError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

create_exception!(
    fuss_sim,
    Error,
    PyException,
    "The kernel could not be reached or was lost or, as a `RunError`, the run failed."
);
create_exception!(fuss_sim, RunError, Error, "The run has failed, or has dropped this module.");

/// What makes a payload, once its row's name is known.
pub type Unnamed = Box<dyn FnOnce(&str) -> Option<Payload>>;

pub fn unnamed(data: impl Data) -> Unnamed {
    Box::new(|name| Some(payload_of(data, name)))
}

pub fn refusal(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn raise(fault: Fault) -> PyErr {
    match fault {
        Fault::Block(text) => PyLookupError::new_err(text),
        Fault::Type(text) => PyTypeError::new_err(text),
        Fault::Time(text) => PyValueError::new_err(text),
        Fault::Usage(text) => PyRuntimeError::new_err(text),
        Fault::Connection(text) => Error::new_err(text),
        Fault::Run(text) => RunError::new_err(text),
        Fault::Interrupted(error) => {
            error.downcast().map_or_else(|other| Error::new_err(other.to_string()), |error| *error)
        }
    }
}
