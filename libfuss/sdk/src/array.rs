//! Arrays whose shape and element type travel with them.

use fuss_proto::data;
use prost::Message;

use crate::{Data, Result};

/// An array of `f64`, `f32`, `i64`, `i32`, `u8` or `bool` with any number of dimensions. In Python it
/// is a NumPy array. Until it is written, it is empty and has one dimension.
#[derive(Clone, Debug, PartialEq)]
pub struct Array<T> {
    shape: Vec<usize>,
    items: Vec<T>,
}

impl<T> Array<T> {
    /// The items come row by row. It fails unless there are as many as the shape has room for.
    pub fn new(shape: impl Into<Vec<usize>>, items: Vec<T>) -> Result<Self> {
        let shape = shape.into();
        match shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length)) {
            Some(count) if count == items.len() => Ok(Self { shape, items }),
            _ => {
                Err(format!("an array of shape {shape:?} cannot have {} items", items.len()).into())
            }
        }
    }

    /// The length of each dimension.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Row by row.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Self { shape: vec![0], items: Vec::new() }
    }
}

macro_rules! array_data {
    ($($item:ty => $message:ident),+) => {$(
        impl Data for Array<$item> {
            const TYPE_NAME: &'static str = concat!("fuss.data.v1.", stringify!($message));

            fn to_bytes(&self) -> Vec<u8> {
                let value = self.items.iter().map(|&item| item.into()).collect();
                let shape = self.shape.iter().map(|&length| length as u64).collect();
                data::$message { value, shape }.encode_to_vec()
            }

            fn from_bytes(bytes: &[u8]) -> Result<Self> {
                let data::$message { value, shape } = Message::decode(bytes)?;
                if bytes.is_empty() {
                    return Ok(Self::default());
                }
                let items = value.into_iter().map(TryInto::try_into).collect::<std::result::Result<_, _>>()?;
                Self::new(Vec::from_iter(shape.into_iter().map(|length| length as usize)), items)
            }

            fn least_bytes(&self) -> usize {
                self.items.len()
            }
        }
    )+};
}

array_data!(f64 => Float64Array, f32 => Float32Array, i64 => Int64Array, i32 => Int32Array);
array_data!(u8 => Uint8Array, bool => BoolArray);
