//! The module behind a scenario's `data = FILE`: it plays a time series, each row at its time.
//!
//! The file is read three times, always as a stream: as far as it takes to see how it writes numbers
//! and dates, then to its end so that a flaw is named before the run, and then as it is played.
//!
//! This crate is internal to FUSS, and any release may change it.

mod dates;
mod keys;
mod player;
mod points;
mod source;
mod survey;
mod timeline;

pub use player::make;
