//! A file of either format, as rows of text.

#[cfg(feature = "parquet")]
mod parquet;

use std::path::Path;

use fuss_sheets::{Cells, Column, Decimal, DecimalSurvey, Flaw, Result, Sheet};

use crate::keys::Keys;

pub trait Source: Send {
    fn columns(&self) -> &[Column];

    /// That which holds the time, if the format itself says.
    fn time_column(&self) -> Option<usize> {
        None
    }

    fn survey(&self, given: Option<Decimal>) -> DecimalSurvey;

    /// Gives the next row's line, or its number in a file that has none.
    fn read(&mut self, cells: &mut Cells) -> Result<Option<u64>>;
}

pub fn open(path: &Path, keys: &Keys) -> Result<Box<dyn Source>> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        #[cfg(feature = "parquet")]
        "parquet" | "pq" => Ok(Box::new(parquet::ParquetFile::open(path)?)),
        #[cfg(not(feature = "parquet"))]
        "parquet" | "pq" => Err(Flaw::at(
            0,
            "this program reads no Parquet. Give its libfuss the feature `parquet`.",
        )),
        "xlsx" | "xls" | "ods" => {
            Err(Flaw::at(0, "only CSV and Parquet can be played. Save the sheet as \"CSV UTF-8\"."))
        }
        _ => Ok(Box::new(Sheet::open(path, keys.header)?)),
    }
}

impl Source for Sheet {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn survey(&self, given: Option<Decimal>) -> DecimalSurvey {
        DecimalSurvey::new(given, self.is_separated_by_commas)
    }

    fn read(&mut self, cells: &mut Cells) -> Result<Option<u64>> {
        Sheet::read(self, cells)
    }
}
