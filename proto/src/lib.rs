//! The gRPC contract of the FUSS kernel, and the schema of its files. The `.proto` files are the
//! public interface; the Rust generated from them serves `fskernel` and `libfuss` only.
#![doc(hidden)]

mod payload;

pub use self::fuss::data::v1 as data;
pub use self::fuss::kernel::v1 as kernel;
pub use self::fuss::recording::v1 as recording;
pub use self::payload::{Encode, Payload};

macro_rules! packages {
    ($($name:ident),+) => {$(
        pub mod $name {
            pub mod v1 {
                include!(concat!(env!("OUT_DIR"), "/fuss.", stringify!($name), ".v1.rs"));

                /// The package and its imports, as an encoded `FileDescriptorSet`.
                pub const DESCRIPTORS: &[u8] =
                    include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".descriptors"));
            }
        }
    )+};
}

mod fuss {
    packages!(data, kernel, recording);
}

/// The most that one value, row, message or saved state may hold.
pub const MAX_PAYLOAD_BYTES: usize = 128 << 20;

/// The most that one gRPC message may hold. tonic's own 4 MiB is less than one city map.
pub const MAX_MESSAGE_BYTES: usize = 1 << 30;

/// The largest HTTP/2 frame that either side takes. With the usual 16 KiB, a large block spends its
/// time in system calls.
pub const FRAME_BYTES: u32 = 256 << 10;
