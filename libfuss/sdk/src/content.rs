//! A module's own copy of one block.

use std::any::Any;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use fuss_proto::kernel::{BlockKind, Change};
use fuss_proto::{Encode, Payload};

use crate::{Data, Result};

struct Typed<T>(T);

impl<T: Data> Encode for Typed<T> {
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn least_bytes(&self) -> usize {
        self.0.least_bytes()
    }
}

pub fn payload_of(data: impl Data) -> Payload {
    Payload::from_typed(Typed(data))
}

/// A payload, and what it decodes to if it came as bytes.
pub struct Stored {
    payload: Payload,
    decoded: OnceCell<Box<dyn Any + Send>>,
}

impl Stored {
    pub fn new(payload: Payload) -> Self {
        Self { payload, decoded: OnceCell::new() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.payload.bytes()
    }

    pub fn get<T: Data>(&self) -> Result<&T> {
        if let Some(Typed(shared)) = self.payload.typed() {
            return Ok(shared);
        }
        if self.decoded.get().is_none() {
            let decoded = T::from_bytes(self.payload.bytes())
                .map_err(|error| format!("its content is no valid {}: {error}", T::TYPE_NAME))?;
            self.decoded.get_or_init(|| Box::new(decoded));
        }
        let decoded = self.decoded.get().and_then(|decoded| decoded.downcast_ref());
        Ok(decoded.ok_or("it is read as two different Rust types")?)
    }
}

/// One block. Only the part for its kind is used.
pub struct Content {
    pub(crate) value: Stored,
    pub(crate) rows: BTreeMap<u64, Stored>,
    pub(crate) messages: Vec<Stored>,
    kind: BlockKind,
    blank: fn() -> Payload,
    decode: fn(&Stored) -> Result,
}

impl Content {
    pub(crate) fn new<T: Data>(kind: BlockKind) -> Self {
        let blank = || payload_of(T::default());
        Self {
            value: Stored::new(blank()),
            rows: BTreeMap::new(),
            messages: Vec::new(),
            kind,
            blank,
            decode: |stored| stored.get::<T>().map(drop),
        }
    }

    pub(crate) fn apply(&mut self, Change { key, payload, .. }: Change) -> Result {
        match (self.kind, payload.map(Stored::new)) {
            (BlockKind::Table, None) => _ = self.rows.remove(&key),
            (BlockKind::Table, Some(row)) => {
                (self.decode)(&row)?;
                self.rows.insert(key, row);
            }
            (BlockKind::Channel, message) => self.messages.extend(message),
            (_, value) => self.value = value.unwrap_or_else(|| Stored::new((self.blank)())),
        }
        Ok(())
    }

    pub(crate) fn is_value(&self) -> bool {
        self.kind == BlockKind::Value
    }
}
