//! The part of `libfuss` with which modules are written and tested. It has no kernel, network or
//! command line, so a crate that only holds modules builds sooner on this.
#![warn(missing_docs)]

mod array;
mod block;
mod catalogue;
#[allow(missing_docs, reason = "only the bindings see any of it")]
mod content;
mod cycle;
mod data;
mod declaration;
#[doc(hidden)]
#[allow(missing_docs, reason = "it serves only the bindings")]
pub mod dynamic;
mod harness;
#[allow(missing_docs, reason = "only the bindings see any of it")]
mod instances;
mod link;
mod module;
mod panics;
mod parameters;
mod phase;
mod picture;
mod random;
#[doc(hidden)]
#[allow(missing_docs, reason = "it serves only `record_data!` and the bindings")]
pub mod record;
mod replica;
mod rows;
mod serve;
mod session;
mod stand;
mod turn;

pub use array::{Array, Element};
pub use block::{Block, Channel, Table, TextTable, Value};
pub use cycle::Cycle;
pub use data::Data;
pub use declaration::{Declaration, Membership};
#[doc(hidden)]
pub use fuss_proto::EDITION;
pub use fuss_text::did_you_mean;
pub use harness::Harness;
pub use link::{Due, Link};
pub use module::{Edge, Module};
pub use phase::Phase;
pub use picture::Picture;
/// For [`protobuf_data!`].
#[doc(hidden)]
pub use prost::Message;
pub use random::Random;
pub use rows::{Rows, TextRows};

/// What runs modules needs: the client, the stepper and the launcher.
#[doc(hidden)]
pub mod hosting {
    pub use crate::block::{decode_rows, download_request, upload_request};
    pub use crate::catalogue::{Catalogue, Maker};
    pub use crate::link::{Connection, Incoming};
    pub use crate::panics::without_panic;
    pub use crate::serve::{Hosted, serve};
    pub use crate::session::{End, failure};
}

/// Any error. Make one from text with `Err("what went wrong".into())`.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of a module's work.
pub type Result<T = ()> = std::result::Result<T, Error>;
