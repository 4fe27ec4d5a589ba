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

impl Payload {
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Into<Bytes>) -> Self {
        Self::named(bytes, "")
    }

    /// The name is empty, except in a table that is keyed by text.
    pub fn named(bytes: impl AsRef<[u8]> + Into<Bytes>, name: &str) -> Self {
        Self::in_place(bytes.as_ref(), name).unwrap_or_else(|| {
            let bytes = bytes.into().into();
            Self(Held::Shared(Arc::new(Forms { bytes, name: name.into(), typed: Untyped })))
        })
    }

    /// The same for bytes that are only lent.
    pub fn copied(bytes: &[u8], name: &str) -> Self {
        Self::in_place(bytes, name).unwrap_or_else(|| Self::named(bytes.to_vec(), name))
    }

    /// A `fuss.data.v1.Number`, with no allocation.
    pub fn of_number(number: f64, name: &str) -> Self {
        let mut bytes = [0; 9];
        encoding::double::encode(1, &number, &mut &mut bytes[..]);
        Self::copied(&bytes, name)
    }

    pub fn from_typed(typed: impl Encode, name: &str) -> Self {
        Self(Held::Shared(Arc::new(Forms { bytes: OnceLock::new(), name: name.into(), typed })))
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
            Held::Shared(forms) => Self::named(forms.bytes().clone(), name),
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

    /// The value, if it was written in this process and is a `T`.
    pub fn typed<T: Encode>(&self) -> Option<&T> {
        let Held::Shared(forms) = &self.0 else { return None };
        (&forms.typed as &dyn Any).downcast_ref()
    }
}

impl Forms<dyn Encode> {
    fn bytes(&self) -> &Bytes {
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
        self.bytes() == other.bytes() && self.name_bytes() == other.name_bytes()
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
