//! Reading `--design`: a header of names, and a row of values for each case.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use fskernel::{Result, temporary_folder};
use fuss_sheets::{Cells, DecimalSurvey, Flaw, Sheet, is_missing, quoted, truth};
use tempfile::NamedTempFile;

use super::plan::{DESIGN, Factor, MOST_RUNS, Sketch, hash_of};
use crate::folder;

/// One that has been read, and is not yet in a sweep's folder.
pub struct Design {
    pub sketch: Sketch,
    pub first_row: Vec<String>,
    rows: NamedTempFile,
}

type Take<'a> = &'a mut dyn FnMut(Vec<String>) -> Result;

impl Design {
    /// A CSV file, or the lists of JSON that Python makes of a frame. `factor` settles a heading.
    pub fn read(path: &Path, factor: impl Fn(&str) -> Result<Factor>) -> Result<Self> {
        let rows = NamedTempFile::new_in(temporary_folder())?;
        let (mut spool, mut factors, mut first_row, mut count) =
            (BufWriter::new(rows.as_file()), None, None, 0);
        let mut take = |row: Vec<String>| -> Result {
            if factors.is_none() {
                let settle = |name: &String| {
                    factor(name).map_err(|it| format!("{}: column {it}", path.display()))
                };
                factors = Some(row.iter().map(settle).collect::<std::result::Result<_, _>>()?);
                return Ok(());
            }
            count += 1;
            if count > MOST_RUNS {
                return Err(format!("a design may have {MOST_RUNS} rows").into());
            }
            writeln!(spool, "{}", serde_json::to_string(&row)?)?;
            first_row.get_or_insert(row);
            Ok(())
        };
        if path.extension().is_some_and(|it| it == "jsonl") {
            BufReader::new(File::open(path)?)
                .lines()
                .try_for_each(|line| take(serde_json::from_str(&line?)?))?;
        } else {
            read_sheet(path, &mut take)?;
        }
        spool.into_inner().map_err(|error| error.into_error())?;
        let first_row =
            first_row.ok_or_else(|| format!("{}: it has a header, but no rows", path.display()))?;
        let sketch = Sketch {
            factors: factors.unwrap_or_default(),
            rows: count,
            hash: hash_of(rows.path())?,
        };
        Ok(Self { sketch, first_row, rows })
    }

    pub fn save(&self, folder: &Path) -> Result {
        Self::copy(self.rows.path(), folder)
    }

    /// From one sweep's folder to another's.
    pub fn carry_over(from: &Path, to: &Path) -> Result {
        Self::copy(&from.join(DESIGN), to)
    }

    fn copy(rows: &Path, folder: &Path) -> Result {
        folder::write(&folder.join(DESIGN), |file| {
            Ok(io::copy(&mut File::open(rows)?, file).map(drop)?)
        })
    }
}

/// Gives the header, and then the rows with their numbers as a scenario would have them.
fn read_sheet(path: &Path, take: Take) -> Result {
    let in_file = |flaw: Flaw| Flaw::at(flaw.line, flaw.fault).in_file(&path.to_string_lossy());
    let (mut sheet, mut cells) = (Sheet::open(path, None).map_err(in_file)?, Cells::new());
    // pandas leaves its index without a heading.
    let places =
        Vec::from_iter((0..sheet.columns.len()).filter(|&it| !sheet.columns[it].name.is_empty()));
    for column in places.iter().map(|&place| &sheet.columns[place]).filter(|it| !it.unit.is_empty())
    {
        let (path, name, unit) = (path.display(), &column.title, &column.unit);
        tracing::warn!(
            "{path}: column `{name}` is not converted from {unit}. Its numbers are used as they stand."
        );
    }
    take(places.iter().map(|&place| sheet.columns[place].title.clone()).collect())?;
    let (mut survey, mut has_numbers) =
        (DecimalSurvey::new(None, sheet.is_separated_by_commas), vec![false; places.len()]);
    while let Some(line) = sheet.read(&mut cells).map_err(in_file)?.filter(|_| !survey.is_settled())
    {
        cells.iter().for_each(|cell| survey.see(cell.trim(), line));
    }
    let decimal = survey.finish().map_err(|flaw| {
        in_file(flaw) + " Write it with fewer or more decimals than three, or with no mark."
    })?;
    let mut sheet = Sheet::open(path, None).map_err(in_file)?;
    while let Some(line) = sheet.read(&mut cells).map_err(in_file)? {
        let value = |(&place, has_numbers): (&usize, &mut bool)| {
            let (cell, column) =
                (cells.get(place).unwrap_or_default().trim(), &sheet.columns[place].title);
            let number = decimal.number(cell).map(|_| decimal.plainly(cell).unwrap_or(cell.into()));
            let has_other_mark = !decimal.advice_for(cell).is_empty();
            *has_numbers |= number.is_some();
            match number {
                None if cell.is_empty() => {
                    Err(format!("column `{column}` has no value here. Fill it in."))
                }
                None if *has_numbers && (is_missing(cell) || has_other_mark) => Err(format!(
                    "{} is no number, as the others in column `{column}` are.",
                    quoted(cell)
                )),
                None => Ok(truth(cell).map_or(cell.into(), |truth| truth.to_string())),
                Some(number) => Ok(number),
            }
        };
        let row =
            places.iter().zip(&mut has_numbers).map(value).collect::<std::result::Result<_, _>>();
        take(row.map_err(|fault| in_file(Flaw::at(line, fault)))?)?;
    }
    Ok(())
}
