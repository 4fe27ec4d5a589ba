//! A sweep's plan, its outcomes, and the table, summary and plot that follow from them.

mod design;
mod journal;
mod plan;
mod plot;
mod results;
mod summary;

pub use design::Design;
pub use journal::{Journal, Outcome, Outcomes};
pub use plan::{Axis, Column, FORMAT, Factor, Plan, RunName, hash_of};
pub use results::write_results;
pub use summary::{Summary, unquoted};
