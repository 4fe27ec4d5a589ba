//! From the time cells of a file, in their order, to virtual times.

use fskernel_core::Calendar;
use fuss_sheets::{Decimal, Flaw, Result, quoted};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use crate::dates::{Day, Spelt};
use crate::keys::{DateOrder, Pass};

/// Nanoseconds since the run's start. Rows may lie before that.
pub type Time = i128;

pub const AMBIGUOUS: &str = "may have its day or its month first, and no other date shows which. Give \
    `dates = \"day-first\"` or `dates = \"month-first\"`.";

#[derive(Clone)]
pub struct Timeline {
    pub decimal: Decimal,
    /// Of times that are numbers. `None` if they are dates.
    pub unit_ns: Option<f64>,
    pub order: Option<DateOrder>,
    pub calendar: Option<Calendar>,
    /// The file's own, if it is not the scenario's.
    pub zone: Option<TimeZone>,
    pub repeated_hour: Option<Pass>,
    pub fold: Option<Fold>,
}

/// The rows so far that lie in an hour which the clocks repeat.
#[derive(Clone, Copy)]
pub struct Fold {
    line: u64,
    last: DateTime,
    has_turned_back: bool,
}

impl Timeline {
    pub fn time_of(&mut self, cell: &str, line: u64) -> Result<Time> {
        let flaw = |fault: &str| Flaw::at(line, format!("{} {fault}", quoted(cell)));
        if cell.is_empty() {
            return Err(Flaw::at(
                line,
                "this row has no time. Fill it in, or name the right column as `time`.",
            ));
        }
        if let Some(unit_ns) = self.unit_ns {
            let number = self.decimal.number(cell);
            let advice = || {
                flaw(&format!(
                    "is no number, as the times above it are. If the header is a later line, give that as `header`.{}",
                    self.decimal.advice_for(cell)
                ))
            };
            return number
                .map(|number| (number * unit_ns).round().clamp(-1e30, 1e30) as Time)
                .ok_or_else(advice);
        }
        let spelt = Spelt::of(cell).ok_or_else(|| {
            flaw("is no time. Give seconds, or a date as in 2025-06-21 00:15. If the times are in another column, name that as `time`.")
        })?;
        let Some(calendar) = &self.calendar else {
            let advice = "is a date, and the scenario has none. Give it one, as in `start = 2025-06-21T00:00:00+02:00`.";
            return spelt
                .day
                .is_none()
                .then(|| spelt.since_midnight.as_nanos())
                .ok_or_else(|| flaw(advice));
        };
        if calendar.zone.is_none() && (spelt.offset.is_some() || self.zone.is_some()) {
            return Err(flaw(
                "has a zone, and the scenario's `start` has none. Give that an offset, as in +02:00, or give the scenario a `zone`.",
            ));
        }
        if self.order.is_none() && spelt.day.is_some_and(Day::is_ambiguous) {
            return Err(flaw(AMBIGUOUS));
        }
        let (start, zone) =
            (calendar.start, self.zone.as_ref().or(calendar.zone.as_ref()).unwrap_or(&UTC));
        let date = spelt
            .day
            .map_or_else(|| Some(zone.to_datetime(start).date()), |day| day.date(self.order));
        let local = date.and_then(|date| spelt.on(date)).ok_or_else(|| {
            flaw("has day and month the other way round than the file's other dates, or than `dates` says.")
        })?;
        let offset = match spelt.offset {
            Some(offset) => offset,
            None => self.offset_at(local, zone.to_ambiguous_timestamp(local).offset(), line)?,
        };
        let moment: Timestamp = offset.to_timestamp(local).map_err(|_| flaw("is too far away."))?;
        Ok(moment.as_nanosecond() - start.as_nanosecond())
    }

    /// A file that passes through a repeated hour twice shows by its order which pass is which.
    fn offset_at(
        &mut self,
        local: DateTime,
        offsets: AmbiguousOffset,
        line: u64,
    ) -> Result<Offset> {
        match offsets {
            AmbiguousOffset::Unambiguous { offset } => self.leave_fold().map(|()| offset),
            AmbiguousOffset::Gap { before, .. } => Err(Flaw::at(
                line,
                format!(
                    "there was no {local} in this zone, since clocks were put forward. If the file keeps \
                     winter time all year, give its offset, as in `zone = \"{:+03}:{:02}\"`.",
                    before.seconds() / 3600,
                    before.seconds().abs() / 60 % 60
                ),
            )),
            AmbiguousOffset::Fold { before, after } => {
                let fold =
                    self.fold.map_or(Fold { line, last: local, has_turned_back: false }, |fold| {
                        Fold {
                            last: local,
                            has_turned_back: fold.has_turned_back || local <= fold.last,
                            ..fold
                        }
                    });
                self.fold = Some(fold);
                Ok(if fold.has_turned_back || self.repeated_hour == Some(Pass::Second) {
                    after
                } else {
                    before
                })
            }
        }
    }

    /// Call this at the file's end too.
    pub fn leave_fold(&mut self) -> Result {
        match self.fold.take() {
            Some(Fold { line, has_turned_back: false, .. }) if self.repeated_hour.is_none() => {
                Err(Flaw::at(
                    line,
                    "this time came twice, at the end of summer time, and the file has it once. Say which it \
                 is, with `repeated_hour = \"first\"` or `repeated_hour = \"second\"`.",
                ))
            }
            _ => Ok(()),
        }
    }
}

static UTC: TimeZone = TimeZone::UTC;
