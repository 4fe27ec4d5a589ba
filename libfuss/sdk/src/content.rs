//! A module's own copy of one block.

use std::any::Any;
use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::HashMap;
use fuss_proto::flat::Flat;
use fuss_proto::kernel::{self as proto, BlockKind, Change};
use fuss_proto::{Encode, Payload, key_of};
use fuss_text::natural_order;

use crate::{Data, Result};

struct Typed<T>(T);

impl<T: Data> Encode for Typed<T> {
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn least_bytes(&self) -> usize {
        self.0.least_bytes()
    }

    fn flat(&self) -> Option<Flat<'_>> {
        self.0.flat()
    }
}

/// The name is empty, except in a table that is keyed by text.
pub fn payload_of(data: impl Data, name: &str) -> Payload {
    data.short_payload(name).unwrap_or_else(|| Payload::from_typed(Typed(data), name))
}

/// Which row of a table is meant.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Number(u64),
    Text(&'a str),
}

impl<'a> Key<'a> {
    /// That of a value or a message.
    pub const NONE: Self = Self::Number(0);

    pub fn number(self) -> u64 {
        match self {
            Self::Number(number) => number,
            Self::Text(name) => key_of(name),
        }
    }

    pub fn name(self) -> &'a str {
        if let Self::Text(name) = self { name } else { "" }
    }
}

/// A payload, and what it decodes to if it came as bytes.
pub struct Stored {
    payload: Payload,
    decoded: OnceCell<Decoded>,
}

/// A table of numbers would spend its time on boxes.
enum Decoded {
    Number(f64),
    Integer(i64),
    Other(Box<dyn Any + Send>),
}

impl Decoded {
    fn of(data: impl Data) -> Self {
        let any: &dyn Any = &data;
        let number = any.downcast_ref().copied().map(Self::Number);
        let number = number.or(any.downcast_ref().copied().map(Self::Integer));
        number.unwrap_or_else(|| Self::Other(Box::new(data)))
    }

    fn get<T: Data>(&self) -> Option<&T> {
        match self {
            Self::Number(number) => (number as &dyn Any).downcast_ref(),
            Self::Integer(integer) => (integer as &dyn Any).downcast_ref(),
            Self::Other(other) => other.downcast_ref(),
        }
    }
}

impl Stored {
    pub fn new(payload: Payload) -> Self {
        Self { payload, decoded: OnceCell::new() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.payload.bytes()
    }

    pub fn flat(&self) -> Flat<'_> {
        self.payload.flat()
    }

    /// A copy for the caller, who may share a large array's items.
    pub fn decode<T: Data>(&self) -> Result<T> {
        T::from_flat(self.flat()).map_or_else(|| T::from_bytes(self.bytes()), Ok)
    }

    /// Its key, in a table that is keyed by text.
    pub fn name(&self) -> &str {
        self.payload.name()
    }

    pub fn get<T: Data>(&self) -> Result<&T> {
        if let Some(Typed(shared)) = self.payload.typed() {
            return Ok(shared);
        }
        if self.decoded.get().is_none() {
            let decoded = self
                .decode::<T>()
                .map_err(|error| format!("its content is no valid {}: {error}", T::TYPE_NAME))?;
            self.decoded.get_or_init(|| Decoded::of(decoded));
        }
        let decoded = self.decoded.get().and_then(Decoded::get);
        Ok(decoded.ok_or("it is read as two different Rust types")?)
    }
}

/// One block. Only the part for its kind is used, but to instances a value may have named rows too.
pub struct Content {
    value: Stored,
    is_written: bool,
    rows: HashMap<u64, Stored>,
    /// Their keys, if they are numbers.
    numbers: BTreeSet<u64>,
    /// Or else in the order of their names.
    order: OnceCell<Vec<u64>>,
    pub(crate) messages: Vec<Stored>,
    kind: BlockKind,
    keyed_by_text: bool,
    blank: fn() -> Payload,
    decode: fn(&Stored) -> Result,
}

impl Content {
    pub(crate) fn new<T: Data>(block: &proto::Block) -> Self {
        Self::with(block, || payload_of(T::default(), ""), |stored| stored.get::<T>().map(drop))
    }

    /// For a type that only the caller can decode.
    pub(crate) fn opaque(block: &proto::Block) -> Self {
        Self::with(block, Payload::default, |_| Ok(()))
    }

    fn with(block: &proto::Block, blank: fn() -> Payload, decode: fn(&Stored) -> Result) -> Self {
        let (rows, numbers, order, messages) = Default::default();
        let (value, kind, keyed_by_text) =
            (Stored::new(blank()), block.kind(), block.keyed_by_text);
        Self {
            value,
            is_written: false,
            rows,
            numbers,
            order,
            messages,
            kind,
            keyed_by_text,
            blank,
            decode,
        }
    }

    pub(crate) fn apply(&mut self, Change { key, payload, .. }: Change) -> Result {
        match (self.kind, payload.map(Stored::new)) {
            (BlockKind::Channel, message) => self.messages.extend(message),
            (BlockKind::Table, row) => {
                row.iter().try_for_each(self.decode)?;
                self.set_row(key, row);
            }
            (_, row) if key != 0 => self.set_row(key, row),
            (_, value) => {
                self.is_written = value.is_some();
                self.value = value.unwrap_or_else(|| Stored::new((self.blank)()));
            }
        }
        Ok(())
    }

    fn set_row(&mut self, key: u64, row: Option<Stored>) {
        let is_there = row.is_some();
        let was_there = match row {
            Some(row) => self.rows.insert(key, row).is_some(),
            None => self.rows.remove(&key).is_some(),
        };
        match (was_there, is_there) {
            (true, true) | (false, false) => {}
            _ if self.keyed_by_text || self.is_value() => _ = self.order.take(),
            (false, true) => _ = self.numbers.insert(key),
            (true, false) => _ = self.numbers.remove(&key),
        }
    }

    pub(crate) fn has_decoded(&self, key: u64) -> bool {
        self.rows.get(&key).is_some_and(|row| row.decoded.get().is_some())
    }

    pub(crate) fn is_value(&self) -> bool {
        self.kind == BlockKind::Value
    }

    fn in_order(&self, keys: impl Iterator<Item = u64>) -> Vec<u64> {
        let mut rows =
            Vec::from_iter(keys.filter_map(|key| Some((self.rows.get(&key)?.name(), key))));
        rows.sort_unstable_by(|(one, _), (other, _)| natural_order(one, other));
        rows.into_iter().map(|(_, key)| key).collect()
    }
}

/// A block as one module or instance has it.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub(crate) content: &'a Content,
    /// That of the instance, or zero.
    pub(crate) own_key: u64,
    /// The rows that the instance has asked for, where others may have asked for more.
    pub(crate) only: Option<&'a BTreeSet<u64>>,
}

impl<'a> Seen<'a> {
    pub fn value(self) -> &'a Stored {
        let own = (!self.content.rows.is_empty()).then(|| self.content.rows.get(&self.own_key));
        own.flatten().unwrap_or(&self.content.value)
    }

    /// A value's first write is news, even if it is zero.
    pub(crate) fn is_written(self) -> bool {
        self.content.is_written || self.content.rows.contains_key(&self.own_key)
    }

    pub fn row(self, key: u64) -> Option<&'a Stored> {
        self.content.rows.get(&key).filter(|_| self.only.is_none_or(|only| only.contains(&key)))
    }

    pub fn count_rows(self) -> usize {
        let all = self.content.rows.len();
        self.only.map_or(all, |only| only.iter().filter_map(|&key| self.row(key)).count())
    }

    /// In the order of their numbers, or of their names.
    pub fn rows(self) -> impl Iterator<Item = (u64, &'a Stored)> + use<'a> {
        let Self { content, only, .. } = self;
        let (mut all, mut listed, mut chosen) = (None, &[][..], Vec::new());
        match (only, content.keyed_by_text) {
            (None, false) => all = Some(&content.numbers),
            (None, true) => {
                listed =
                    content.order.get_or_init(|| content.in_order(content.rows.keys().copied()))
            }
            (Some(only), false) => chosen.extend(only),
            (Some(only), true) => chosen = content.in_order(only.iter().copied()),
        }
        let keys = all.into_iter().flatten().chain(listed).copied().chain(chosen);
        keys.filter_map(move |key| Some((key, self.row(key)?)))
    }

    pub fn messages(self) -> &'a [Stored] {
        &self.content.messages
    }
}
