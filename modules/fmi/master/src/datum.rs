//! The values of an FMU's variables.

use serde::{Deserialize, Serialize};

/// Every width of number is one of these two.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Item {
    Float(f64),
    Whole(i64),
    Flag(bool),
    Text(String),
    Bytes(Vec<u8>),
}

/// Floats are equal only if their bits are, so that a NaN is no news.
impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Float(one), Self::Float(other)) => one.to_bits() == other.to_bits(),
            (Self::Whole(one), Self::Whole(other)) => one == other,
            (Self::Flag(one), Self::Flag(other)) => one == other,
            (Self::Text(one), Self::Text(other)) => one == other,
            (Self::Bytes(one), Self::Bytes(other)) => one == other,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Datum {
    One(Item),
    /// An array, row by row.
    Many(Vec<Item>),
}

impl Datum {
    pub fn items(&self) -> &[Item] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }

    pub fn map_floats(&mut self, mut change: impl FnMut(f64) -> f64) {
        let items = match self {
            Self::One(item) => std::slice::from_mut(item),
            Self::Many(items) => items,
        };
        for item in items {
            if let Item::Float(float) = item {
                *float = change(*float);
            }
        }
    }
}

/// One of the types that an [`Item`] holds.
pub trait Plain: Default + Clone {
    fn into_item(self) -> Item;
    /// The default, if it holds another.
    fn from_item(item: &Item) -> Self;
}

macro_rules! plain {
    ($($plain:ty => $case:ident),+) => {$(
        impl Plain for $plain {
            fn into_item(self) -> Item {
                Item::$case(self)
            }

            fn from_item(item: &Item) -> Self {
                if let Item::$case(plain) = item { plain.to_owned() } else { Self::default() }
            }
        }
    )+};
}

plain!(f64 => Float, i64 => Whole, bool => Flag, String => Text, Vec<u8> => Bytes);
