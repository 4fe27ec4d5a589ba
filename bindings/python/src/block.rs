//! A block's handle, and its contents between Python and their encoding.

use fuss_proto::flat::{self, Flat};
use fuss_sdk::dynamic::{BlockKind, Key, Payload, Shape, Stored};
use fuss_sdk::{Array, Data};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyString};

use crate::array::ArrayForm;
use crate::convert::{Unnamed, refusal, unnamed};
use crate::record::Record;

#[pyclass(frozen)]
pub struct Block {
    name: String,
    kind: BlockKind,
    keyed_by_text: bool,
    type_name: String,
    form: Form,
}

/// What Python gives and gets.
enum Form {
    Number,
    Integer,
    Flag,
    Text,
    Blob,
    /// A NumPy array of doubles, with one dimension.
    Numbers,
    Array(ArrayForm),
    Record(Py<Record>),
    /// Its encoding.
    Message,
}

#[pymethods]
impl Block {
    /// `kind` is as the contract numbers it.
    #[new]
    fn new(
        name: String,
        kind: i32,
        keyed_by_text: bool,
        type_name: String,
        record: Option<Py<Record>>,
    ) -> Self {
        let form = match &*type_name {
            f64::TYPE_NAME => Form::Number,
            i64::TYPE_NAME => Form::Integer,
            bool::TYPE_NAME => Form::Flag,
            String::TYPE_NAME => Form::Text,
            Vec::<u8>::TYPE_NAME => Form::Blob,
            Vec::<f64>::TYPE_NAME => Form::Numbers,
            Array::<f64>::TYPE_NAME => Form::Array(ArrayForm::of::<f64>()),
            Array::<f32>::TYPE_NAME => Form::Array(ArrayForm::of::<f32>()),
            Array::<i64>::TYPE_NAME => Form::Array(ArrayForm::of::<i64>()),
            Array::<i32>::TYPE_NAME => Form::Array(ArrayForm::of::<i32>()),
            Array::<u8>::TYPE_NAME => Form::Array(ArrayForm::of::<u8>()),
            Array::<bool>::TYPE_NAME => Form::Array(ArrayForm::of::<bool>()),
            _ => record.map_or(Form::Message, Form::Record),
        };
        Self {
            name,
            kind: BlockKind::try_from(kind).unwrap_or_default(),
            keyed_by_text,
            type_name,
            form,
        }
    }
}

impl Block {
    pub fn shape(&self) -> Shape<'_> {
        Shape {
            name: &self.name,
            kind: self.kind,
            type_name: &self.type_name,
            keyed_by_text: self.keyed_by_text,
        }
    }

    pub fn key<'a>(&self, key: &'a Bound<PyAny>) -> PyResult<Key<'a>> {
        if self.keyed_by_text {
            Ok(Key::Text(key.cast::<PyString>()?.to_str()?))
        } else {
            key.extract().map(Key::Number)
        }
    }

    /// Whether the item is of just the type that the block holds, and so needs no checking.
    pub fn takes_as_it_is(&self, item: &Bound<PyAny>) -> bool {
        match self.form {
            Form::Number => item.is_exact_instance_of::<PyFloat>(),
            Form::Flag => item.is_exact_instance_of::<PyBool>(),
            Form::Blob => item.is_exact_instance_of::<PyBytes>(),
            _ => false,
        }
    }

    pub fn encode(&self, item: &Bound<PyAny>) -> PyResult<Unnamed> {
        let bytes = || item.extract::<&[u8]>().map(Vec::from);
        let encoded = |bytes| Box::new(move |name: &str| Some(Payload::named(bytes, name)));
        Ok(match &self.form {
            Form::Number => unnamed(item.extract::<f64>()?),
            Form::Integer => unnamed(item.extract::<i64>()?),
            Form::Flag => unnamed(item.extract::<bool>()?),
            Form::Text => unnamed(item.extract::<String>()?),
            Form::Blob => unnamed(bytes()?),
            Form::Numbers => unnamed(item.cast::<PyArray1<f64>>()?.to_vec()?),
            Form::Array(array) => (array.encode)(item)?,
            Form::Record(record) => encoded(record.get().encode(item)?),
            Form::Message => encoded(bytes()?),
        })
    }

    pub fn decode(&self, py: Python, stored: &Stored) -> PyResult<Py<PyAny>> {
        let invalid = |error| {
            refusal(format!("block `{}` holds no valid {}: {error}", self.name, self.type_name))
        };
        match &self.form {
            Form::Number => stored.decode::<f64>().map_err(invalid)?.into_py_any(py),
            Form::Integer => stored.decode::<i64>().map_err(invalid)?.into_py_any(py),
            Form::Flag => stored.decode::<bool>().map_err(invalid)?.into_py_any(py),
            Form::Text => stored.decode::<String>().map_err(invalid)?.into_py_any(py),
            Form::Blob => match stored.flat() {
                Flat { form: flat::Form::Blob, items, .. } => PyBytes::new(py, items),
                _ => PyBytes::new(py, &stored.decode::<Vec<u8>>().map_err(invalid)?),
            }
            .into_py_any(py),
            Form::Numbers => {
                let doubles = stored.decode::<Vec<f64>>().map_err(invalid)?;
                PyArray1::from_vec(py, doubles).into_py_any(py)
            }
            Form::Array(array) => (array.decode)(stored).map_err(invalid)?.into_py_any(py),
            Form::Record(record) => crate::record::to_python(
                py,
                record.get().0.decode(stored.bytes()).map_err(invalid)?,
            ),
            Form::Message => PyBytes::new(py, stored.bytes()).into_py_any(py),
        }
    }
}
