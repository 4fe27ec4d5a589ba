//! Typed names for blocks of shared memory.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use fuss_proto::Payload;
use fuss_proto::kernel::{self as proto, BlockKind, DownloadRequest, Row, UploadRequest};

use crate::content::{Content, Key, Seen, Stored};
use crate::{Data, Result, Rows, TextRows};

/// A [`Value`], [`Table`], [`TextTable`] or [`Channel`]. It only names the block, and is best made a `const`.
pub trait Block: Copy + sealed::Described {
    /// What the block holds.
    type Data: Data;
    /// What a download gives.
    type View<'a>;
    /// What a `Trial` downloads: a copy of the value, the rows or the messages.
    type Owned;
    /// What an upload takes.
    type Item;

    #[doc(hidden)]
    fn view(block: Seen<'_>) -> Result<Self::View<'_>>;

    #[doc(hidden)]
    fn owned<'a>(rows: impl Iterator<Item = (Key<'a>, Self::Data)>) -> Self::Owned;

    #[doc(hidden)]
    fn keyed<R>(item: Self::Item, then: impl FnOnce(Key, Self::Data) -> R) -> R;
}

pub(crate) mod sealed {
    pub trait Described {
        fn name(&self) -> &'static str;
        fn kind(&self) -> super::BlockKind;
        fn is_keyed_by_text(&self) -> bool;
        fn describe(&self) -> super::proto::Block;
    }
}

macro_rules! handle {
    ($(#[$doc:meta])* $handle:ident: $kind:ident, keyed_by_text: $by_text:literal) => {
        $(#[$doc])*
        pub struct $handle<T> {
            name: &'static str,
            transient: bool,
            unit: &'static str,
            holds: PhantomData<fn() -> T>,
        }

        impl<T> $handle<T> {
            /// Names the block. A scenario can give it another name in shared memory.
            pub const fn new(name: &'static str) -> Self {
                Self { name, transient: false, unit: "", holds: PhantomData }
            }

            /// The unit in which this module reads and writes the block's numbers, such as `kW`. They
            /// are converted for a module that gives another.
            pub const fn unit(self, unit: &'static str) -> Self {
                Self { unit, ..self }
            }
        }

        impl<T> Copy for $handle<T> {}

        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T: Data> sealed::Described for $handle<T> {
            fn name(&self) -> &'static str {
                self.name
            }

            fn kind(&self) -> BlockKind {
                BlockKind::$kind
            }

            fn is_keyed_by_text(&self) -> bool {
                $by_text
            }

            fn describe(&self) -> proto::Block {
                proto::Block {
                    name: self.name.into(),
                    kind: self.kind().into(),
                    type_name: T::type_name().into(),
                    keyed_by_text: $by_text,
                    unit: self.unit.into(),
                    transient: self.transient,
                    ..Default::default()
                }
            }
        }
    };
}

handle! {
    /// One `T`, which one member of a phase may write.
    Value: Value, keyed_by_text: false
}
handle! {
    /// `T`s by number. Only changed rows travel, and members of a phase may write different rows.
    Table: Table, keyed_by_text: false
}
handle! {
    /// The same by text, which may not be empty. The values that a module's instances write are such a table.
    TextTable: Table, keyed_by_text: true
}
handle! {
    /// `T`s that each reader gets once. A phase's messages are merged by writer's name, then as sent.
    Channel: Channel, keyed_by_text: false
}

impl<T> Value<T> {
    /// Leaves the value out of the digest. This is for addresses, paths and the like.
    pub const fn transient(self) -> Self {
        Self { transient: true, ..self }
    }
}

impl<T> Table<T> {
    /// Leaves the table out of the digest. This is for addresses, paths and the like.
    pub const fn transient(self) -> Self {
        Self { transient: true, ..self }
    }
}

impl<T> TextTable<T> {
    /// Leaves the table out of the digest. This is for addresses, paths and the like.
    pub const fn transient(self) -> Self {
        Self { transient: true, ..self }
    }
}

impl<T: Data> Block for Value<T> {
    type Data = T;
    type View<'a> = &'a T;
    type Owned = T;
    type Item = T;

    fn view(block: Seen<'_>) -> Result<&T> {
        block.value().get()
    }

    fn owned<'a>(rows: impl Iterator<Item = (Key<'a>, T)>) -> T {
        rows.last().map(|(_, value)| value).unwrap_or_default()
    }

    fn keyed<R>(value: T, then: impl FnOnce(Key, T) -> R) -> R {
        then(Key::NONE, value)
    }
}

impl<T: Data> Block for Table<T> {
    type Data = T;
    type View<'a> = Rows<'a, T>;
    type Owned = BTreeMap<u64, T>;
    type Item = (u64, T);

    fn view(block: Seen<'_>) -> Result<Rows<'_, T>> {
        Ok(Rows::of(block))
    }

    fn owned<'a>(rows: impl Iterator<Item = (Key<'a>, T)>) -> BTreeMap<u64, T> {
        rows.map(|(key, row)| (key.number(), row)).collect()
    }

    fn keyed<R>((key, row): (u64, T), then: impl FnOnce(Key, T) -> R) -> R {
        then(Key::Number(key), row)
    }
}

impl<T: Data> Block for TextTable<T> {
    type Data = T;
    type View<'a> = TextRows<'a, T>;
    type Owned = BTreeMap<String, T>;
    type Item = (String, T);

    fn view(block: Seen<'_>) -> Result<TextRows<'_, T>> {
        Ok(TextRows::of(block))
    }

    fn owned<'a>(rows: impl Iterator<Item = (Key<'a>, T)>) -> BTreeMap<String, T> {
        rows.map(|(key, row)| (key.name().into(), row)).collect()
    }

    fn keyed<R>((key, row): (String, T), then: impl FnOnce(Key, T) -> R) -> R {
        then(Key::Text(&key), row)
    }
}

impl<T: Data> Block for Channel<T> {
    type Data = T;
    type View<'a> = Vec<&'a T>;
    type Owned = Vec<T>;
    type Item = T;

    fn view(block: Seen<'_>) -> Result<Vec<&T>> {
        block.messages().iter().map(Stored::get).collect()
    }

    fn owned<'a>(rows: impl Iterator<Item = (Key<'a>, T)>) -> Vec<T> {
        rows.map(|(_, message)| message).collect()
    }

    fn keyed<R>(message: T, then: impl FnOnce(Key, T) -> R) -> R {
        then(Key::NONE, message)
    }
}

/// What declaring a block takes.
pub(crate) struct NewBlock {
    pub wire: proto::Block,
    pub content: Content,
    /// Or why its type has none.
    pub descriptors: std::result::Result<&'static [u8], String>,
}

impl NewBlock {
    pub fn of<B: Block>(block: B) -> Self {
        let wire = block.describe();
        Self { content: Content::new::<B::Data>(&wire), wire, descriptors: B::Data::descriptors() }
    }
}

/// As a tool would ask for it.
pub fn download_request(block: impl Block) -> DownloadRequest {
    DownloadRequest { block: block.name().into(), as_json: false }
}

/// What such a request has given.
pub fn decode_rows<B: Block>(rows: Vec<Row>) -> Result<B::Owned> {
    let rows = rows.iter().filter_map(|row| Some((row.key, row.payload.as_ref()?))).map(
        |(key, payload)| {
            let key = if payload.name().is_empty() {
                Key::Number(key)
            } else {
                Key::Text(payload.name())
            };
            Ok((key, B::Data::from_bytes(payload.bytes())?))
        },
    );
    Ok(B::owned(rows.collect::<Result<Vec<_>>>()?.into_iter()))
}

/// As a tool would write it.
pub fn upload_request<B: Block>(block: B, item: B::Item) -> UploadRequest {
    let row = |key: Key, data: B::Data| Row {
        key: key.number(),
        payload: Some(Payload::named(data.to_bytes(), key.name())),
    };
    UploadRequest {
        block: block.name().into(),
        type_name: B::Data::type_name().into(),
        rows: vec![B::keyed(item, row)],
    }
}
