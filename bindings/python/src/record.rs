//! A dataclass as a record. Python has checked its fields, and gives and gets them as a list.

use fuss_sdk::record::{self, Field, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::refusal;

#[pyclass(frozen)]
pub struct Record(pub record::Record);

#[pymethods]
impl Record {
    /// A field's layout is a type's name, `("list", layout)`, `("optional", layout)` or `(name, fields)`.
    #[new]
    fn new(name: &str, fields: Vec<(String, Bound<PyAny>)>) -> PyResult<Self> {
        let fields = fields.into_iter().map(|(name, layout)| Ok((name, field(&layout)?)));
        record::Record::new(name, fields.collect::<PyResult<_>>()?).map(Self).map_err(refusal)
    }

    /// Its type's name, and its descriptors.
    fn describe(&self) -> (String, Vec<u8>) {
        self.0.describe()
    }
}

impl Record {
    pub fn encode(&self, item: &Bound<PyAny>) -> PyResult<Vec<u8>> {
        Ok(self.0.encode(&fields_from_python(&self.0, item)?))
    }
}

fn field(layout: &Bound<PyAny>) -> PyResult<Field> {
    Ok(match layout.extract::<&str>() {
        Ok("float") => Field::Float(Value::F64),
        Ok("int") => Field::Integer(|number| Some(Value::I64(number))),
        Ok("bool") => Field::Flag,
        Ok("bytes") => Field::Bytes,
        Ok(_) => Field::Text,
        Err(_) => match layout.extract::<(String, Bound<PyAny>)>()? {
            (word, inner) if word == "list" => Field::List(Box::new(field(&inner)?)),
            (word, inner) if word == "optional" => Field::Optional(Box::new(field(&inner)?)),
            (name, fields) => Field::Record(Record::new(&name, fields.extract()?)?.0),
        },
    })
}

fn fields_from_python(record: &record::Record, item: &Bound<PyAny>) -> PyResult<Value> {
    let fields =
        record.fields().zip(item.try_iter()?).map(|(field, item)| from_python(field, &item?));
    fields.collect::<PyResult<_>>().map(Value::Seq)
}

fn from_python(field: &Field, item: &Bound<PyAny>) -> PyResult<Value> {
    Ok(match field {
        Field::Float(_) => Value::F64(item.extract()?),
        Field::Integer(_) => Value::I64(item.extract()?),
        Field::Flag => Value::Bool(item.extract()?),
        Field::Text | Field::Choice(_) => Value::Str(item.extract()?),
        Field::Bytes => Value::Bytes(item.extract::<&[u8]>()?.into()),
        Field::Record(record) => fields_from_python(record, item)?,
        Field::Optional(_) if item.is_none() => Value::Option(None),
        Field::Optional(inner) => Value::Option(Some(Box::new(from_python(inner, item)?))),
        Field::List(inner) => Value::Seq(
            item.try_iter()?.map(|one| from_python(inner, &one?)).collect::<PyResult<_>>()?,
        ),
    })
}

pub fn to_python(py: Python, value: Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::F64(number) => number.into_py_any(py),
        Value::I64(number) => number.into_py_any(py),
        Value::Bool(flag) => flag.into_py_any(py),
        Value::Str(text) => text.into_py_any(py),
        Value::Bytes(bytes) => PyBytes::new(py, &bytes).into_py_any(py),
        Value::Option(Some(inner)) => to_python(py, *inner),
        Value::Seq(items) => items
            .into_iter()
            .map(|item| to_python(py, item))
            .collect::<PyResult<Vec<_>>>()?
            .into_py_any(py),
        _ => Ok(py.None()),
    }
}
