//! The types that a block can hold.

use fuss_proto::data;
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
        0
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
    ($($plain:ty => $message:ident $(of $items:ty)?),+) => {$(
        impl Data for $plain {
            const TYPE_NAME: &'static str = concat!("fuss.data.v1.", stringify!($message));

            fn to_bytes(&self) -> Vec<u8> {
                data::$message { value: self.to_owned() }.encode_to_vec()
            }

            fn from_bytes(bytes: &[u8]) -> Result<Self> {
                Ok(data::$message::decode(bytes)?.value)
            }

            $(fn least_bytes(&self) -> usize {
                size_of_val::<$items>(self)
            })?
        }
    )+};
}

plain_data!(i64 => Integer, bool => Flag);
plain_data!(String => Text of str, Vec<u8> => Blob of [u8], Vec<f64> => Numbers of [f64]);

impl Data for f64 {
    const TYPE_NAME: &'static str = "fuss.data.v1.Number";

    fn to_bytes(&self) -> Vec<u8> {
        data::Number { value: Some(*self) }.encode_to_vec()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(data::Number::decode(bytes)?.value())
    }
}
