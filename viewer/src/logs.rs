//! A run of which only the logs are left. Each of their columns of numbers becomes a block.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use csv::StringRecord;
use fskernel_core::{Sample, Schema, Schemas};
use fuss_proto::kernel::{BlockKind, Row};
use fuss_proto::{Payload, key_of};

use crate::run::{Run, Subject};

const OWN_COLUMNS: [&str; 4] = ["time", "step", "date", "key"];

pub fn read(folder: &Path, name: &str, zone: Option<String>) -> Result<Run, String> {
    let entries = fs::read_dir(folder).map_err(|error| fault(folder, error))?;
    let paths = entries.flatten().map(|it| it.path());
    let paths = paths.filter(|it| it.extension().is_some_and(|it| it == "csv"));
    let mut logs = paths.map(Log::open).collect::<Result<Vec<_>, _>>()?;
    let is_at_zero = |log: &&Log| log.next.is_some_and(|(_, time_ns)| time_ns == 0);
    let start = logs.iter().filter(is_at_zero).find_map(|log| log.cell("date")).map(String::from);
    let run = Run::new(Subject { title: Some(name.into()), start, zone, ..Subject::default() });
    let schema = Schemas::default().of_numbers().ok_or("numbers have no type")?;
    while let Some(log) = logs.iter_mut().filter(|it| it.next.is_some()).min_by_key(|it| it.next) {
        run.tape.lock().add(log.samples(&schema), Vec::new());
        log.advance()?;
    }
    Ok(run)
}

struct Log {
    path: PathBuf,
    reader: csv::Reader<File>,
    header: StringRecord,
    row: StringRecord,
    /// The step and the time of `row`.
    next: Option<(u64, u64)>,
    /// For each column, whether it has had a number.
    is_numeric: Vec<bool>,
}

impl Log {
    fn open(path: PathBuf) -> Result<Self, String> {
        let mut reader = csv::Reader::from_path(&path).map_err(|error| fault(&path, error))?;
        let header = reader.headers().map_err(|error| fault(&path, error))?.clone();
        let (row, is_numeric) = (StringRecord::new(), vec![false; header.len()]);
        let mut log = Self { path, reader, header, row, next: None, is_numeric };
        log.advance().map(|()| log)
    }

    fn advance(&mut self) -> Result<(), String> {
        let has_row = self.reader.read_record(&mut self.row).map_err(|it| fault(&self.path, it))?;
        let step = self.cell("step").and_then(|it| it.parse().ok());
        let time = self.cell("time").and_then(|it| it.parse::<f64>().ok());
        self.next = step.zip(time.map(|it| (it * 1e9).round() as u64)).filter(|_| has_row);
        match self.next {
            None if has_row => Err(fault(&self.path, "a row has no `time` or no `step`")),
            _ => Ok(()),
        }
    }

    fn cell(&self, column: &str) -> Option<&str> {
        self.row.get(self.header.iter().position(|it| it == column)?)
    }

    fn samples(&mut self, schema: &Schema) -> Vec<Sample> {
        // An apostrophe keeps a spreadsheet from taking a key for a number.
        let name = self.cell("key").map(|it| it.strip_prefix('\'').unwrap_or(it).to_owned());
        let ((step, time_ns), name) = (self.next.unwrap_or_default(), name.as_deref());
        let cells = self.header.iter().zip(&self.row).zip(&mut self.is_numeric);
        let sample = |((column, cell), is_numeric): ((&str, &str), &mut bool)| {
            let number = cell.parse().ok().or(cell.parse::<bool>().ok().map(f64::from));
            *is_numeric |= number.is_some() && !OWN_COLUMNS.contains(&column);
            let payload = number.map(|it| Payload::of_number(it, name.unwrap_or_default()));
            let with_unit = column.strip_suffix(']').and_then(|it| it.rsplit_once(" ["));
            let (block, unit) = with_unit.unwrap_or((column, ""));
            is_numeric.then(|| Sample {
                block: block.into(),
                unit: unit.into(),
                schema: schema.clone(),
                kind: if name.is_some() { BlockKind::Table } else { BlockKind::Value },
                step,
                time_ns,
                rows: vec![Row { key: name.map_or(0, key_of), payload }],
                removed_names: BTreeMap::new(),
            })
        };
        cells.filter_map(sample).collect()
    }
}

fn fault(path: &Path, cause: impl ToString) -> String {
    format!(
        "{} cannot be read: {}. `fuss sweep --rerun` writes it anew.",
        path.display(),
        cause.to_string()
    )
}
