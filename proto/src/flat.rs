//! Bytes and arrays as they lie in memory, which is how processes on one host share large ones.
//!
//! Digests, files and other hosts still get the protobuf encoding, which is made when it is asked for.

use std::any::Any;
use std::sync::Arc;

use prost::Message;

use crate::{MAX_PAYLOAD_BYTES, data};

/// The message of `fuss.data.v1` that the items stand for. The numbers are told to other processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum Form {
    /// The items are the encoding itself, of any message.
    Encoded = 0,
    Blob = 1,
    Numbers = 2,
    Float64Array = 3,
    Float32Array = 4,
    Int64Array = 5,
    Int32Array = 6,
    Uint8Array = 7,
    BoolArray = 8,
}

/// Memory that stays as it is while it is held, and is aligned for any item.
pub trait Storage: Any + Send + Sync {
    fn bytes(&self) -> &[u8];
}

#[derive(Clone, Copy)]
pub struct Flat<'a> {
    pub form: Form,
    /// Empty unless the form is an array's.
    pub shape: &'a [usize],
    /// In this machine's byte order.
    pub items: &'a [u8],
    /// What holds the items, if a reader may keep that and need not copy them.
    pub storage: Option<&'a Arc<dyn Storage>>,
}

impl<'a> Flat<'a> {
    /// With no shape and no storage.
    pub fn plain(form: Form, items: &'a [u8]) -> Self {
        Self { form, shape: &[], items, storage: None }
    }

    /// Whether the items are whole, and as many as the shape has room for.
    pub fn is_whole(self) -> bool {
        let item_bytes = match self.form {
            Form::Encoded | Form::Blob => return true,
            Form::Numbers => return self.items.len().is_multiple_of(8),
            Form::Float64Array | Form::Int64Array => 8,
            Form::Float32Array | Form::Int32Array => 4,
            Form::Uint8Array | Form::BoolArray => 1_usize,
        };
        let room = self.shape.iter().try_fold(item_bytes, |room, &it| room.checked_mul(it));
        room == Some(self.items.len())
    }

    /// The encoding has at least this many bytes. Whole numbers take from one to ten each, and are encoded
    /// to find out where that decides whether they are within the limit.
    pub fn least_bytes(self) -> usize {
        let (count, most_each) = match self.form {
            Form::Int64Array => (self.items.len() / 8, 10),
            Form::Int32Array => (self.items.len() / 4, 5),
            Form::Uint8Array => (self.items.len(), 2),
            _ => return self.items.len(),
        };
        let is_in_doubt = (MAX_PAYLOAD_BYTES / most_each..=MAX_PAYLOAD_BYTES).contains(&count);
        if is_in_doubt { self.to_bytes().len() } else { count }
    }

    /// The protobuf encoding.
    pub fn to_bytes(self) -> Vec<u8> {
        let shape = self.shape.iter().map(|&length| length as u64).collect();
        macro_rules! array {
            ($message:ident, $item:expr) => {
                data::$message { value: self.read($item), shape }.encode_to_vec()
            };
        }
        match self.form {
            Form::Encoded => self.items.into(),
            Form::Blob => data::Blob { value: self.items.into() }.encode_to_vec(),
            Form::Numbers => data::Numbers { value: self.read(f64::from_ne_bytes) }.encode_to_vec(),
            Form::Float64Array => array!(Float64Array, f64::from_ne_bytes),
            Form::Float32Array => array!(Float32Array, f32::from_ne_bytes),
            Form::Int64Array => array!(Int64Array, i64::from_ne_bytes),
            Form::Int32Array => array!(Int32Array, i32::from_ne_bytes),
            Form::Uint8Array => array!(Uint8Array, |[byte]| u32::from(byte)),
            Form::BoolArray => array!(BoolArray, |[byte]| byte != 0),
        }
    }

    /// A copy of the items.
    pub fn read<T, const N: usize>(self, item: impl Fn([u8; N]) -> T) -> Vec<T> {
        self.items.as_chunks().0.iter().copied().map(item).collect()
    }
}

/// What another process has written, as a payload's typed form.
pub struct InStorage {
    pub form: Form,
    pub shape: Vec<usize>,
    pub storage: Arc<dyn Storage>,
}

impl InStorage {
    pub fn view(&self) -> Flat<'_> {
        let Self { form, shape, storage } = self;
        Flat { form: *form, shape, items: storage.bytes(), storage: Some(storage) }
    }
}

#[test]
fn whole_numbers_are_past_the_limit_if_their_encoding_is() {
    let shape = [MAX_PAYLOAD_BYTES / 10 + 1];
    let is_too_large = |byte| {
        let items = vec![byte; shape[0] * 8];
        let flat = Flat { shape: &shape, ..Flat::plain(Form::Int64Array, &items) };
        flat.least_bytes() > MAX_PAYLOAD_BYTES
    };
    assert!(is_too_large(0x7f) && !is_too_large(0));
}
