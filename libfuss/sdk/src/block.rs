//! Typed names for blocks of shared memory.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use fuss_proto::Payload;
use fuss_proto::kernel::{self as proto, BlockKind, DownloadRequest, Row, UploadRequest};

use crate::content::{Content, Stored};
use crate::{Data, Result};

/// A [`Value`], [`Table`] or [`Channel`]. It only names the block, and is best made a `const`.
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
    fn view(content: &Content) -> Result<Self::View<'_>>;

    #[doc(hidden)]
    fn owned(rows: Vec<(u64, Self::Data)>) -> Self::Owned;

    #[doc(hidden)]
    fn keyed(item: Self::Item) -> (u64, Self::Data);
}

pub(crate) mod sealed {
    pub trait Described {
        fn name(&self) -> &'static str;
        fn kind(&self) -> super::BlockKind;
        fn describe(&self) -> super::proto::Block;
    }
}

macro_rules! handle {
    ($(#[$doc:meta])* $handle:ident) => {
        $(#[$doc])*
        pub struct $handle<T> {
            name: &'static str,
            transient: bool,
            holds: PhantomData<fn() -> T>,
        }

        impl<T> $handle<T> {
            /// Names the block. A scenario can give it another name in shared memory.
            pub const fn new(name: &'static str) -> Self {
                Self { name, transient: false, holds: PhantomData }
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
                BlockKind::$handle
            }

            fn describe(&self) -> proto::Block {
                proto::Block {
                    name: self.name.into(),
                    kind: self.kind().into(),
                    type_name: T::TYPE_NAME.into(),
                    transient: self.transient,
                    ..Default::default()
                }
            }
        }
    };
}

handle! {
    /// One `T`, which one member of a phase may write.
    Value
}
handle! {
    /// `T`s by number. Only changed rows travel, and members of a phase may write different rows.
    Table
}
handle! {
    /// `T`s that each reader gets once. A phase's messages are merged by writer's name, then as sent.
    Channel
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

impl<T: Data> Block for Value<T> {
    type Data = T;
    type View<'a> = &'a T;
    type Owned = T;
    type Item = T;

    fn view(content: &Content) -> Result<&T> {
        content.value.get()
    }

    fn owned(mut rows: Vec<(u64, T)>) -> T {
        rows.pop().unwrap_or_default().1
    }

    fn keyed(value: T) -> (u64, T) {
        (0, value)
    }
}

impl<T: Data> Block for Table<T> {
    type Data = T;
    type View<'a> = Rows<'a, T>;
    type Owned = BTreeMap<u64, T>;
    type Item = (u64, T);

    fn view(content: &Content) -> Result<Rows<'_, T>> {
        Ok(Rows { rows: &content.rows, holds: PhantomData })
    }

    fn owned(rows: Vec<(u64, T)>) -> BTreeMap<u64, T> {
        rows.into_iter().collect()
    }

    fn keyed(row: (u64, T)) -> (u64, T) {
        row
    }
}

impl<T: Data> Block for Channel<T> {
    type Data = T;
    type View<'a> = Vec<&'a T>;
    type Owned = Vec<T>;
    type Item = T;

    fn view(content: &Content) -> Result<Vec<&T>> {
        content.messages.iter().map(Stored::get).collect()
    }

    fn owned(rows: Vec<(u64, T)>) -> Vec<T> {
        rows.into_iter().map(|(_, message)| message).collect()
    }

    fn keyed(message: T) -> (u64, T) {
        (0, message)
    }
}

/// As a tool would ask for it.
pub fn download_request(block: impl Block) -> DownloadRequest {
    DownloadRequest { block: block.name().into(), as_json: false }
}

/// What such a request has given.
pub fn decode_rows<B: Block>(rows: Vec<Row>) -> Result<B::Owned> {
    let decode =
        |row: Row| Ok((row.key, B::Data::from_bytes(row.payload.unwrap_or_default().bytes())?));
    rows.into_iter().map(decode).collect::<Result<_>>().map(B::owned)
}

/// As a tool would write it.
pub fn upload_request<B: Block>(block: B, item: B::Item) -> UploadRequest {
    let (key, data) = B::keyed(item);
    let rows = vec![Row { key, payload: Some(Payload::from_bytes(data.to_bytes())) }];
    UploadRequest { block: block.name().into(), type_name: B::Data::TYPE_NAME.into(), rows }
}

/// A table as it stood when the phase began.
// Rows are decoded as they arrive, so reading one cannot fail.
pub struct Rows<'a, T> {
    rows: &'a BTreeMap<u64, Stored>,
    holds: PhantomData<fn() -> T>,
}

impl<T> Copy for Rows<'_, T> {}

impl<T> Clone for Rows<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T: Data> Rows<'a, T> {
    /// The row with this key, if there is one.
    pub fn get(&self, key: u64) -> Option<&'a T> {
        self.rows.get(&key)?.get().ok()
    }

    /// All rows, in the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &'a T)> + use<'a, T> {
        self.rows.iter().filter_map(|(&key, row)| Some((key, row.get().ok()?)))
    }
}
