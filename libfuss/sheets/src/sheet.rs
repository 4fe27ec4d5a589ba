//! A CSV file's columns, and its rows one by one.

use std::path::Path;

use crate::header::{self, Row, width};
use crate::lines::Lines;
use crate::{Cells, Column, Flaw, Result, quoted};

/// The comma is last, since a file with another may well have commas in its numbers.
const SEPARATORS: [u8; 4] = *b"\t;|,";
/// So many show the separator and the header, unless they are long.
const FIRST_ROWS: usize = 200;
const FIRST_BYTES: u64 = 4 << 20;

pub struct Sheet {
    pub columns: Vec<Column>,
    /// Then a point in a number is a decimal point.
    pub is_separated_by_commas: bool,
    rows: Rows,
}

struct Rows(csv::Reader<Lines>);

impl Sheet {
    /// `header` is its line, if the scenario says.
    pub fn open(path: &Path, header: Option<u64>) -> Result<Self> {
        let count = FIRST_ROWS.saturating_add(header.unwrap_or(0).min(10_000) as usize);
        let separates = |&separator: &u8| {
            let first =
                Rows::open(path, separator).and_then(|rows| rows.first(count)).unwrap_or_default();
            let later = &first[first.len() / 2..];
            2 * later.iter().filter(|(_, cells)| cells.len() > 1).count() > later.len()
        };
        let separator = SEPARATORS.into_iter().find(separates).unwrap_or(b',');
        let first = Rows::open(path, separator)?.first(count)?;
        let (index, has_units) = header::find(&first, header)?;
        let (line, headings) = &first[index];
        let mut columns = Vec::from_iter(headings.iter().take(width(headings)).map(Column::headed));
        for (column, unit) in columns
            .iter_mut()
            .zip(first[index + usize::from(has_units)].1.iter())
            .filter(|_| has_units)
        {
            column.unit = Column::headed(unit).unit;
        }
        check_names(&columns).map_err(|fault| Flaw::at(*line, fault))?;
        let mut rows = Rows::open(path, separator)?;
        (0..=index + usize::from(has_units))
            .try_for_each(|_| rows.read(&mut Cells::new()).map(drop))?;
        Ok(Self { columns, is_separated_by_commas: separator == b',', rows })
    }

    /// Gives the line of the next row that is not empty. It may have fewer cells than the header.
    pub fn read(&mut self, cells: &mut Cells) -> Result<Option<u64>> {
        match self.rows.read(cells)? {
            Some(line) if cells.len() > self.columns.len() && width(cells) > self.columns.len() => {
                Err(Flaw::at(
                    line,
                    format!(
                        "this row has {} cells, and the header {}. Put a cell that holds the separator in \
                     quotes.",
                        width(cells),
                        self.columns.len()
                    ),
                ).settled_by("If the header is another line, give that as `header`."))
            }
            line => Ok(line),
        }
    }
}

fn check_names(columns: &[Column]) -> std::result::Result<(), String> {
    let mut names =
        Vec::from_iter(columns.iter().map(|it| it.name.to_lowercase()).filter(|it| !it.is_empty()));
    names.sort_unstable();
    let twice = names.windows(2).find(|pair| pair[0] == pair[1]);
    twice.map_or(Ok(()), |pair| {
        Err(format!("two columns are called {}. Rename one.", quoted(&pair[0])))
    })
}

impl Rows {
    fn open(path: &Path, separator: u8) -> Result<Self> {
        let lines = Lines::open(path)
            .map_err(|error| Flaw::at(0, format!("it cannot be read: {error}")))?;
        let mut reading = csv::ReaderBuilder::new();
        Ok(Self(reading.delimiter(separator).has_headers(false).flexible(true).from_reader(lines)))
    }

    fn first(mut self, count: usize) -> Result<Vec<Row>> {
        let (mut rows, mut cells) = (Vec::new(), Cells::new());
        while rows.len() < count
            && (rows.len() < 8 || self.0.position().byte() < FIRST_BYTES)
            && let Some(line) = self.read(&mut cells)?
        {
            rows.push((line, cells.clone()));
        }
        Ok(rows)
    }

    fn read(&mut self, cells: &mut Cells) -> Result<Option<u64>> {
        loop {
            let from = self.0.position().line();
            self.0.get_mut().begin_row();
            let read = self.0.read_record(cells);
            let line = self.0.position().line() - 1;
            // Excel's way to name the separator.
            let is_hint =
                line == 1 && cells.as_slice().len() <= 5 && cells.as_slice().starts_with("sep=");
            match read {
                Ok(false) => return Ok(None),
                Ok(true) if width(cells) == 0 || is_hint => {}
                Ok(true) => return Ok(Some(line.max(from))),
                Err(error) if error.is_io_error() => return Err(Flaw::at(from, error)),
                Err(_) => {
                    return Err(Flaw::at(
                        line,
                        "this is not UTF-8. Save the file as \"CSV UTF-8\".",
                    ));
                }
            }
        }
    }
}
