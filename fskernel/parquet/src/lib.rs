//! A log as Parquet. That cannot be added to or read after a crash, so the run writes CSV, which is
//! converted at its end.
//!
//! This crate is internal to FUSS, and any release may change it.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use csv::StringRecord;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const TIME: &str = "time";
const DATE: &str = "date";

/// So many are in memory at once.
const CELLS_PER_GROUP: usize = 1 << 20;

/// What a column holds. Text that looks like anything else is marked in a log, so the cells tell.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Flag,
    Integer,
    Float,
    Date { is_utc: bool },
    Text,
}

pub fn convert(log: &Path, into: &File) -> Result {
    let mut rows = csv::Reader::from_path(log)?;
    let names = rows.headers()?.clone();
    let kinds = survey(&names, csv::Reader::from_path(log)?)?;
    let fields =
        names.iter().zip(&kinds).map(|(name, kind)| Ok(Arc::new(kind.field(unmarked(name))?)));
    let schema =
        Type::group_type_builder("log").with_fields(fields.collect::<Result<_>>()?).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(into, Arc::new(schema), Arc::new(properties))?;
    loop {
        let group = rows
            .records()
            .take(CELLS_PER_GROUP.div_ceil(names.len().max(1)))
            .collect::<csv::Result<Vec<_>>>()?;
        if group.is_empty() {
            return Ok(file.close().map(drop)?);
        }
        let mut columns = file.next_row_group()?;
        for (place, kind) in kinds.iter().enumerate() {
            let column = columns.next_column()?.ok_or("a column is missing")?;
            kind.write(
                column,
                &Vec::from_iter(group.iter().map(|row| row.get(place).unwrap_or_default())),
            )?;
        }
        columns.close()?;
    }
}

fn survey(names: &StringRecord, mut rows: csv::Reader<File>) -> Result<Vec<Kind>> {
    let mut kinds = Vec::from_iter(names.iter().map(|name| (name == TIME).then_some(Kind::Float)));
    for row in rows.records() {
        for ((known, name), cell) in
            kinds.iter_mut().zip(names).zip(&row?).filter(|(_, cell)| !cell.is_empty())
        {
            *known = Some(match (*known, Kind::of(name, cell)) {
                (Some(Kind::Float), Kind::Integer) | (Some(Kind::Integer), Kind::Float) => {
                    Kind::Float
                }
                (Some(known), found) if known != found => Kind::Text,
                (_, found) => found,
            });
        }
    }
    Ok(kinds.into_iter().map(|kind| kind.unwrap_or(Kind::Float)).collect())
}

fn unmarked(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// In microseconds, with whether it has a zone.
fn date(cell: &str) -> Option<(i64, bool)> {
    let pieces = Pieces::parse(cell).ok()?;
    let (local, offset) = (pieces.date().to_datetime(pieces.time()?), pieces.to_numeric_offset());
    Some((
        offset.unwrap_or(Offset::UTC).to_timestamp(local).ok()?.as_microsecond(),
        offset.is_some(),
    ))
}

impl Kind {
    fn of(name: &str, cell: &str) -> Self {
        match (name == DATE).then(|| date(cell)).flatten() {
            Some((_, is_utc)) => Self::Date { is_utc },
            None if cell.parse::<bool>().is_ok() => Self::Flag,
            None if cell.parse::<i64>().is_ok() => Self::Integer,
            // A float would lose its last digits.
            None if cell.parse::<u64>().is_ok() => Self::Text,
            None if cell.parse::<f64>().is_ok() => Self::Float,
            None => Self::Text,
        }
    }

    fn field(self, name: &str) -> Result<Type> {
        let (physical, logical) = match self {
            Self::Flag => (Physical::BOOLEAN, None),
            Self::Integer => (Physical::INT64, None),
            Self::Float => (Physical::DOUBLE, None),
            Self::Date { is_utc } => {
                (Physical::INT64, Some(LogicalType::timestamp(is_utc, TimeUnit::MICROS)))
            }
            Self::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
        Ok(field.with_repetition(Repetition::OPTIONAL).build()?)
    }

    fn write(self, column: SerializedColumnWriter, cells: &[&str]) -> Result {
        match self {
            Self::Flag => write::<BoolType>(column, cells, |cell| cell.parse().ok()),
            Self::Integer => write::<Int64Type>(column, cells, |cell| cell.parse().ok()),
            Self::Float => write::<DoubleType>(column, cells, |cell| cell.parse().ok()),
            Self::Date { .. } => write::<Int64Type>(column, cells, |cell| Some(date(cell)?.0)),
            Self::Text => write::<ByteArrayType>(column, cells, |cell| {
                (!cell.is_empty()).then(|| unmarked(cell).into())
            }),
        }
    }
}

fn write<T: DataType>(
    mut column: SerializedColumnWriter,
    cells: &[&str],
    value: impl Fn(&str) -> Option<T::T>,
) -> Result {
    let values = Vec::from_iter(cells.iter().map(|cell| value(cell)));
    let is_there = Vec::from_iter(values.iter().map(|value| i16::from(value.is_some())));
    column.typed::<T>().write_batch(
        &Vec::from_iter(values.into_iter().flatten()),
        Some(&is_there),
        None,
    )?;
    Ok(column.close()?)
}
