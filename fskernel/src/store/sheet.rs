//! A block over time, as a CSV file with a column for each number or text in it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{iter, mem};

use fuss_proto::kernel::BlockKind;
use serde_json::Value;

use super::files::Claim;
use crate::kernel::Sample;

const LEADING: [&str; 3] = ["time", "step", "key"];
/// How protobuf's JSON spells the floats that are no numbers.
const NOT_FINITE: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// What `--log` is given.
#[derive(Clone, Debug)]
pub struct LogRequest {
    pub block: String,
    file: Option<PathBuf>,
}

impl FromStr for LogRequest {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (block, file) =
            text.split_once('=').map_or((text, None), |(b, file)| (b, Some(file.into())));
        crate::contract::check_name("block", block).map(|()| Self { block: block.into(), file })
    }
}

impl LogRequest {
    pub fn path(&self, run_dir: Option<&Path>) -> PathBuf {
        let named = || run_dir.unwrap_or(Path::new("")).join(self.block.replace('/', "_") + ".csv");
        self.file.clone().unwrap_or_else(named)
    }
}

pub struct Sheet {
    pub path: PathBuf,
    writer: csv::Writer<File>,
    /// Each column's place. An array may grow, and a field may come late.
    columns: BTreeMap<String, usize>,
    /// How many of them the file's first line names.
    headed: usize,
}

impl Sheet {
    pub fn create(claim: Claim) -> io::Result<Self> {
        let path = claim.path.clone();
        let writer = csv::WriterBuilder::new().flexible(true).from_writer(claim.into_empty_file()?);
        let columns = LEADING[..2].iter().map(|&name| name.into()).zip(0..).collect();
        Ok(Self { path, writer, columns, headed: 0 })
    }

    pub fn add(&mut self, sample: &Sample) -> io::Result<()> {
        let name = if LEADING.contains(&sample.block.as_str()) { "value" } else { &sample.block };
        for row in &sample.rows {
            let mut cells =
                vec![(sample.time_ns as f64 / 1e9).to_string(), sample.step.to_string()];
            if sample.kind == BlockKind::Table {
                self.fill(&mut cells, "key", &row.key.into());
            }
            if let Some(payload) = &row.payload {
                let json = sample.schema.to_json(payload).map_err(io::Error::other)?;
                self.fill(&mut cells, name, &json);
            }
            cells.resize(self.columns.len(), String::new());
            self.head_once()?;
            self.writer.write_record(cells)?;
        }
        Ok(())
    }

    fn fill(&mut self, cells: &mut Vec<String>, column: &str, json: &Value) {
        let cell = match json {
            Value::Null => return,
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.fill(cells, &format!("{column}.{index}"), item);
                }
                return;
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.fill(cells, &format!("{column}.{name}"), field);
                }
                return;
            }
            Value::String(text) if NOT_FINITE.contains(&text.as_str()) => text.clone(),
            Value::String(text) => as_cell(text),
            other => other.to_string(),
        };
        let next = self.columns.len();
        let place = *self.columns.entry(column.into()).or_insert(next);
        cells.resize(cells.len().max(place + 1), String::new());
        cells[place] = cell;
    }

    fn header(&self) -> impl Iterator<Item = String> + use<> {
        let by_place: BTreeMap<_, _> =
            self.columns.iter().map(|(name, &place)| (place, as_cell(name))).collect();
        by_place.into_values()
    }

    fn head_once(&mut self) -> io::Result<()> {
        if self.headed == 0 {
            self.headed = self.columns.len();
            self.writer.write_record(self.header())?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// If columns have come since the first line, writes the file anew with all of them.
    pub fn finish(mut self) -> io::Result<()> {
        self.head_once()?;
        self.flush()?;
        if self.headed == self.columns.len() {
            return Ok(());
        }
        let mut narrow = tempfile::tempfile()?;
        io::copy(&mut File::open(&self.path)?, &mut narrow)?;
        narrow.rewind()?;
        drop(mem::replace(&mut self.writer, csv::Writer::from_path(&self.path)?));
        self.writer.write_record(self.header())?;
        for row in csv::ReaderBuilder::new().flexible(true).from_reader(narrow).records() {
            self.writer
                .write_record(row?.iter().chain(iter::repeat("")).take(self.columns.len()))?;
        }
        self.flush()
    }
}

/// An apostrophe keeps a spreadsheet from taking text for a formula, a number or a truth value.
pub fn as_cell(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']);
    let is_ambiguous =
        is_formula || text.trim().parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    if is_ambiguous { format!("'{text}") } else { text.into() }
}
