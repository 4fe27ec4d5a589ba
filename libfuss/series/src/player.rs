//! The module. What it writes follows from the time alone, so it has no state to save: a new process
//! reads on from the file's start.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fuss_proto::kernel::{Failure, Registered};
use fuss_sdk::{Cycle, Declaration, Membership, Module, Phase, Result, TextTable, Value};
use fuss_sheets::{Column, Flaw};

use crate::keys::{Section, failure};
use crate::points::{Item, Kind, Point, Points};
use crate::source;
use crate::survey::Survey;
use crate::timeline::Time;

/// All files share it, and it comes before any other phase of its time.
const PHASE: &str = "play-data";
/// More are for the rows of a table.
const MOST_BLOCKS: usize = 1000;

struct Player {
    file: String,
    folder: PathBuf,
    outputs: Vec<Output>,
    interpolation: Option<Duration>,
    points: Points,
    /// The last row whose time has come, with what its empty cells keep.
    held: Point,
    next: Option<Point>,
}

enum Output {
    Number(Value<f64>),
    Flag(Value<bool>),
    Text(Value<String>),
    Row(TextTable<f64>, String),
}

pub fn make(registered: &Registered) -> std::result::Result<Box<dyn Module>, Failure> {
    let section: Section = serde_json::from_str(&registered.parameters)
        .map_err(|_| failure("kind", "give it a file, as `data`"))?;
    let (keys, calendar, folder) =
        (section.keys()?, section.calendar()?, Path::new(&registered.folder));
    let (zone, interpolation) = (keys.zone()?, keys.interpolation()?);
    let open = || source::open(&folder.join(&section.file), &keys);
    let prepare = || {
        let survey = Survey::of(open()?, &keys, calendar, zone)?;
        let mut all = Points::new(open()?, survey.clone(), &keys);
        let first = all.next()?.map_or(0, |point| point.time);
        let last = std::iter::from_fn(|| all.next().transpose())
            .try_fold(first, |_, point| Ok(point?.time))?;
        warn_of_misfit(&section, first, last);
        let columns =
            Vec::from_iter(survey.played.iter().map(|(_, column)| column).zip(all.kinds()));
        let outputs = if keys.table {
            rows(&section.module, &columns)?
        } else {
            blocks(&section.module, &columns)?
        };
        let (held, mut points) = (
            Point { time: Time::MIN, values: vec![None; outputs.len()] },
            Points::new(open()?, survey, &keys),
        );
        let (file, folder) = (section.file.clone(), folder.into());
        Ok(Player { file, folder, outputs, interpolation, next: points.next()?, points, held })
    };
    Ok(Box::new(prepare().map_err(|flaw: Flaw| failure("data", flaw.in_file(&section.file)))?))
}

fn warn_of_misfit(Section { module, file, .. }: &Section, first: Time, last: Time) {
    let seconds = |time: Time| time.unsigned_abs() as f64 / 1e9;
    if first > 0 {
        tracing::warn!(
            module,
            "{file} begins {} s after the run does. Until then its blocks are zero, or as [blocks] has them. Times that are numbers count from the start, so save dates as in 2025-06-21 00:15.",
            seconds(first)
        );
    } else if last < 0 {
        tracing::warn!(
            module,
            "{file} ends {} s before the run starts, so only its last row is used.",
            seconds(last)
        );
    }
}

/// Blocks have names that last as long as the program.
fn lasting(text: &str) -> &'static str {
    String::from(text).leak()
}

fn blocks(module: &str, columns: &[(&Column, Kind)]) -> fuss_sheets::Result<Vec<Output>> {
    if columns.len() > MOST_BLOCKS {
        let advice =
            "Choose some with `columns`, or make them the rows of one block with `table = true`.";
        return Err(Flaw::at(0, format!("it has more than {MOST_BLOCKS} columns. {advice}")));
    }
    let output = |(column, kind): &(&Column, Kind)| {
        let name = lasting(&format!("{module}.{}", column.name));
        match kind {
            Kind::Number => Output::Number(Value::new(name).unit(lasting(&column.unit))),
            Kind::Flag => Output::Flag(Value::new(name)),
            Kind::Text => Output::Text(Value::new(name)),
        }
    };
    Ok(columns.iter().map(output).collect())
}

fn rows(module: &str, columns: &[(&Column, Kind)]) -> fuss_sheets::Result<Vec<Output>> {
    let unit = columns.first().map_or("", |(column, _)| &column.unit);
    let table = TextTable::new(lasting(module)).unit(lasting(unit));
    let output = |&(column, kind): &(&Column, Kind)| match kind == Kind::Number
        && column.unit == unit
    {
        true => Ok(Output::Row(table, column.title.clone())),
        false => Err(Flaw::at(
            0,
            format!(
                "a `table` has numbers of one unit, and column `{}` is not like the first. Choose with `columns`.",
                column.name
            ),
        )),
    };
    columns.iter().map(output).collect()
}

impl Module for Player {
    fn declare(&self, me: &mut Declaration) {
        me.input_file_in(&self.folder, &self.file);
        let phase = me.join_phase(Phase::event_with_priority(PHASE, i32::MAX));
        self.outputs.iter().fold(phase, |phase, output| output.declare(phase));
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> Result {
        let now = cycle.time().as_nanos() as Time;
        while let Some(Point { time, values }) = self.next.take_if(|next| next.time <= now) {
            self.held.time = time;
            self.held
                .values
                .iter_mut()
                .zip(values)
                .for_each(|(held, new)| *held = new.or(held.take()));
            self.next = self.points.next().map_err(|flaw| flaw.in_file(&self.file))?;
        }
        for (column, output) in self.outputs.iter().enumerate() {
            self.value_at(now, column).map_or(Ok(()), |item| output.write(item, cycle))?;
        }
        let Some(next) = &self.next else { return Ok(()) };
        let step = self
            .interpolation
            .filter(|_| self.held.time > Time::MIN)
            .map(|step| step.as_nanos() as Time);
        let due = step.map_or(next.time, |step| next.time.min((now / step + 1) * step));
        cycle.wake_at(due.try_into().map_or(Duration::MAX, Duration::from_nanos))
    }
}

impl Player {
    fn value_at(&self, now: Time, column: usize) -> Option<Item> {
        let next =
            self.next.as_ref().filter(|_| self.interpolation.is_some() && now > self.held.time);
        match (&self.held.values[column], next.map(|next| (next.time, &next.values[column]))) {
            (Some(Item::Number(from)), Some((time, Some(Item::Number(to))))) => {
                let share = (now - self.held.time) as f64 / (time - self.held.time) as f64;
                Some(Item::Number(from + (to - from) * share))
            }
            (held, _) => held.clone(),
        }
    }
}

impl Output {
    fn declare<'a>(&self, phase: Membership<'a>) -> Membership<'a> {
        match *self {
            Self::Number(block) => phase.writes(block),
            Self::Flag(block) => phase.writes(block),
            Self::Text(block) => phase.writes(block),
            Self::Row(table, _) => phase.writes(table),
        }
    }

    fn write(&self, item: Item, cycle: &mut Cycle) -> Result {
        match (self, item) {
            (Self::Number(block), Item::Number(number)) => cycle.upload(*block, number),
            (Self::Row(table, name), Item::Number(number)) => {
                cycle.upload(*table, (name.clone(), number))
            }
            (Self::Flag(block), Item::Flag(flag)) => cycle.upload(*block, flag),
            (Self::Text(block), Item::Text(text)) => cycle.upload(*block, text),
            // A number for empty cells does not fill those of other kinds, which are held.
            _ => Ok(()),
        }
    }
}
