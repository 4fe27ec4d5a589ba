//! Numbers and truth values in cells, and which mark a file has before its decimals.

use serde::Deserialize;

use crate::{Flaw, Result, quoted};

/// What programs write for a value that they lack.
const MISSING: [&str; 9] = ["", "-", "na", "nan", "n/a", "#n/a", "#nv", "null", "none"];
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub enum Decimal {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub fn truth(cell: &str) -> Option<bool> {
    let words = [("true", true), ("false", false), ("wahr", true), ("falsch", false)];
    words.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(cell)).map(|(_, truth)| truth)
}

impl Decimal {
    /// A finite one. Its thousands may be set apart by the other mark, a space or an apostrophe.
    pub fn number(self, cell: &str) -> Option<f64> {
        let plain = || cell.parse().ok().filter(|_| self == Self::Point || !cell.contains('.'));
        plain()
            .or_else(|| self.plainly(cell)?.parse().ok())
            .filter(|number: &f64| number.is_finite())
    }

    /// The same for one that is written with no decimals.
    pub fn whole_number(self, cell: &str) -> Option<i64> {
        self.plainly(cell)?.parse().ok()
    }

    /// With a decimal point, and no marks between its thousands.
    pub fn plainly(self, cell: &str) -> Option<String> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        let mut plain = String::from(if cell.starts_with(['-', '−']) { "-" } else { "" });
        let (whole, decimals) =
            unsigned.split_once(mark).map_or((unsigned, None), |(a, b)| (a, Some(b)));
        let mut groups = whole.split(|c| c == other || SPACERS.contains(&c));
        let first = groups.next()?;
        plain += first;
        for group in groups {
            let is_grouped =
                group.len() == 3 && (1..=3).contains(&first.len()) && !first.starts_with('0');
            plain +=
                Some(group).filter(|it| is_grouped && it.bytes().all(|c| c.is_ascii_digit()))?;
        }
        plain.extend(decimals.into_iter().flat_map(|decimals| [".", decimals]));
        Some(plain)
    }

    /// What to say of a cell that is no number with this mark.
    pub fn advice_for(self, cell: &str) -> &'static str {
        match self {
            Self::Point if Self::Comma.number(cell).is_some() => {
                " The file's other numbers have a decimal point. If that is wrong, give `decimal = \",\"`."
            }
            Self::Comma if Self::Point.number(cell).is_some() => {
                " The file's other numbers have a decimal comma. If that is wrong, give `decimal = \".\"`."
            }
            _ => "",
        }
    }
}

/// Looks at cells until one is a number with only one of the marks.
pub struct DecimalSurvey {
    found: Option<Decimal>,
    points_are_decimal: bool,
    /// The first that is another number with each mark.
    doubtful: Option<(u64, String)>,
}

impl DecimalSurvey {
    pub fn new(given: Option<Decimal>, points_are_decimal: bool) -> Self {
        Self { found: given, points_are_decimal, doubtful: None }
    }

    pub fn is_settled(&self) -> bool {
        self.found.is_some()
    }

    pub fn see(&mut self, cell: &str, line: u64) {
        if self.is_settled() || !cell.contains(['.', ',']) {
            return;
        }
        match (Decimal::Point.number(cell), Decimal::Comma.number(cell)) {
            (Some(_), Some(_)) if self.points_are_decimal && cell.contains('.') => {
                self.found = Some(Decimal::Point)
            }
            (Some(_), Some(_)) => _ = self.doubtful.get_or_insert_with(|| (line, cell.into())),
            (Some(_), None) => self.found = Some(Decimal::Point),
            (None, Some(_)) => self.found = Some(Decimal::Comma),
            (None, None) => {}
        }
    }

    pub fn finish(self) -> Result<Decimal> {
        let Some((line, cell)) = self.doubtful.filter(|_| self.found.is_none()) else {
            return Ok(self.found.unwrap_or(Decimal::Point));
        };
        let fault = "may have decimals or thousands, and no other number shows which.";
        Err(Flaw::at(line, format!("{} {fault}", quoted(&cell)))
            .settled_by("Give `decimal = \".\"` or `decimal = \",\"`."))
    }
}
