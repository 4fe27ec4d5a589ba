//! A block's handle, and its contents between Python and their encoding.

use fuss_sdk::dynamic::{BlockKind, Key, Payload, Shape};
use fuss_sdk::{Array, Data};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyString};

use crate::convert::refusal;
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
    /// The bytes of its doubles.
    Numbers,
    /// Its shape, and the bytes of its items.
    Array(ArrayForm),
    Record(Py<Record>),
    /// Its encoding.
    Message,
}

struct ArrayForm {
    encode: fn(Vec<usize>, &[u8]) -> fuss_sdk::Result<Vec<u8>>,
    decode: fn(&[u8]) -> fuss_sdk::Result<ShapeAndItems>,
}

type ShapeAndItems = (Vec<usize>, Vec<u8>);

macro_rules! array_form {
    ($item:ty) => {
        array_form!($item, <$item>::from_ne_bytes, <$item>::to_ne_bytes)
    };
    ($item:ty, $from_bytes:expr, $to_bytes:expr) => {
        Form::Array(ArrayForm {
            encode: |shape, bytes| {
                Ok(Array::<$item>::new(
                    shape,
                    bytes.as_chunks().0.iter().copied().map($from_bytes).collect(),
                )?
                .to_bytes())
            },
            decode: |bytes| {
                let array = Array::<$item>::from_bytes(bytes)?;
                Ok((
                    array.shape().into(),
                    array.items().iter().copied().flat_map($to_bytes).collect(),
                ))
            },
        })
    };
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
            Array::<f64>::TYPE_NAME => array_form!(f64),
            Array::<f32>::TYPE_NAME => array_form!(f32),
            Array::<i64>::TYPE_NAME => array_form!(i64),
            Array::<i32>::TYPE_NAME => array_form!(i32),
            Array::<u8>::TYPE_NAME => array_form!(u8),
            Array::<bool>::TYPE_NAME => {
                array_form!(bool, |[byte]: [u8; 1]| byte != 0, |flag| [u8::from(flag)])
            }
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

    /// What makes the payload, once the row's name is known.
    pub fn encode(
        &self,
        item: &Bound<PyAny>,
    ) -> PyResult<impl FnOnce(&str) -> Option<Payload> + use<>> {
        let (bytes, mut number) = (|| item.extract::<&[u8]>(), None);
        let encoded = match &self.form {
            Form::Number => {
                number = Some(item.extract::<f64>()?);
                Vec::new()
            }
            Form::Integer => item.extract::<i64>()?.to_bytes(),
            Form::Flag => item.extract::<bool>()?.to_bytes(),
            Form::Text => item.extract::<String>()?.to_bytes(),
            Form::Blob => bytes()?.to_vec().to_bytes(),
            Form::Numbers => {
                Vec::from_iter(bytes()?.as_chunks().0.iter().copied().map(f64::from_ne_bytes))
                    .to_bytes()
            }
            Form::Array(array) => {
                let (shape, items): (_, Bound<PyBytes>) = item.extract()?;
                (array.encode)(shape, items.as_bytes()).map_err(refusal)?
            }
            Form::Record(record) => record.get().encode(item)?,
            Form::Message => bytes()?.into(),
        };
        Ok(move |name: &str| {
            Some(
                number.map_or_else(
                    || Payload::named(encoded, name),
                    |it| Payload::of_number(it, name),
                ),
            )
        })
    }

    pub fn decode(&self, py: Python, bytes: &[u8]) -> PyResult<Py<PyAny>> {
        let invalid = |error| {
            refusal(format!("block `{}` holds no valid {}: {error}", self.name, self.type_name))
        };
        match &self.form {
            Form::Number => f64::from_bytes(bytes).map_err(invalid)?.into_py_any(py),
            Form::Integer => i64::from_bytes(bytes).map_err(invalid)?.into_py_any(py),
            Form::Flag => bool::from_bytes(bytes).map_err(invalid)?.into_py_any(py),
            Form::Text => String::from_bytes(bytes).map_err(invalid)?.into_py_any(py),
            Form::Blob => {
                PyBytes::new(py, &Vec::<u8>::from_bytes(bytes).map_err(invalid)?).into_py_any(py)
            }
            Form::Numbers => {
                let doubles = Vec::<f64>::from_bytes(bytes)
                    .map_err(invalid)?
                    .into_iter()
                    .map(f64::to_ne_bytes);
                PyBytes::new(py, Vec::from_iter(doubles).as_flattened()).into_py_any(py)
            }
            Form::Array(array) => {
                let (shape, items) = (array.decode)(bytes).map_err(invalid)?;
                (shape, PyBytes::new(py, &items)).into_py_any(py)
            }
            Form::Record(record) => {
                crate::record::to_python(py, record.get().0.decode(bytes).map_err(invalid)?)
            }
            Form::Message => PyBytes::new(py, bytes).into_py_any(py),
        }
    }
}
