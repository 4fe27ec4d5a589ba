//! Write, test and launch the modules of a FUSS simulation.
//!
//! A [`Module`] declares the phases that it joins and the blocks of shared memory that it reads
//! and writes in each. The kernel then calls its `cycle`.
//!
//! ```
//! use std::time::Duration;
//! use libfuss::{Cycle, Declaration, Harness, Module, Phase, Value};
//!
//! const TEMPERATURE: Value<f64> = Value::new("temperature");
//!
//! #[derive(serde::Deserialize)]
//! struct Cup {
//!     cooling: f64,
//! }
//!
//! impl Module for Cup {
//!     fn declare(&self, me: &mut Declaration) {
//!         me.join_phase(Phase::timer("cool", Duration::from_secs(60))).updates(TEMPERATURE);
//!     }
//!
//!     fn cycle(&mut self, cycle: &mut Cycle) -> libfuss::Result {
//!         let temperature = cycle.download(TEMPERATURE)?;
//!         cycle.upload(TEMPERATURE, temperature * (1.0 - self.cooling))
//!     }
//! }
//!
//! // A test needs no kernel.
//! let mut test = Harness::new(Cup { cooling: 0.25 });
//! test.upload(TEMPERATURE, 80.0)?;
//! test.cycle("cool")?;
//! assert_eq!(*test.download(TEMPERATURE)?, 60.0);
//! # Ok::<(), libfuss::Error>(())
//! ```
//!
//! A [`Program`] gives a set of modules the commands `run`, `check`, `status` and the rest.
#![warn(missing_docs)]

mod block;
mod cycle;
mod data;
mod declaration;
#[doc(hidden)]
#[allow(missing_docs, reason = "it serves only the bindings")]
pub mod foreign;
mod harness;
#[allow(missing_docs, reason = "all but `Program` and `Trial` is internal")]
mod launch;
mod link;
mod module;
mod phase;
mod picture;
mod random;
mod replica;
mod session;

pub use block::{Block, Channel, Rows, Table, Value};
pub use cycle::Cycle;
pub use data::Data;
pub use declaration::{Declaration, Membership};
#[doc(hidden)]
pub use fskernel::EDITION;
#[doc(inline)]
pub use fskernel::did_you_mean;
pub use harness::Harness;
pub use launch::{Program, Trial};
pub use link::{Due, Link};
pub use module::{Edge, Module};
pub use phase::Phase;
pub use picture::Picture;
pub use random::Random;

/// What the `fuss` binary and the macros need, and nobody else.
#[doc(hidden)]
pub mod internal {
    pub use fskernel::signals::Reprieve;
    pub use fskernel::{
        Archive, Logging, Pace, Report, Scenario, as_cell, in_plain_words, print_error, read_toml,
        sweep, temporary_folder, write_atomically,
    };
    pub use prost::Message;

    pub use crate::launch::{
        Command, FLAW, Guard, Obstacle, Output, Run, RunOptions, attend, cargo_variables, client,
        confirm_commands, endpoint, exit_with,
    };
}

/// Any error. Make one from text with `Err("what went wrong".into())`.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of a module's work.
pub type Result<T = ()> = std::result::Result<T, Error>;
