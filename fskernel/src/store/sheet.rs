//! A block over time, as the rows of a CSV file with a column for each number or text in it.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use fskernel_core::{BlockError, Sample, Schema, hash_parts};
use fuss_proto::kernel::BlockKind;
use fuss_proto::recording::mark;
use fuss_text::as_cell;
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3;

pub const FIRST_COLUMNS: [&str; 2] = ["time", "step"];
const KEY: &str = "key";
/// How protobuf's JSON spells the floats that are no numbers.
const NOT_FINITE: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// A count of rows, and a hash of them that is the same however many columns come later.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub rows: u64,
    hash: u64,
}

impl Tally {
    pub fn add<'a>(&mut self, cells: impl IntoIterator<Item = &'a [u8]>) {
        let mut hash = Xxh3::with_seed(self.hash);
        for (place, cell) in (0_u64..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            hash_parts(&mut hash, [&place.to_le_bytes()[..], cell]);
        }
        *self = Self { rows: self.rows + 1, hash: hash.digest() };
    }
}

pub struct Sheet {
    pub block: String,
    /// Each column's place. An array may grow, and a field may come late.
    columns: BTreeMap<String, usize>,
    pub written: Tally,
    /// The rows that its file held before, until the sheet has written the same.
    pub unrepeated: Option<Tally>,
    /// Each as wide as the sheet was then.
    unwritten: VecDeque<Vec<String>>,
    /// About how much memory those take.
    pub unwritten_bytes: usize,
}

impl Sheet {
    pub fn new(block: String) -> Self {
        let columns = FIRST_COLUMNS.map(String::from).into();
        Self::resume(mark::Log { block, columns, ..mark::Log::default() })
    }

    pub fn resume(mark::Log { block, columns, rows, hash, unwritten }: mark::Log) -> Self {
        let mut sheet = Self {
            block,
            columns: BTreeMap::new(),
            written: Tally { rows, hash },
            unrepeated: None,
            unwritten: VecDeque::new(),
            unwritten_bytes: 0,
        };
        columns.into_iter().for_each(|column| _ = sheet.place_of(column));
        unwritten.into_iter().for_each(|row| sheet.push(row.cells));
        sheet
    }

    pub fn must_repeat(&mut self, rows: Tally) {
        self.unrepeated = Some(rows).filter(|&rows| rows.rows > 0 && rows != self.written);
    }

    pub fn save(&self) -> mark::Log {
        let unwritten = self.unwritten.iter().map(|cells| mark::log::Row { cells: cells.clone() });
        mark::Log {
            block: self.block.clone(),
            columns: self.names().cloned().collect(),
            rows: self.written.rows,
            hash: self.written.hash,
            unwritten: unwritten.collect(),
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn add(&mut self, sample: &Sample) -> Result<(), BlockError> {
        let is_taken = sample.block == KEY || FIRST_COLUMNS.contains(&&*sample.block);
        let name = if is_taken { "value" } else { &sample.block };
        for row in &sample.rows {
            let mut cells =
                vec![(sample.time_ns as f64 / 1e9).to_string(), sample.step.to_string()];
            if sample.kind == BlockKind::Table {
                self.put(&mut cells, KEY.into(), row.key.to_string());
            }
            if let Some(payload) = &row.payload {
                let json = sample.schema.to_json(payload)?;
                flatten(
                    &sample.schema,
                    name.into(),
                    &mut Vec::new(),
                    &json,
                    &mut |column, cell| {
                        self.put(&mut cells, column, cell);
                    },
                );
            }
            self.push(cells);
        }
        Ok(())
    }

    fn put(&mut self, cells: &mut Vec<String>, column: String, cell: String) {
        let place = self.place_of(column);
        cells.resize(cells.len().max(place + 1), String::new());
        cells[place] = cell;
    }

    fn place_of(&mut self, column: String) -> usize {
        let next = self.columns.len();
        *self.columns.entry(column).or_insert(next)
    }

    fn push(&mut self, cells: Vec<String>) {
        self.unwritten_bytes += bytes_of(&cells);
        self.unwritten.push_back(cells);
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        let by_place: BTreeMap<_, _> =
            self.columns.iter().map(|(name, &place)| (place, name)).collect();
        by_place.into_values()
    }

    pub fn header(&self) -> io::Result<Vec<u8>> {
        let mut text = csv::Writer::from_writer(Vec::new());
        text.write_record(self.names().map(|name| as_cell(name)))?;
        text.into_inner().map_err(|error| error.into_error())
    }

    pub fn write_row<'a>(
        &self,
        cells: impl IntoIterator<Item = &'a [u8]>,
        to: &mut csv::Writer<impl io::Write>,
    ) -> io::Result<()> {
        let padded = cells.into_iter().chain(std::iter::repeat(&[][..])).take(self.width());
        Ok(to.write_record(padded)?)
    }

    /// The text of the first unwritten row and of those after it that fit, and how many those are.
    /// `room` gives the most bytes from the length of the first.
    pub fn next_rows(&self, room: impl Fn(usize) -> usize) -> io::Result<(Vec<u8>, usize)> {
        let (mut text, mut ends) = (csv::Writer::from_writer(Vec::new()), Vec::new());
        for cells in &self.unwritten {
            self.write_row(cells.iter().map(String::as_bytes), &mut text)?;
            text.flush()?;
            let end = text.get_ref().len();
            if ends.first().is_some_and(|&first| end > room(first)) {
                break;
            }
            ends.push(end);
        }
        let mut text = text.into_inner().map_err(|error| error.into_error())?;
        text.truncate(ends.last().copied().unwrap_or(0));
        Ok((text, ends.len()))
    }

    pub fn note_written(&mut self, count: usize) {
        for cells in self.unwritten.drain(..count) {
            self.unwritten_bytes -= bytes_of(&cells);
            self.written.add(cells.iter().map(String::as_bytes));
            self.unrepeated.take_if(|rows| *rows == self.written);
        }
    }
}

fn bytes_of(cells: &[String]) -> usize {
    size_of::<Vec<String>>() + size_of_val(cells) + cells.iter().map(String::len).sum::<usize>()
}

/// Gives each cell with its column. `keys` lead to `json` within the schema's message.
fn flatten<'a>(
    schema: &Schema,
    column: String,
    keys: &mut Vec<&'a str>,
    json: &'a Value,
    give: &mut impl FnMut(String, String),
) {
    match json {
        Value::Null => {}
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                flatten(schema, format!("{column}.{index}"), keys, item, give);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                keys.push(name);
                flatten(schema, format!("{column}.{name}"), keys, field, give);
                keys.pop();
            }
        }
        Value::String(text) if NOT_FINITE.contains(&&**text) && schema.holds_floats_at(keys) => {
            give(column, text.clone());
        }
        Value::String(text) => give(column, as_cell(text)),
        other => give(column, other.to_string()),
    }
}
