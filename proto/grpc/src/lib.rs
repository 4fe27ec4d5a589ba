//! What both ends of a gRPC connection to a kernel need: the stubs, addresses and credentials.
//!
//! This crate is internal to FUSS, and any release may change it.
#![doc(hidden)]

mod address;
mod codec;
mod credentials;
mod socket;

pub use address::{ADDRESS_FILE, Address, local_runs};
pub use credentials::{CREDENTIALS_VARIABLE, Credentials};
pub use socket::{Peer, Socket};

include!(concat!(env!("OUT_DIR"), "/fuss.kernel.v1.rs"));

/// The largest HTTP/2 frame that either side takes. With the usual 16 KiB, a large block spends its
/// time in system calls.
pub const FRAME_BYTES: u32 = 256 << 10;
