//! A block over time, as the rows of a CSV file with a column for each number or text in it.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use fskernel_core::{BlockError, Calendar, Sample, Schema, hash_parts};
use fuss_proto::kernel::{BlockKind, Row};
use fuss_proto::recording::mark;
use fuss_text::{as_cell, natural_order};
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3;

pub const FIRST_COLUMNS: [&str; 2] = ["time", "step"];
const DATE: &str = "date";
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

/// What all logs of a run have in common.
#[derive(Clone, Default)]
pub struct Form {
    pub calendar: Option<Calendar>,
    /// A table has columns for each of its rows.
    pub is_wide: bool,
}

pub struct Sheet {
    pub block: String,
    form: Form,
    /// In a wide sheet, each row's cells with their columns.
    held: BTreeMap<u64, Vec<(String, String)>>,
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
    pub fn new(block: String, form: Form) -> Self {
        let columns = FIRST_COLUMNS.into_iter().chain(form.calendar.as_ref().map(|_| DATE));
        let columns = columns.map(String::from).collect();
        Self::of(mark::Log { block, columns, ..mark::Log::default() }, form, BTreeMap::new())
    }

    /// This sheet has seen the checkpoint's memory, and `saved` is how far its run's log had got.
    pub fn resumed(&self, saved: mark::Log) -> Self {
        Self::of(saved, self.form.clone(), self.held.clone())
    }

    fn of(saved: mark::Log, form: Form, held: BTreeMap<u64, Vec<(String, String)>>) -> Self {
        let mark::Log { block, columns, rows, hash, unwritten } = saved;
        let mut sheet = Self {
            block,
            form,
            held,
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
        let is_date = sample.block == DATE && self.form.calendar.is_some();
        let is_taken = is_date || sample.block == KEY || FIRST_COLUMNS.contains(&&*sample.block);
        let name = if is_taken { "value" } else { &sample.block };
        let mut rows = Vec::from_iter(sample.rows.iter().map(|row| (sample.name_of(row), row)));
        if sample.kind == BlockKind::Table {
            rows.sort_by(|one, other| {
                natural_order(one.0.unwrap_or_default(), other.0.unwrap_or_default())
            });
        }
        if sample.kind == BlockKind::Table && self.form.is_wide {
            return self.add_wide(sample, rows);
        }
        let start = self.start_of_row(sample);
        for (text_key, row) in rows {
            let mut cells = start.clone();
            if sample.kind == BlockKind::Table {
                self.put(
                    &mut cells,
                    KEY.into(),
                    text_key.map_or_else(|| row.key.to_string(), as_cell),
                );
            }
            cells_of(sample, name.into(), row)?
                .into_iter()
                .for_each(|(column, cell)| self.put(&mut cells, column, cell));
            self.push(cells);
        }
        Ok(())
    }

    /// One line, with the whole table as it is now.
    fn add_wide(
        &mut self,
        sample: &Sample,
        rows: Vec<(Option<&str>, &Row)>,
    ) -> Result<(), BlockError> {
        for (text_key, row) in rows {
            let key = text_key.map_or_else(|| row.key.to_string(), String::from);
            let cells = cells_of(sample, format!("{}.{key}", sample.block), row)?;
            cells.iter().for_each(|(column, _)| _ = self.place_of(column.clone()));
            match cells.is_empty() {
                true => self.held.remove(&row.key),
                false => self.held.insert(row.key, cells),
            };
        }
        let (mut cells, held) = (self.start_of_row(sample), std::mem::take(&mut self.held));
        held.values()
            .flatten()
            .cloned()
            .for_each(|(column, cell)| self.put(&mut cells, column, cell));
        self.held = held;
        self.push(cells);
        Ok(())
    }

    fn start_of_row(&mut self, sample: &Sample) -> Vec<String> {
        let mut cells = vec![(sample.time_ns as f64 / 1e9).to_string(), sample.step.to_string()];
        if let Some(date) =
            self.form.calendar.as_ref().map(|calendar| calendar.date_at(sample.time_ns))
        {
            self.put(&mut cells, DATE.into(), date);
        }
        cells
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

/// Each with its column, whose name ends with the unit. A row that is removed has none.
fn cells_of(sample: &Sample, name: String, row: &Row) -> Result<Vec<(String, String)>, BlockError> {
    let mut cells = Vec::new();
    if let Some(payload) = &row.payload {
        let with_unit = |column| {
            if sample.unit.is_empty() { column } else { format!("{column} [{}]", sample.unit) }
        };
        let json = sample.schema.to_json(payload)?;
        flatten(&sample.schema, name, &mut Vec::new(), &json, &mut |column, cell| {
            cells.push((with_unit(column), cell))
        });
    }
    Ok(cells)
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
