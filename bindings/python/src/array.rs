//! NumPy arrays in blocks. An upload is copied once, and a download not at all.

use std::any::Any;

use fuss_sdk::dynamic::Stored;
use fuss_sdk::{Array, Data, Element};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::convert::{Unnamed, refusal, unnamed};

pub struct ArrayForm {
    /// From its shape and its items, which lie side by side in one dimension.
    pub encode: fn(&Bound<PyAny>) -> PyResult<Unnamed>,
    pub decode: fn(&Stored) -> fuss_sdk::Result<Items>,
}

impl ArrayForm {
    pub fn of<T: Element + numpy::Element>() -> Self
    where
        Array<T>: Data,
    {
        Self {
            encode: |given| {
                let (shape, items): (Vec<usize>, PyReadonlyArray1<T>) = given.extract()?;
                let array = Array::from_items(shape, items.as_slice()?.iter().copied());
                array.map(unnamed).map_err(refusal)
            },
            decode: |stored| {
                let array = stored.decode::<Array<T>>()?;
                let address = array.items().as_ptr().expose_provenance();
                Ok(Items { shape: array.shape().into(), address, _array: Box::new(array) })
            },
        }
    }
}

/// The items stay at their address, as they are, for as long as this lives.
#[pyclass(frozen)]
pub struct Items {
    #[pyo3(get)]
    shape: Vec<usize>,
    #[pyo3(get)]
    address: usize,
    _array: Box<dyn Any + Send + Sync>,
}
