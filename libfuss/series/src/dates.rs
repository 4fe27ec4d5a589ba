//! Dates and times of day, as people and spreadsheets spell them.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::keys::DateOrder;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A cell that has been taken apart. A time of day alone has no `day`.
pub struct Spelt {
    pub day: Option<Day>,
    pub since_midnight: SignedDuration,
    pub offset: Option<Offset>,
}

#[derive(Clone, Copy)]
pub enum Day {
    Certain(Date),
    /// Such as 01/02/2025. Each is `None` if there is no such day.
    Either {
        day_first: Option<Date>,
        month_first: Option<Date>,
        is_dotted: bool,
    },
}

impl Day {
    /// With dots, the day comes first wherever such dates are written.
    pub fn is_ambiguous(self) -> bool {
        matches!(self, Self::Either { day_first, month_first, is_dotted: false } if day_first != month_first)
    }

    pub fn date(self, order: Option<DateOrder>) -> Option<Date> {
        match (self, order) {
            (Self::Certain(date), _) => Some(date),
            (Self::Either { month_first, .. }, Some(DateOrder::MonthFirst)) => month_first,
            (Self::Either { day_first, .. }, _) => day_first,
        }
    }
}

impl Spelt {
    pub fn of(cell: &str) -> Option<Self> {
        // An interval stands for its start.
        let cell = cell
            .split_once(" - ")
            .filter(|(from, _)| from.contains(':'))
            .map_or(cell, |(from, _)| from);
        let as_iso = Pieces::parse(cell).ok().filter(|it| it.time_zone_annotation().is_none());
        as_iso.map_or_else(
            || Self::by_hand(cell),
            |iso| {
                let since_midnight =
                    iso.time().unwrap_or_default().duration_since(Default::default());
                Some(Self {
                    day: Some(Day::Certain(iso.date())),
                    since_midnight,
                    offset: iso.to_numeric_offset(),
                })
            },
        )
    }

    fn by_hand(cell: &str) -> Option<Self> {
        let hour_at = cell
            .find(':')
            .map(|colon| cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (day, time) = cell.split_at(hour_at.unwrap_or(cell.len()));
        let (since_midnight, offset) =
            if time.is_empty() { Default::default() } else { time_of_day(time)? };
        let day = match day.trim_end_matches([' ', ',', 'T']) {
            "" if time.is_empty() || offset.is_some() => return None,
            "" => None,
            // The end of a day may be called 24:00.
            _ if since_midnight > SignedDuration::from_hours(24) => return None,
            day => Some(day_of(day)?),
        };
        Some(Self { day, since_midnight, offset })
    }

    pub fn on(&self, date: Date) -> Option<DateTime> {
        DateTime::from(date).checked_add(self.since_midnight).ok()
    }
}

fn day_of(text: &str) -> Option<Day> {
    let mut parts = text.split(['.', '/', '-', ' ', ',']).filter(|part| !part.is_empty());
    let [first, second, third] = [parts.next()?, parts.next()?, parts.next()?];
    let named = |word: &str| {
        let word = word.to_lowercase();
        (1..)
            .zip(MONTHS)
            .find(|(_, name)| word.len() >= 3 && name.starts_with(&word))
            .map(|(number, _)| number)
    };
    let date = |year: &str, month: &str, day: &str| {
        let year = match (year.len(), year.parse().ok()?) {
            (4, year) => year,
            // As spreadsheets read them.
            (2, year @ ..30) => 2000 + year,
            (2, year) => 1900 + year,
            _ => return None,
        };
        Date::new(year, month.parse().ok().or_else(|| named(month))?, day.parse().ok()?).ok()
    };
    let is_word = |part: &str| part.starts_with(char::is_alphabetic);
    match parts.next() {
        Some(_) => None,
        None if first.len() == 4 && !is_word(first) => date(first, second, third).map(Day::Certain),
        None if is_word(first) => date(third, first, second).map(Day::Certain),
        None if is_word(second) => date(third, second, first).map(Day::Certain),
        // 25-06-21 may well begin with its year.
        None if third.len() == 2 && text.contains('-') => None,
        None => {
            let (day_first, month_first) = (date(third, second, first), date(third, first, second));
            day_first.or(month_first).map(|_| Day::Either {
                day_first,
                month_first,
                is_dotted: text.contains('.'),
            })
        }
    }
}

fn time_of_day(text: &str) -> Option<(SignedDuration, Option<Offset>)> {
    let (figures, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len()),
    );
    let mut parts = figures.splitn(3, ':');
    let (hours, minutes): (u32, u8) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let seconds: f64 =
        parts.next().map_or(Ok(0.0), |seconds| seconds.replace(',', ".").parse()).ok()?;
    let rest = rest.trim().to_ascii_uppercase();
    let (hours, zone) = match rest.split_at_checked(2) {
        Some(("AM", zone)) if hours <= 12 => (hours % 12, zone.trim()),
        Some(("PM", zone)) if hours <= 12 => (hours % 12 + 12, zone.trim()),
        _ => (hours, &*rest),
    };
    let offset = match zone {
        "" => None,
        "UTC" | "GMT" => Some(Offset::UTC),
        zone => Some(
            Pieces::parse(&format!("2000-01-01T00:00{}", zone.trim_start_matches("UTC")))
                .ok()?
                .to_numeric_offset()?,
        ),
    };
    let whole = SignedDuration::from_mins(i64::from(hours) * 60 + i64::from(minutes));
    (minutes < 60 && seconds < 60.0)
        .then(|| (whole + SignedDuration::from_nanos((seconds * 1e9).round() as i64), offset))
}
