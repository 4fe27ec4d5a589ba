//! Blocks, their contents and faults, between Python and Rust.

use fuss_sdk::Data;
use fuss_sdk::dynamic::{BlockKind, Fault, Shape};
use pyo3::exceptions::{PyException, PyLookupError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use pyo3::{IntoPyObjectExt, create_exception};

create_exception!(
    fuss_sim,
    Error,
    PyException,
    "The kernel could not be reached or was lost or, as a `RunError`, the run failed."
);
create_exception!(fuss_sim, RunError, Error, "The run has failed, or has dropped this module.");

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

/// A block's name, its kind as the contract numbers it, and its type's name.
#[derive(FromPyObject)]
pub struct Block(PyBackedStr, i32, PyBackedStr);

impl Block {
    pub fn shape(&self) -> Shape<'_> {
        let Self(name, kind, type_name) = self;
        Shape { name, kind: BlockKind::try_from(*kind).unwrap_or_default(), type_name }
    }

    /// An array is given as the bytes of its doubles, and a message as its encoding.
    pub fn encode(&self, item: &Bound<PyAny>) -> PyResult<Vec<u8>> {
        let bytes = || item.extract::<&[u8]>();
        Ok(match &*self.2 {
            f64::TYPE_NAME => item.extract::<f64>()?.to_bytes(),
            i64::TYPE_NAME => item.extract::<i64>()?.to_bytes(),
            bool::TYPE_NAME => item.extract::<bool>()?.to_bytes(),
            String::TYPE_NAME => item.extract::<String>()?.to_bytes(),
            Vec::<u8>::TYPE_NAME => bytes()?.to_vec().to_bytes(),
            Vec::<f64>::TYPE_NAME => {
                let doubles = bytes()?.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
                doubles.collect::<Vec<_>>().to_bytes()
            }
            _ => bytes()?.into(),
        })
    }

    /// The reverse of [`Self::encode`].
    pub fn decode(&self, py: Python, bytes: &[u8]) -> PyResult<Py<PyAny>> {
        match &*self.2 {
            f64::TYPE_NAME => self.plain::<f64>(bytes)?.into_py_any(py),
            i64::TYPE_NAME => self.plain::<i64>(bytes)?.into_py_any(py),
            bool::TYPE_NAME => self.plain::<bool>(bytes)?.into_py_any(py),
            String::TYPE_NAME => self.plain::<String>(bytes)?.into_py_any(py),
            Vec::<u8>::TYPE_NAME => {
                PyBytes::new(py, &self.plain::<Vec<u8>>(bytes)?).into_py_any(py)
            }
            Vec::<f64>::TYPE_NAME => {
                let doubles: Vec<_> =
                    self.plain::<Vec<f64>>(bytes)?.into_iter().map(f64::to_ne_bytes).collect();
                PyBytes::new(py, doubles.as_flattened()).into_py_any(py)
            }
            _ => PyBytes::new(py, bytes).into_py_any(py),
        }
    }

    fn plain<T: Data>(&self, bytes: &[u8]) -> PyResult<T> {
        T::from_bytes(bytes).map_err(|error| {
            PyValueError::new_err(format!("block `{}` holds no valid {}: {error}", self.0, self.2))
        })
    }
}
