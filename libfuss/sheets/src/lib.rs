//! CSV files as people and spreadsheets save them, read as a stream. What cannot be told from the
//! file is an error that names the line, and the scenario's key that settles it.
//!
//! This crate is internal to FUSS, and any release may change it.

mod column;
mod header;
mod lines;
mod numbers;
mod sheet;

pub use column::Column;
pub use csv::StringRecord as Cells;
pub use numbers::{Decimal, DecimalSurvey, is_missing, truth};
pub use sheet::Sheet;

/// What is wrong with a file. `line` is zero if no line is.
#[derive(Debug)]
pub struct Flaw {
    pub line: u64,
    pub fault: String,
    /// The key that settles it, for a file that a scenario names.
    pub key_advice: String,
}

pub type Result<T = ()> = std::result::Result<T, Flaw>;

impl Flaw {
    pub fn at(line: u64, fault: impl ToString) -> Self {
        Self { line, fault: fault.to_string(), key_advice: String::new() }
    }

    pub fn settled_by(self, key_advice: impl ToString) -> Self {
        Self { key_advice: format!(" {}", key_advice.to_string()), ..self }
    }

    pub fn in_file(&self, file: &str) -> String {
        match self {
            Self { line: 0, fault, key_advice } => format!("{file}: {fault}{key_advice}"),
            Self { line, fault, key_advice } => format!("{file}:{line}: {fault}{key_advice}"),
        }
    }
}

/// A cell as a message shows it.
pub fn quoted(cell: &str) -> String {
    format!("{:?}", String::from_iter(cell.chars().take(60)))
}
