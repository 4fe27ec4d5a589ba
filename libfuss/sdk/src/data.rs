//! The types that a block can hold.

use fuss_proto::flat::{Flat, Form};
use fuss_proto::{Payload, data};
use prost::Message;

use crate::Result;

/// What a block can hold: `f64`, `i64`, `bool`, `String`, `Vec<u8>`, `Vec<f64>`, an
/// [`Array`](crate::Array), a serde struct that [`record_data!`](crate::record_data) has been told of, or
/// a protobuf message that [`protobuf_data!`](crate::protobuf_data) has.
///
/// A value that nobody has written reads as the default.
pub trait Data: Default + Send + Sync + 'static {
    /// The full name of the protobuf message.
    const TYPE_NAME: &'static str;
    /// An encoded `FileDescriptorSet` that describes the message, so that tools can print it.
    const DESCRIPTORS: &'static [u8] = &[];

    /// The protobuf encoding. Equal values must give equal bytes, since the digest hashes them.
    fn to_bytes(&self) -> Vec<u8>;

    /// The reverse of [`Data::to_bytes`].
    fn from_bytes(bytes: &[u8]) -> Result<Self>;

    /// The encoding has at least this many bytes. It lets limits hold where nothing is encoded.
    #[doc(hidden)]
    fn least_bytes(&self) -> usize {
        self.flat().map_or(0, Flat::least_bytes)
    }

    /// Bytes and arrays go between the processes of one host as they lie in memory.
    #[doc(hidden)]
    fn flat(&self) -> Option<Flat<'_>> {
        None
    }

    /// `None` if that is the form of another type.
    #[doc(hidden)]
    fn from_flat(_: Flat) -> Option<Self> {
        None
    }

    /// For one that is sooner encoded than given memory of its own.
    #[doc(hidden)]
    fn short_payload(&self, _name: &str) -> Option<Payload> {
        None
    }

    /// A record's name and descriptors are made when they are first needed.
    #[doc(hidden)]
    fn type_name() -> &'static str {
        Self::TYPE_NAME
    }

    /// The error says why the type cannot be a record.
    #[doc(hidden)]
    fn descriptors() -> std::result::Result<&'static [u8], String> {
        Ok(Self::DESCRIPTORS)
    }
}

/// Lets blocks hold messages that prost generated.
///
/// ```
/// # use fuss_sdk as libfuss;
/// # #[derive(prost::Message)] struct Order {}
/// # const DESCRIPTORS: &[u8] = &[];
/// libfuss::protobuf_data!(DESCRIPTORS, "market.v1": Order);
/// ```
///
/// prost drops `-0.0` from a plain proto3 `double`, so the result would depend on whether the
/// value crossed a process boundary. Declare such fields `optional`, and use `btree_map` for maps.
#[macro_export]
macro_rules! protobuf_data {
    ($descriptors:expr, $package:literal: $($message:ident),+ $(,)?) => {$(
        impl $crate::Data for $message {
            const TYPE_NAME: &'static str = concat!($package, ".", stringify!($message));
            const DESCRIPTORS: &'static [u8] = $descriptors;

            fn to_bytes(&self) -> Vec<u8> {
                $crate::Message::encode_to_vec(self)
            }

            fn from_bytes(bytes: &[u8]) -> $crate::Result<Self> {
                Ok($crate::Message::decode(bytes)?)
            }
        }
    )+};
}

macro_rules! plain_data {
    (short $plain:ty => $message:ident) => {
        plain_data!($plain => $message {
            fn short_payload(&self, name: &str) -> Option<Payload> {
                Some(Payload::of_short(&data::$message { value: (*self).into() }, name))
            }
        });
    };
    (flat $item:ty => $message:ident) => {
        plain_data!(Vec<$item> => $message {
            fn flat(&self) -> Option<Flat<'_>> {
                Some(Flat::plain(Form::$message, bytemuck::cast_slice(self)))
            }

            fn from_flat(flat: Flat) -> Option<Self> {
                (flat.form == Form::$message).then(|| flat.read(<$item>::from_ne_bytes))
            }
        });
    };
    ($plain:ty => $message:ident { $($more:item)* }) => {
        impl Data for $plain {
            const TYPE_NAME: &'static str = concat!("fuss.data.v1.", stringify!($message));

            fn to_bytes(&self) -> Vec<u8> {
                data::$message { value: self.to_owned().into() }.encode_to_vec()
            }

            fn from_bytes(bytes: &[u8]) -> Result<Self> {
                let value = data::$message::decode(bytes)?.value;
                Ok(Option::from(value).unwrap_or_default())
            }

            $($more)*
        }
    };
}

plain_data!(short f64 => Number);
plain_data!(short i64 => Integer);
plain_data!(short bool => Flag);
plain_data!(flat u8 => Blob);
plain_data!(flat f64 => Numbers);
plain_data!(String => Text {
    fn least_bytes(&self) -> usize {
        self.len()
    }
});
