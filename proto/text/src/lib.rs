//! Text for people, as all parts of FUSS write it: hints, and users' own words made safe to show.
//!
//! This crate is internal to FUSS, and any release may change it.

mod cell;
mod dates;
mod hint;
mod name;
mod order;
mod printable;

pub use cell::as_cell;
pub use dates::{dates_to_text, text_to_dates};
pub use hint::{did_you_mean, in_plain_words};
pub use name::{IN_BLOCK_NAMES, IN_NAMES, as_name};
pub use order::natural_order;
pub use printable::{printable, printable_line};
