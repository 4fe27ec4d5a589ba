//! The names and parameters of a module's instances, from `count` or from the file of `each`.

use std::path::Path;

use foldhash::HashMap;
use fuss_proto::kernel::{Instances, Registered};
use fuss_proto::{MAX_INSTANCES, key_of};
use fuss_sheets::{Cells, Decimal, DecimalSurvey, Flaw, Sheet, is_missing, quoted, truth};
use serde::Deserialize;
use serde_json::Value;

use crate::Declaration;

const TOTALS: [&str; 5] = ["total", "grand total", "sum", "summe", "gesamt"];

#[derive(Default)]
pub struct Roster {
    /// The file's, but for that of the names.
    pub columns: Vec<String>,
    pub entries: Vec<Entry>,
    /// The module's name in the scenario, which several processes may share.
    pub section: String,
    file: String,
}

pub struct Entry {
    pub name: String,
    /// Zero with no file.
    pub line: u64,
    /// By column. `None` if it is empty, so that the scenario's `parameters` count.
    pub cells: Vec<Option<Cell>>,
}

pub struct Cell {
    /// For a parameter that is text, which may well look like a number.
    pub text: String,
    /// A number, a truth value or the text.
    pub value: Value,
}

#[derive(Deserialize)]
struct Reading {
    columns: Option<Vec<String>>,
    #[serde(default)]
    ignore: Vec<String>,
    decimal: Option<Decimal>,
    header: Option<u64>,
}

impl Roster {
    /// `None` unless the scenario asks for instances. The file becomes an input of `all`.
    pub fn of(registered: &Registered, all: &mut Declaration) -> Result<Option<Self>, String> {
        let Some(Instances { count, file, reading, section, parts, part }) = &registered.instances
        else {
            return Ok(None);
        };
        let share = |count: u64| {
            let start = |part: u64| {
                count.saturating_mul(part).checked_div(*parts).unwrap_or(0).min(count) as usize
            };
            start(*part)..start(part + 1)
        };
        if file.is_empty() {
            let entry =
                |index| Entry { name: numbered(section, index), line: 0, cells: Vec::new() };
            return Ok(Some(Self {
                entries: share(*count).map(entry).collect(),
                section: section.clone(),
                ..Self::default()
            }));
        }
        let reading = serde_json::from_str(reading)
            .map_err(|_| "`columns` and `ignore` are lists of names, `decimal` is \".\" or \",\", and `header` is a line's number")?;
        let folder = Path::new(&registered.folder);
        all.input_file_in(folder, file);
        let parameters = serde_json::from_str(&registered.parameters).unwrap_or_default();
        let mut roster = Self::read(section, &folder.join(file), &reading, &parameters)
            .map_err(|flaw| flaw.in_file(file))?;
        roster.entries = roster.entries.drain(share(roster.entries.len() as u64)).collect();
        if roster.entries.is_empty() {
            return Err(format!("{file} has fewer rows than the module has `processes`"));
        }
        Ok(Some(Self { file: file.clone(), ..roster }))
    }

    /// Where a message about this instance begins.
    pub fn place_of(&self, Entry { name, line, .. }: &Entry) -> String {
        if *line == 0 {
            format!("instance `{name}`")
        } else {
            format!("{}:{line}: instance `{name}`", self.file)
        }
    }

    fn read(
        module: &str,
        path: &Path,
        reading: &Reading,
        parameters: &Value,
    ) -> fuss_sheets::Result<Self> {
        let mut sheet = Sheet::open(path, reading.header)?;
        let columns = sheet.columns.clone();
        let names = ["name", "id", module]
            .into_iter()
            .find_map(|it| columns.iter().position(|column| column.is_called(it)));
        let mut places =
            Vec::from_iter((0..columns.len()).filter(|&it| !columns[it].name.is_empty()));
        if let Some(chosen) = &reading.columns {
            let place = |name: &String| {
                columns
                    .iter()
                    .position(|it| it.is_called(name))
                    .ok_or_else(|| Flaw::at(0, format!("it has no column `{name}`")))
            };
            places = chosen.iter().map(place).collect::<Result<_, _>>()?;
        }
        let is_ignored =
            |place: usize| reading.ignore.iter().any(|it| columns[place].is_called(it));
        places.retain(|&place| Some(place) != names && !is_ignored(place));
        let has_default = |place: usize| {
            parameters
                .as_object()
                .is_some_and(|all| all.keys().any(|it| columns[place].is_called(it)))
        };
        let mut survey = DecimalSurvey::new(reading.decimal, sheet.is_separated_by_commas);
        let (mut cells, mut entries, mut lines) = (Cells::new(), Vec::new(), HashMap::default());
        while let Some(line) = sheet.read(&mut cells)? {
            let text = |place| cells.get(place).unwrap_or_default().trim();
            let name =
                names.map_or_else(|| numbered(module, entries.len()), |place| text(place).into());
            check_name(&name, lines.insert(key_of(&name), line), entries.len())
                .map_err(|fault| Flaw::at(line, fault))?;
            let cell = |&place: &usize| match text(place) {
                "" if has_default(place) => Ok(None),
                "" => Err(Flaw::at(
                    line,
                    format!(
                        "column `{}` has no value here. Fill it in, or give one in `parameters` for all such cells.",
                        columns[place].name
                    ),
                )),
                text => {
                    survey.see(text, line);
                    Ok(Some(Cell { text: text.into(), value: Value::Null }))
                }
            };
            entries.push(Entry {
                name,
                line,
                cells: places.iter().map(cell).collect::<Result<_, _>>()?,
            });
        }
        if entries.is_empty() {
            return Err(Flaw::at(0, "it has a header, but no rows"));
        }
        let decimal = survey.finish()?;
        (0..places.len()).try_for_each(|column| fill_in_values(&mut entries, column, decimal))?;
        let columns = places.into_iter().map(|place| columns[place].name.clone()).collect();
        Ok(Self { columns, entries, section: module.into(), file: String::new() })
    }
}

fn numbered(module: &str, index: usize) -> String {
    format!("{module}-{index}")
}

fn check_name(name: &str, earlier_line: Option<u64>, count: usize) -> Result<(), String> {
    match earlier_line {
        _ if name.is_empty() => Err("this row has no name. Fill it in.".into()),
        _ if TOTALS.iter().any(|word| name.eq_ignore_ascii_case(word)) => {
            Err(format!("{} looks like a row of totals. Remove it, or rename it.", quoted(name)))
        }
        _ if count as u64 >= MAX_INSTANCES => {
            Err(format!("a module can have at most {MAX_INSTANCES} instances"))
        }
        Some(line) => {
            Err(format!("the name {} is that of line {line}. Give each its own.", quoted(name)))
        }
        None => Ok(()),
    }
}

/// Among numbers, a cell that was meant as one must not pass as text.
fn fill_in_values(entries: &mut [Entry], column: usize, decimal: Decimal) -> fuss_sheets::Result {
    let has_numbers = entries
        .iter()
        .flat_map(|it| &it.cells[column])
        .any(|it| decimal.number(&it.text).is_some());
    for Entry { line, cells, .. } in entries {
        let Some(Cell { text, value }) = &mut cells[column] else { continue };
        let number = decimal
            .whole_number(text)
            .map(Value::from)
            .or_else(|| decimal.number(text).map(Value::from));
        *value =
            number.or_else(|| truth(text).map(Value::from)).unwrap_or_else(|| text.clone().into());
        let advice = decimal.advice_for(text);
        if value.is_string() && has_numbers && (is_missing(text) || !advice.is_empty()) {
            return Err(Flaw::at(
                *line,
                format!("{} is no number, as the others in its column are.{advice}", quoted(text)),
            ));
        }
    }
    Ok(())
}
