//! A block's content, as bytes or as a typed value.
//!
//! A typed value is encoded when its bytes are first needed. So modules in one process share it
//! with no encoding, and a value with many remote readers is encoded once. A few bytes are held in
//! place, since a table of numbers would otherwise spend its time in the allocator.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use bytes::{Buf, BufMut, Bytes};
use prost::DecodeError;
use prost::encoding::{self, DecodeContext, WireType};
use xxhash_rust::xxh3::xxh3_64;

use crate::flat::{Flat, Form, InStorage, Storage};

const DATA_FIELD: u32 = 1;
const NAME_FIELD: u32 = 2;
/// It makes a payload 32 bytes.
const ROOM_IN_PLACE: usize = 29;

/// The number by which a table that is keyed by text holds the row of this name.
pub fn key_of(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

/// A typed value that can make its own bytes.
pub trait Encode: Any + Send + Sync {
    fn to_bytes(&self) -> Vec<u8>;

    /// At least this many, where that is cheap to tell.
    fn least_bytes(&self) -> usize;

    /// If it is bytes or an array.
    fn flat(&self) -> Option<Flat<'_>> {
        None
    }
}

/// Stands in for the generated `fuss.kernel.v1.Payload`. Clones share their content.
#[derive(Clone)]
pub struct Payload(Held);

#[derive(Clone)]
enum Held {
    /// The name follows the data.
    InPlace {
        both: [u8; ROOM_IN_PLACE],
        data_end: u8,
        name_end: u8,
    },
    Shared(Arc<Forms<dyn Encode>>),
}

struct Forms<T: ?Sized> {
    bytes: OnceLock<Bytes>,
    /// The items of its flat form, once they have been copied for other processes.
    copy: OnceLock<Option<Arc<dyn Storage>>>,
    name: Box<str>,
    typed: T,
}

/// The typed form of what came as bytes.
struct Untyped;

impl Encode for Untyped {
    fn to_bytes(&self) -> Vec<u8> {
        Vec::new()
    }

    fn least_bytes(&self) -> usize {
        0
    }
}

impl Encode for InStorage {
    fn to_bytes(&self) -> Vec<u8> {
        self.view().to_bytes()
    }

    fn least_bytes(&self) -> usize {
        self.view().least_bytes()
    }

    fn flat(&self) -> Option<Flat<'_>> {
        Some(self.view())
    }
}

impl Payload {
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Into<Bytes>) -> Self {
        Self::named(bytes, "")
    }

    /// The name is empty, except in a table that is keyed by text.
    pub fn named(bytes: impl AsRef<[u8]> + Into<Bytes>, name: &str) -> Self {
        Self::in_place(bytes.as_ref(), name)
            .unwrap_or_else(|| Self::shared(bytes.into().into(), Untyped, name))
    }

    /// The same for bytes that are only lent.
    pub fn copied(bytes: &[u8], name: &str) -> Self {
        Self::in_place(bytes, name).unwrap_or_else(|| Self::named(bytes.to_vec(), name))
    }

    /// A `fuss.data.v1.Number`.
    pub fn of_number(number: f64, name: &str) -> Self {
        Self::of_short(&crate::data::Number { value: Some(number) }, name)
    }

    /// For a message of one number, with no allocation.
    pub fn of_short(message: &impl prost::Message, name: &str) -> Self {
        let mut bytes = [0; ROOM_IN_PLACE];
        let mut room = &mut bytes[..];
        message.encode_raw(&mut room);
        let length = ROOM_IN_PLACE - room.len();
        Self::copied(&bytes[..length], name)
    }

    pub fn from_typed(typed: impl Encode, name: &str) -> Self {
        Self::shared(OnceLock::new(), typed, name)
    }

    fn shared(bytes: OnceLock<Bytes>, typed: impl Encode, name: &str) -> Self {
        let forms = Forms { bytes, copy: OnceLock::new(), name: name.into(), typed };
        Self(Held::Shared(Arc::new(forms)))
    }

    fn in_place(data: &[u8], name: &str) -> Option<Self> {
        let (mut both, data_end, name_end) =
            ([0; ROOM_IN_PLACE], data.len(), data.len() + name.len());
        both.get_mut(data_end..name_end)?.copy_from_slice(name.as_bytes());
        both[..data_end].copy_from_slice(data);
        Some(Self(Held::InPlace { both, data_end: data_end as u8, name_end: name_end as u8 }))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            Held::InPlace { both, data_end, .. } => &both[..*data_end as usize],
            Held::Shared(forms) => forms.bytes(),
        }
    }

    #[inline]
    pub fn name(&self) -> &str {
        str::from_utf8(self.name_bytes()).unwrap_or_default()
    }

    #[inline]
    pub fn name_bytes(&self) -> &[u8] {
        match &self.0 {
            Held::InPlace { both, data_end, name_end } => {
                &both[*data_end as usize..*name_end as usize]
            }
            Held::Shared(forms) => forms.name.as_bytes(),
        }
    }

    /// Whether it has a name, and this is the key of that.
    pub fn is_row_at(&self, key: u64) -> bool {
        !self.name_bytes().is_empty() && xxh3_64(self.name_bytes()) == key
    }

    /// As it would be in another process.
    pub fn untyped(&self) -> Self {
        self.renamed(self.name())
    }

    fn renamed(&self, name: &str) -> Self {
        match &self.0 {
            Held::InPlace { .. } => Self::copied(self.bytes(), name),
            Held::Shared(forms) => Self::named(forms.encoded().clone(), name),
        }
    }

    /// Its size, as far as that is known without encoding it.
    #[inline]
    pub fn least_bytes(&self) -> usize {
        match &self.0 {
            Held::InPlace { data_end, .. } => *data_end as usize,
            Held::Shared(it) => it.bytes.get().map_or_else(|| it.typed.least_bytes(), Bytes::len),
        }
    }

    /// It is encoded only if it has no other flat form.
    #[inline]
    pub fn flat(&self) -> Flat<'_> {
        let typed = if let Held::Shared(forms) = &self.0 { forms.typed.flat() } else { None };
        typed.unwrap_or_else(|| Flat::plain(Form::Encoded, self.bytes()))
    }

    /// What `copy` has made of the flat form's items. It is called once, however many ask.
    pub fn copy_once(
        &self,
        copy: impl FnOnce() -> Option<Arc<dyn Storage>>,
    ) -> Option<&Arc<dyn Storage>> {
        let Held::Shared(forms) = &self.0 else { return None };
        forms.copy.get_or_init(copy).as_ref()
    }

    /// The value, if it was written in this process and is a `T`.
    pub fn typed<T: Encode>(&self) -> Option<&T> {
        let Held::Shared(forms) = &self.0 else { return None };
        (&forms.typed as &dyn Any).downcast_ref()
    }
}

impl Forms<dyn Encode> {
    fn bytes(&self) -> &[u8] {
        if let Some(bytes) = self.bytes.get() {
            return bytes;
        }
        let flat = self.typed.flat().filter(|flat| flat.form == Form::Encoded);
        flat.map_or_else(|| &self.encoded()[..], |flat| flat.items)
    }

    fn encoded(&self) -> &Bytes {
        self.bytes.get_or_init(|| self.typed.to_bytes().into())
    }
}

impl Default for Payload {
    #[inline]
    fn default() -> Self {
        Self(Held::InPlace { both: [0; ROOM_IN_PLACE], data_end: 0, name_end: 0 })
    }
}

impl Eq for Payload {}

impl Hash for Payload {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bytes().hash(hasher);
    }
}

impl PartialEq for Payload {
    fn eq(&self, other: &Self) -> bool {
        let (one, two) = (self.flat(), other.flat());
        let is_same = match one.form == two.form {
            true => (one.shape, one.items) == (two.shape, two.items),
            false => self.bytes() == other.bytes(),
        };
        is_same && self.name_bytes() == other.name_bytes()
    }
}

impl fmt::Debug for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}b\"{}\"", self.name(), self.bytes().escape_ascii())
    }
}

impl prost::Message for Payload {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        let mut put = |field, bytes: &[u8]| {
            encoding::encode_key(field, WireType::LengthDelimited, buffer);
            encoding::encode_varint(bytes.len() as u64, buffer);
            buffer.put_slice(bytes);
        };
        put(DATA_FIELD, self.bytes());
        if !self.name_bytes().is_empty() {
            put(NAME_FIELD, self.name_bytes());
        }
    }

    fn merge_field(
        &mut self,
        field: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        // Both are copied: a slice of the stream's buffer would keep all of that alive with one row.
        let short = short_field(wire_type, buffer.chunk());
        let text = short.filter(|_| field == NAME_FIELD).and_then(|it| str::from_utf8(it).ok());
        let length = match (field, short, text) {
            (DATA_FIELD, Some(data), _) => {
                *self = Self::copied(data, self.name());
                data.len()
            }
            (NAME_FIELD, _, Some(name)) => {
                *self = self.renamed(name);
                name.len()
            }
            (DATA_FIELD, ..) => {
                let mut data = Vec::new();
                encoding::bytes::merge(wire_type, &mut data, buffer, context)?;
                *self = Self::named(data, self.name());
                return Ok(());
            }
            (NAME_FIELD, ..) => {
                let mut name = String::new();
                encoding::string::merge(wire_type, &mut name, buffer, context)?;
                *self = self.renamed(&name);
                return Ok(());
            }
            _ => return encoding::skip_field(wire_type, field, buffer, context),
        };
        buffer.advance(1 + length);
        Ok(())
    }

    #[inline]
    fn encoded_len(&self) -> usize {
        let field = |length: usize| 1 + encoding::encoded_len_varint(length as u64) + length;
        let name = self.name_bytes().len();
        field(self.bytes().len()) + if name > 0 { field(name) } else { 0 }
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

/// The content of a field whose length is one byte, if the chunk has all of it.
fn short_field(wire_type: WireType, chunk: &[u8]) -> Option<&[u8]> {
    let (&length, rest) = chunk.split_first()?;
    rest.get(..length as usize).filter(|_| wire_type == WireType::LengthDelimited && length < 0x80)
}

#[test]
fn data_and_name_of_any_length_survive_the_wire() {
    use prost::Message;
    for (data, name) in
        [0, 9, 29, 30, 127, 128].into_iter().flat_map(|it| [0, 10, 15, 64].map(|n| (it, n)))
    {
        let (data, name) = (vec![200; data], "é".repeat(name));
        let wire = Payload::named(data.clone(), &name).encode_length_delimited_to_vec();
        let (first, second) = wire.split_at(wire.len() / 2);
        let read = Payload::decode_length_delimited(first.chain(second)).unwrap();
        assert_eq!((read.bytes(), read.name()), (&data[..], &name[..]));
    }
    assert!(Payload::decode(&[0x12, 1, 0xff][..]).is_err());
}
