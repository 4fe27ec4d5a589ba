//! The first look at a file: which columns to play, and how it writes numbers and dates.

use std::borrow::Cow;

use fskernel_core::Calendar;
use fuss_sheets::{Cells, Column, Flaw, Result, quoted};
use fuss_text::did_you_mean;
use jiff::tz::TimeZone;

use crate::dates::{Day, Spelt};
use crate::keys::{DateOrder, Keys, Names};
use crate::source::Source;
use crate::timeline::{AMBIGUOUS, Timeline};

/// By the words for them, in nanoseconds.
const TIME_UNITS: [(&[&str], f64); 7] = [
    (&["ns", "nanoseconds"], 1.0),
    (&["us", "µs", "microseconds"], 1e3),
    (&["ms", "milliseconds"], 1e6),
    (&["s", "sec", "second", "seconds", "sekunde", "sekunden"], 1e9),
    (&["min", "minute", "minutes", "minuten"], 60e9),
    (&["h", "hr", "hour", "hours", "stunde", "stunden"], 3600e9),
    (&["d", "day", "days", "tag", "tage"], 86_400e9),
];

#[derive(Clone)]
pub struct Survey {
    /// A date and its time of day may have one each.
    time_columns: Vec<usize>,
    /// Each with its place in a row.
    pub played: Vec<(usize, Column)>,
    pub timeline: Timeline,
}

impl Survey {
    pub fn of(
        mut source: Box<dyn Source>,
        keys: &Keys,
        calendar: Option<Calendar>,
        zone: Option<TimeZone>,
    ) -> Result<Self> {
        let columns = source.columns().to_vec();
        let time_columns =
            find(&keys.time, &columns)?.map_or_else(|| usual_time_columns(&*source), Ok)?;
        let others = || {
            (0..columns.len())
                .filter(|place| !time_columns.contains(place) && !columns[*place].name.is_empty())
        };
        let played = find(&keys.columns, &columns)?.unwrap_or_else(|| others().collect());
        let (Some(time), false) =
            (time_columns.first().and_then(|&place| columns.get(place)), played.is_empty())
        else {
            return Err(Flaw::at(
                0,
                "it needs a column of times and one of values, with a comma, a semicolon or a tab between them",
            ));
        };
        let (mut decimals, mut cells) = (source.survey(keys.decimal), Cells::new());
        let (mut dates, mut has_dates) =
            (DateSurvey { order: keys.dates, ..DateSurvey::default() }, None);
        while !(decimals.is_settled()
            && has_dates.is_some_and(|has: bool| !has || dates.is_settled()))
            && let Some(line) = source.read(&mut cells)?
        {
            let time = time_cell(&time_columns, &cells);
            let is_number = || {
                time.chars().all(|c| c.is_ascii_digit() || "+-−.,eE".contains(c))
                    && Spelt::of(&time).is_none_or(|_| time.parse::<f64>().is_ok())
            };
            match *has_dates.get_or_insert_with(|| !is_number()) {
                true => dates.see(&time, line),
                false => decimals.see(&time, line),
            }
            played.iter().for_each(|&place| decimals.see(cell(&cells, place), line));
        }
        let has_dates = has_dates.ok_or(Flaw::at(0, "it has a header, but no rows"))?;
        let timeline = Timeline {
            decimal: decimals.finish()?,
            unit_ns: (!has_dates).then(|| unit_of(time, keys)).transpose()?,
            order: dates.finish()?,
            calendar,
            zone: zone.or(is_in_utc(time).then_some(TimeZone::UTC)),
            repeated_hour: keys.repeated_hour,
            fold: None,
        };
        let played = played.into_iter().map(|place| (place, columns[place].clone())).collect();
        Ok(Self { time_columns, played, timeline })
    }

    pub fn time_cell<'a>(&self, cells: &'a Cells) -> Cow<'a, str> {
        time_cell(&self.time_columns, cells)
    }
}

pub fn cell(cells: &Cells, place: usize) -> &str {
    cells.get(place).unwrap_or_default().trim()
}

fn time_cell<'a>(places: &[usize], cells: &'a Cells) -> Cow<'a, str> {
    match places {
        &[only] => cell(cells, only).into(),
        _ => Vec::from_iter(places.iter().map(|&place| cell(cells, place))).join(" ").into(),
    }
}

/// The first, unless that only numbers the rows, or holds a date whose time of day is in the next.
fn usual_time_columns(source: &dyn Source) -> Result<Vec<usize>> {
    let columns = source.columns();
    let is = |place: usize, names: &[&str]| {
        columns.get(place).is_some_and(|it| names.iter().any(|name| it.is_called(name)))
    };
    let (dates, times) = (["date", "datum"], ["time", "zeit", "uhrzeit", "timestamp", "datetime"]);
    let named = (0..columns.len()).find(|&place| is(place, &dates) || is(place, &times));
    let first = source.time_column().or(named.filter(|_| is(0, &["", "index"]))).unwrap_or(0);
    if is(first, &["year", "jahr"]) {
        return Err(Flaw::at(
            0,
            "its dates are spread over several columns. Save them in one, as in 2025-06-21 00:15.",
        ));
    }
    Ok(if is(first, &dates) && is(first + 1, &times[..3]) {
        vec![first, first + 1]
    } else {
        vec![first]
    })
}

fn is_in_utc(column: &Column) -> bool {
    let mut words = column.name.split(['_', '-']).chain([&*column.unit]);
    words.any(|word| ["utc", "gmt"].contains(&&*word.to_lowercase()))
}

fn find(names: &Option<Names>, columns: &[Column]) -> Result<Option<Vec<usize>>> {
    let place = |name: &String| {
        columns.iter().position(|column| column.is_called(name)).ok_or_else(|| {
            let hint = did_you_mean(name, columns.iter().map(|column| column.name.as_str()));
            Flaw::at(0, format!("it has no column `{name}`. {hint}"))
        })
    };
    names.as_ref().map(|names| names.all().iter().map(place).collect()).transpose()
}

/// From the scenario, or from a heading such as `time [h]`, `time_h` or `hour`.
fn unit_of(column: &Column, keys: &Keys) -> Result<f64> {
    let known = |word: &str| {
        TIME_UNITS.iter().find(|(words, _)| words.contains(&&*word.to_lowercase())).map(|it| it.1)
    };
    match keys.time_unit.as_ref().unwrap_or(&column.unit).as_str() {
        "" => Ok(column.name.rsplit(['_', '/', '-']).next().and_then(known).unwrap_or(1e9)),
        unit => known(unit).ok_or(Flaw::at(
            0,
            format!("{} is no unit of time. Give `time_unit` as ms, s, min, h or d.", quoted(unit)),
        )),
    }
}

/// Looks at dates until one can be read in only one order.
#[derive(Default)]
struct DateSurvey {
    order: Option<DateOrder>,
    is_certain: bool,
    doubtful: Option<(u64, String)>,
}

impl DateSurvey {
    fn is_settled(&self) -> bool {
        self.order.is_some() || self.is_certain
    }

    fn see(&mut self, cell: &str, line: u64) {
        if self.order.is_some() {
            return;
        }
        match Spelt::of(cell).and_then(|spelt| spelt.day) {
            Some(Day::Either { month_first: None, .. } | Day::Either { is_dotted: true, .. }) => {
                self.order = Some(DateOrder::DayFirst)
            }
            Some(Day::Either { day_first: None, .. }) => self.order = Some(DateOrder::MonthFirst),
            Some(Day::Either { day_first, month_first, .. }) => {
                self.is_certain = false;
                self.doubtful = self
                    .doubtful
                    .take()
                    .or_else(|| (day_first != month_first).then(|| (line, cell.into())));
            }
            _ => self.is_certain = self.doubtful.is_none(),
        }
    }

    fn finish(self) -> Result<Option<DateOrder>> {
        match (self.order, self.doubtful) {
            (None, Some((line, cell))) => {
                Err(Flaw::at(line, format!("{} {AMBIGUOUS}", quoted(&cell))))
            }
            (order, _) => Ok(order),
        }
    }
}
