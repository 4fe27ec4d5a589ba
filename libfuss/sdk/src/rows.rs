//! A table as it stood when the phase began. Rows are decoded as they arrive, so reading cannot fail.

use std::marker::PhantomData;

use fuss_proto::key_of;

use crate::Data;
use crate::content::Seen;

macro_rules! rows {
    ($(#[$doc:meta])* $rows:ident) => {
        $(#[$doc])*
        pub struct $rows<'a, T> {
            table: Seen<'a>,
            holds: PhantomData<fn() -> T>,
        }

        impl<T> Copy for $rows<'_, T> {}

        impl<T> Clone for $rows<'_, T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<'a, T> $rows<'a, T> {
            pub(crate) fn of(table: Seen<'a>) -> Self {
                Self { table, holds: PhantomData }
            }
        }
    };
}

rows! {
    /// A table as it stood when the phase began.
    Rows
}
rows! {
    /// A table that is keyed by text, as it stood when the phase began.
    TextRows
}

impl<'a, T: Data> Rows<'a, T> {
    /// The row with this key, if there is one.
    pub fn get(&self, key: u64) -> Option<&'a T> {
        self.table.row(key)?.get().ok()
    }

    /// All rows, in the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &'a T)> + use<'a, T> {
        self.table.rows().filter_map(|(key, row)| Some((key, row.get().ok()?)))
    }
}

impl<'a, T: Data> TextRows<'a, T> {
    /// The row with this key, if there is one.
    pub fn get(&self, key: &str) -> Option<&'a T> {
        self.table.row(key_of(key))?.get().ok()
    }

    /// All rows, in the order of their keys: `house-2` comes before `house-10`.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a T)> + use<'a, T> {
        self.table.rows().filter_map(|(_, row)| Some((row.name(), row.get().ok()?)))
    }
}
