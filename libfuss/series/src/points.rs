//! A file's rows as values, in the order of their times.

use std::vec;

use fuss_sheets::{Cells, Flaw, Result, is_missing, quoted, truth};

use crate::keys::{Empty, Keys, OutOfOrder};
use crate::source::Source;
use crate::survey::{Survey, cell};
use crate::timeline::Time;

const HOUR: Time = 3_600_000_000_000;

#[derive(Clone)]
pub struct Point {
    pub time: Time,
    /// By played column. `None` keeps the value that it had.
    pub values: Vec<Option<Item>>,
}

#[derive(Clone)]
pub enum Item {
    Number(f64),
    Flag(bool),
    Text(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Flag,
    Text,
}

pub struct Points {
    source: Box<dyn Source>,
    survey: Survey,
    empty: Option<Empty>,
    out_of_order: Option<OutOfOrder>,
    cells: Cells,
    /// By played column, what its first value was, and its line.
    kinds: Vec<Option<(Kind, u64)>>,
    /// The last row's time and line.
    last: Option<(Time, u64)>,
    sorted: Option<vec::IntoIter<Point>>,
}

impl Points {
    pub fn new(source: Box<dyn Source>, survey: Survey, keys: &Keys) -> Self {
        let (kinds, &Keys { empty, out_of_order, .. }) = (vec![None; survey.played.len()], keys);
        Self {
            source,
            survey,
            empty,
            out_of_order,
            cells: Cells::new(),
            kinds,
            last: None,
            sorted: None,
        }
    }

    /// By played column, once all rows have been read.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.kinds.iter().map(|found| found.map_or(Kind::Number, |(kind, _)| kind))
    }

    pub fn next(&mut self) -> Result<Option<Point>> {
        if self.out_of_order == Some(OutOfOrder::Sort) {
            return self.next_sorted();
        }
        while let Some((point, line)) = self.read()? {
            match self.last {
                Some((last, _)) if point.time <= last && self.out_of_order.is_some() => {}
                Some((last, its_line)) if point.time <= last => {
                    return Err(Flaw::at(line, self.disorder(last - point.time, its_line)));
                }
                _ => {
                    self.last = Some((point.time, line));
                    return Ok(Some(point));
                }
            }
        }
        Ok(None)
    }

    fn next_sorted(&mut self) -> Result<Option<Point>> {
        if self.sorted.is_none() {
            let all = std::iter::from_fn(|| self.read().transpose()).map(|row| Ok(row?.0));
            let mut all = all.collect::<Result<Vec<_>>>()?;
            all.sort_by_key(|point| point.time);
            self.sorted = Some(all.into_iter());
        }
        Ok(self.sorted.as_mut().and_then(Iterator::next))
    }

    fn disorder(&self, back: Time, earlier_line: u64) -> String {
        let (time, how) = (
            quoted(&self.survey.time_cell(&self.cells)),
            if back == 0 { "is that" } else { "is before that" },
        );
        let has_dates = self.survey.timeline.unit_ns.is_none();
        let zone = " If summer time has ended there, give the file's zone, as in `zone = \"Europe/Berlin\"`.";
        let apart = " If the time of day has a column of its own, name both, as in `time = [\"date\", \"time\"]`.";
        let is_bare_date = has_dates && back == 0 && !time.contains(':');
        let cause = if is_bare_date {
            apart
        } else if has_dates && back <= HOUR {
            zone
        } else {
            ""
        };
        format!(
            "the time {time} {how} of line {earlier_line}.{cause} With `out_of_order = \"sort\"` rows may come \
             in any order, and \"skip\" drops those that come late."
        )
    }

    fn read(&mut self) -> Result<Option<(Point, u64)>> {
        let Some(line) = self.source.read(&mut self.cells)? else {
            return self.survey.timeline.leave_fold().map(|()| None);
        };
        let time = self.survey.time_cell(&self.cells);
        let time = self.survey.timeline.time_of(&time, line)?;
        let values = (0..self.kinds.len())
            .map(|column| self.value(column, line).map_err(|fault| Flaw::at(line, fault)));
        Ok(Some((Point { time, values: values.collect::<Result<_>>()? }, line)))
    }

    fn value(&mut self, column: usize, line: u64) -> std::result::Result<Option<Item>, String> {
        let ((place, heading), decimal) =
            (&self.survey.played[column], self.survey.timeline.decimal);
        let (cell, name) = (cell(&self.cells, *place), &heading.name);
        let is_text = self.kinds[column].is_some_and(|(kind, _)| kind == Kind::Text);
        let (item, kind) = match (decimal.number(cell), self.empty) {
            (Some(number), _) => (Item::Number(number), Kind::Number),
            (None, empty) if is_missing(cell) && (cell.is_empty() || !is_text) => {
                return match empty {
                    Some(Empty::Hold) => Ok(None),
                    Some(Empty::Fill(number)) => Ok(Some(Item::Number(number))),
                    None => Err(format!(
                        "column `{name}` has no value here. With `empty = \"hold\"` it keeps the last one, and \
                         `empty = 0` fills in that number."
                    )),
                };
            }
            (None, _) => truth(cell).map_or_else(
                || (Item::Text(cell.into()), Kind::Text),
                |it| (Item::Flag(it), Kind::Flag),
            ),
        };
        let advice = if kind == Kind::Text { decimal.advice_for(cell) } else { "" };
        match *self.kinds[column].get_or_insert((kind, line)) {
            (Kind::Text, _) if !advice.is_empty() && !is_text => {
                Err(format!("{} is no number.{advice}", quoted(cell)))
            }
            (first, _) if first == kind => Ok(Some(item)),
            (first, its_line) => Err(format!(
                "column `{name}` has {} here, but {} in line {its_line}.{advice} Correct that, or leave the \
                 column out by listing the others in `columns`.",
                quoted(cell),
                match first {
                    Kind::Number => "a number",
                    Kind::Flag => "true or false",
                    Kind::Text => "text",
                }
            )),
        }
    }
}
