//! The gRPC contract of the FUSS kernel. The `.proto` files are the public interface; the Rust
//! generated from them serves `fskernel` and `libfuss` only.

mod payload;

#[doc(hidden)]
pub use payload::{Encode, Payload};

/// `fuss.kernel.v1`
#[doc(hidden)]
pub mod kernel {
    tonic::include_proto!("fuss.kernel.v1");
}

/// `fuss.data.v1`
#[doc(hidden)]
pub mod data {
    tonic::include_proto!("fuss.data.v1");

    /// The package as an encoded `FileDescriptorSet`.
    pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/data.descriptors"));
}

/// The most that one gRPC message may hold. tonic's own 4 MiB is less than one city map.
#[doc(hidden)]
pub const MAX_MESSAGE_BYTES: usize = 256 << 20;
