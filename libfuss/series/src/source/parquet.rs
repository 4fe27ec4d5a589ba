//! A Parquet file's rows, spelt as a clean CSV file would have them. Floats read back exactly.

use std::fmt::Write;
use std::fs::File;
use std::path::Path;

use fuss_sdk::hosting::without_panic;
use fuss_sheets::{Cells, Column, Decimal, DecimalSurvey, Flaw, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;
use serde_json::Value;

use super::Source;

const DAY_NS: i128 = 86_400_000_000_000;

pub struct ParquetFile {
    columns: Vec<Column>,
    stamps: Vec<Option<Stamp>>,
    /// Of the frame that pandas has saved.
    index: Option<usize>,
    rows: RowIter<'static>,
    count: u64,
    cell: String,
}

/// How a column's whole numbers stand for dates.
#[derive(Clone, Copy)]
struct Stamp {
    unit_ns: i128,
    is_utc: bool,
}

impl ParquetFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = without_panic(|| Ok(SerializedFileReader::new(File::open(path)?)?))
            .map_err(|it| unreadable(0, it))?;
        let fields = file.metadata().file_metadata().schema().get_fields();
        let notes = file.metadata().file_metadata().key_value_metadata().into_iter().flatten();
        let of_pandas =
            notes.filter(|note| note.key == "pandas").find_map(|note| note.value.as_ref());
        let of_pandas: Value =
            of_pandas.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let index = fields.iter().position(|field| of_pandas["index_columns"][0] == field.name());
        let columns = fields.iter().map(|field| column(field.name(), &of_pandas)).collect();
        let stamps = fields.iter().map(|field| Stamp::of(field)).collect();
        Ok(Self {
            columns,
            stamps,
            index,
            rows: RowIter::from_file_into(Box::new(file)),
            count: 0,
            cell: String::new(),
        })
    }
}

impl Source for ParquetFile {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// pandas puts a frame's index last.
    fn time_column(&self) -> Option<usize> {
        self.stamps.iter().position(Option::is_some).or(self.index)
    }

    fn survey(&self, _: Option<Decimal>) -> DecimalSurvey {
        DecimalSurvey::new(Some(Decimal::Point), true)
    }

    fn read(&mut self, cells: &mut Cells) -> Result<Option<u64>> {
        self.count += 1;
        let row = without_panic(|| Ok(self.rows.next().transpose()?))
            .map_err(|it| unreadable(self.count, it))?;
        let Some(row) = row else { return Ok(None) };
        cells.clear();
        for ((_, field), stamp) in row.get_column_iter().zip(&self.stamps) {
            self.cell.clear();
            spell(field, *stamp, &mut self.cell).map_err(|it| unreadable(self.count, it))?;
            cells.push_field(&self.cell);
        }
        Ok(Some(self.count))
    }
}

/// Parquet has no type for a duration, so only pandas's note gives its unit.
fn column(name: &str, of_pandas: &Value) -> Column {
    let noted =
        of_pandas["columns"].as_array().into_iter().flatten().find(|it| it["field_name"] == name);
    let unit = noted.and_then(|it| it["numpy_type"].as_str()?.strip_prefix("timedelta64"));
    Column::headed(&format!("{name}{}", unit.unwrap_or_default()))
}

impl Stamp {
    fn of(field: &Type) -> Option<Self> {
        let info = field.get_basic_info();
        let (unit_ns, is_utc) = match (info.logical_type_ref(), info.converted_type()) {
            (Some(LogicalType::Timestamp(it)), _) => match it.unit {
                TimeUnit::MILLIS => (1_000_000, it.is_adjusted_to_u_t_c),
                TimeUnit::MICROS => (1000, it.is_adjusted_to_u_t_c),
                TimeUnit::NANOS => (1, it.is_adjusted_to_u_t_c),
            },
            (_, ConvertedType::TIMESTAMP_MILLIS) => (1_000_000, true),
            (_, ConvertedType::TIMESTAMP_MICROS) => (1000, true),
            (_, ConvertedType::DATE) => (DAY_NS, false),
            // Spark's, which the library gives as milliseconds.
            _ if field.is_primitive() && field.get_physical_type() == Physical::INT96 => {
                (1_000_000, true)
            }
            _ => return None,
        };
        Some(Self { unit_ns, is_utc })
    }

    fn spell(self, count: i64, cell: &mut String) -> fuss_sdk::Result {
        let moment = Timestamp::from_nanosecond(i128::from(count) * self.unit_ns)?;
        Ok(write!(
            cell,
            "{}{}",
            TimeZone::UTC.to_datetime(moment),
            if self.is_utc { "Z" } else { "" }
        )?)
    }
}

fn spell(field: &Field, stamp: Option<Stamp>, cell: &mut String) -> fuss_sdk::Result {
    let written = match (field, stamp) {
        (
            Field::Long(count) | Field::TimestampMillis(count) | Field::TimestampMicros(count),
            Some(stamp),
        ) => {
            return stamp.spell(*count, cell);
        }
        (Field::Date(days), Some(stamp)) => return stamp.spell((*days).into(), cell),
        (Field::Null, _) => Ok(()),
        (Field::Double(number), _) => write!(cell, "{number:?}"),
        (Field::Float(number), _) => write!(cell, "{:?}", f64::from(*number)),
        (Field::Str(text), _) => cell.write_str(text),
        (other, _) => write!(cell, "{other}"),
    };
    Ok(written?)
}

fn unreadable(row: u64, error: fuss_sdk::Error) -> Flaw {
    Flaw::at(
        row,
        format!(
            "it cannot be read as Parquet with Snappy, Zstandard, gzip or no compression: {error}"
        ),
    )
}
