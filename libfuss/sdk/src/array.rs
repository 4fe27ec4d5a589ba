//! Arrays whose shape and element type travel with them.

use std::fmt;
use std::sync::Arc;

use fuss_proto::data;
use fuss_proto::flat::{Flat, Form, Storage};
use fuss_shm::Buffer;
use prost::Message;

use self::sealed::{Casts, Sealed};
use crate::{Data, Result};

/// An array of `f64`, `f32`, `i64`, `i32`, `u8` or `bool` with any number of dimensions. In Python it
/// is a NumPy array. Until it is written, it is empty and has one dimension.
///
/// Modules on one machine read a large array in the memory where it was written, with no copy.
#[derive(Clone)]
pub struct Array<T> {
    shape: Vec<usize>,
    items: Items<T>,
}

#[derive(Clone)]
enum Items<T> {
    Own(Vec<T>),
    Shared(Arc<dyn Storage>, fn(&[u8]) -> &[T]),
}

/// What an [`Array`] in a block can hold: `f64`, `f32`, `i64`, `i32`, `u8` or `bool`.
pub trait Element: Copy + Send + Sync + 'static + Sealed {}

mod sealed {
    pub struct Casts<T> {
        pub read: fn(&[u8]) -> &[T],
        pub write: fn(&mut [u8]) -> &mut [T],
    }

    pub trait Sealed: Sized {
        /// None for `bool`, which not every byte is.
        const CASTS: Option<Casts<Self>>;
    }
}

impl<T> Array<T> {
    /// The items come row by row. It fails unless there are as many as the shape has room for.
    pub fn new(shape: impl Into<Vec<usize>>, items: Vec<T>) -> Result<Self> {
        Ok(Self { shape: checked(shape.into(), items.len())?, items: Items::Own(items) })
    }

    /// The length of each dimension.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Row by row.
    pub fn items(&self) -> &[T] {
        match &self.items {
            Items::Own(items) => items,
            Items::Shared(storage, read) => read(storage.bytes()),
        }
    }
}

impl<T: Element> Array<T> {
    /// As [`Array::new`], but the items go straight to where other processes will read them. That saves
    /// a large array its only copy.
    pub fn from_items(
        shape: impl Into<Vec<usize>>,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> Result<Self> {
        let items = items.into_iter();
        let shape = checked(shape.into(), items.len())?;
        let in_place = T::CASTS.and_then(|casts| {
            Some((casts, Buffer::new(items.len().checked_mul(size_of::<T>())?)?))
        });
        let Some((Casts { read, write }, mut buffer)) = in_place else {
            return Self::new(shape, items.collect());
        };
        let places = write(buffer.bytes_mut()).iter_mut();
        let count = places.zip(items).fold(0, |count, (place, item)| {
            *place = item;
            count + 1
        });
        Ok(Self { shape: checked(shape, count)?, items: Items::Shared(Arc::new(buffer), read) })
    }

    /// A copy of the parts, one after another along the first dimension. The others must agree.
    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let (mut parts, mut items) = (parts.into_iter().peekable(), Vec::new());
        let mut shape = vec![0];
        shape.extend(parts.peek().into_iter().flat_map(|first| first.shape.iter().skip(1)));
        for part in parts {
            let Some((rows, _)) = part.shape.split_first().filter(|(_, rest)| *rest == &shape[1..])
            else {
                let part = &part.shape;
                return Err(format!("an array of shape {part:?} cannot follow {shape:?}").into());
            };
            shape[0] = rows.saturating_add(shape[0]);
            items.extend_from_slice(part.items());
        }
        Self::new(shape, items)
    }
}

fn checked(shape: Vec<usize>, count: usize) -> Result<Vec<usize>> {
    match shape.iter().try_fold(1_usize, |room, &length| room.checked_mul(length)) {
        Some(room) if room == count => Ok(shape),
        _ => Err(format!("an array of shape {shape:?} cannot have {count} items").into()),
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Self { shape: vec![0], items: Items::Own(Vec::new()) }
    }
}

impl<T: PartialEq> PartialEq for Array<T> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.items() == other.items()
    }
}

impl<T: fmt::Debug> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Array").field("shape", &self.shape).field("items", &self.items()).finish()
    }
}

macro_rules! array_data {
    ($item:ty => $message:ident) => {
        array_data!(
            $item => $message,
            Some(Casts { read: bytemuck::cast_slice, write: bytemuck::cast_slice_mut }),
            <$item>::from_ne_bytes
        );
    };
    ($item:ty => $message:ident, $casts:expr, $from_bytes:expr) => {
        impl Element for $item {}

        impl Sealed for $item {
            const CASTS: Option<Casts<Self>> = $casts;
        }

        impl Data for Array<$item> {
            const TYPE_NAME: &'static str = concat!("fuss.data.v1.", stringify!($message));

            fn to_bytes(&self) -> Vec<u8> {
                self.flat().map(Flat::to_bytes).unwrap_or_default()
            }

            fn from_bytes(bytes: &[u8]) -> Result<Self> {
                let data::$message { value, shape } = Message::decode(bytes)?;
                if bytes.is_empty() {
                    return Ok(Self::default());
                }
                let items = value.into_iter().map(TryInto::try_into).collect::<std::result::Result<_, _>>()?;
                Self::new(Vec::from_iter(shape.into_iter().map(|length| length as usize)), items)
            }

            fn flat(&self) -> Option<Flat<'_>> {
                let storage = if let Items::Shared(it, _) = &self.items { Some(it) } else { None };
                let items = bytemuck::cast_slice(self.items());
                Some(Flat { form: Form::$message, shape: &self.shape, items, storage })
            }

            fn from_flat(flat: Flat) -> Option<Self> {
                let items = match flat.storage.zip(<$item>::CASTS) {
                    _ if flat.form != Form::$message => return None,
                    Some((storage, casts)) => Items::Shared(Arc::clone(storage), casts.read),
                    None => Items::Own(flat.read($from_bytes)),
                };
                Some(Self { shape: flat.shape.into(), items })
            }
        }
    };
}

array_data!(f64 => Float64Array);
array_data!(f32 => Float32Array);
array_data!(i64 => Int64Array);
array_data!(i32 => Int32Array);
array_data!(u8 => Uint8Array);
array_data!(bool => BoolArray, None, |[byte]| byte != 0);

#[test]
fn parts_are_joined_by_their_first_dimension_if_the_others_agree() -> Result {
    let (top, bottom) = (Array::from_items([1, 2], 0..2)?, Array::from_items([2, 2], 2..6)?);
    assert_eq!(Array::joined([&top, &bottom])?, Array::new([3, 2], vec![0, 1, 2, 3, 4, 5])?);
    assert_eq!(Array::<i32>::joined([])?, Array::default());
    let refusal = Array::joined([&top, &Array::from_items([2], 0..2)?]).unwrap_err();
    assert_eq!(refusal.to_string(), "an array of shape [2] cannot follow [1, 2]");
    assert!(Array::from_items([3], 0..2).is_err());
    Ok(())
}
