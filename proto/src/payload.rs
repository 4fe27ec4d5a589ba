//! A block's content, as bytes or as a typed value.
//!
//! A typed value is encoded when its bytes are first needed. So modules in one process share it
//! with no encoding, and a value with many remote readers is encoded once.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use bytes::{Buf, BufMut, Bytes};
use prost::DecodeError;
use prost::encoding::{self, DecodeContext, WireType};

const DATA_FIELD: u32 = 1;

/// A typed value that can make its own bytes.
pub trait Encode: Any + Send + Sync {
    fn to_bytes(&self) -> Vec<u8>;

    /// At least this many, where that is cheap to tell.
    fn least_bytes(&self) -> usize;
}

/// Stands in for the generated `fuss.kernel.v1.Payload`. Clones share their content.
#[derive(Clone)]
pub struct Payload(Arc<Forms<dyn Encode>>);

struct Forms<T: ?Sized> {
    bytes: OnceLock<Bytes>,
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
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Self {
        Self(Arc::new(Forms { bytes: bytes.into().into(), typed: Untyped }))
    }

    pub fn from_typed(typed: impl Encode) -> Self {
        Self(Arc::new(Forms { bytes: OnceLock::new(), typed }))
    }

    pub fn bytes(&self) -> &Bytes {
        self.0.bytes.get_or_init(|| self.0.typed.to_bytes().into())
    }

    /// Its size, as far as that is known without encoding it.
    pub fn least_bytes(&self) -> usize {
        self.0.bytes.get().map_or_else(|| self.0.typed.least_bytes(), Bytes::len)
    }

    /// The value, if it was written in this process and is a `T`.
    pub fn typed<T: Encode>(&self) -> Option<&T> {
        (&self.0.typed as &dyn Any).downcast_ref()
    }
}

impl Default for Payload {
    fn default() -> Self {
        Self::from_typed(Untyped)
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
        self.bytes() == other.bytes()
    }
}

impl fmt::Debug for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes().fmt(f)
    }
}

impl prost::Message for Payload {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        encoding::bytes::encode(DATA_FIELD, self.bytes(), buffer);
    }

    fn merge_field(
        &mut self,
        field: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        if field != DATA_FIELD {
            return encoding::skip_field(wire_type, field, buffer, context);
        }
        // A copy: a slice of the stream's buffer would keep all of that alive with one small row.
        let mut bytes = Vec::new();
        encoding::bytes::merge(wire_type, &mut bytes, buffer, context)?;
        *self = Self::from_bytes(bytes);
        Ok(())
    }

    fn encoded_len(&self) -> usize {
        encoding::bytes::encoded_len(DATA_FIELD, self.bytes())
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}
