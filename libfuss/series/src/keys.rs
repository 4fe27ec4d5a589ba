//! The keys of a data file's section in the scenario.

use std::time::Duration;

use fskernel_core::{Calendar, find_zone, parse_time};
use fuss_proto::kernel::Failure;
use fuss_sheets::Decimal;
use fuss_text::in_plain_words;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;

/// What the kernel sends.
#[derive(Deserialize)]
pub struct Section {
    pub module: String,
    pub file: String,
    dates: Dates,
    keys: Value,
}

#[derive(Deserialize)]
struct Dates {
    start: Option<String>,
    zone: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    pub time: Option<Names>,
    pub time_unit: Option<String>,
    pub columns: Option<Names>,
    pub header: Option<u64>,
    pub decimal: Option<Decimal>,
    pub dates: Option<DateOrder>,
    zone: Option<String>,
    pub repeated_hour: Option<Pass>,
    pub out_of_order: Option<OutOfOrder>,
    pub empty: Option<Empty>,
    interpolate: Option<Value>,
    #[serde(default)]
    pub table: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a column's name, or a list of names")]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Through the hour that the end of summer time repeats.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Pass {
    First,
    Second,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum OutOfOrder {
    Skip,
    Sort,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case", expecting = "give \"hold\", or a number")]
pub enum Empty {
    Hold,
    #[serde(untagged)]
    Fill(f64),
}

/// At the line of this key.
pub fn failure(key: &str, message: impl ToString) -> Failure {
    Failure { message: message.to_string(), parameter: key.into() }
}

impl Section {
    pub fn keys(&self) -> Result<Keys, Failure> {
        serde_path_to_error::deserialize(&self.keys).map_err(|error| {
            let fault = in_plain_words(&error.inner().to_string())
                .replace("unknown field", "a data file has no key");
            failure(
                &error.path().to_string(),
                fault.replace("unknown variant", "there is no choice"),
            )
        })
    }

    pub fn calendar(&self) -> Result<Option<Calendar>, Failure> {
        let Some(start) = &self.dates.start else { return Ok(None) };
        let zone = self.dates.zone.as_deref().map(find_zone).transpose();
        zone.and_then(|zone| Calendar::new(start, zone))
            .map(Some)
            .map_err(|fault| failure("data", fault))
    }
}

impl Keys {
    pub fn zone(&self) -> Result<Option<TimeZone>, Failure> {
        self.zone.as_deref().map(find_zone).transpose().map_err(|fault| failure("zone", fault))
    }

    /// How often to write values that lie between two rows, if at all.
    pub fn interpolation(&self) -> Result<Option<Duration>, Failure> {
        let Some(given) = self.interpolate.as_ref().filter(|given| **given != false) else {
            return Ok(None);
        };
        let step =
            given.as_str().and_then(|text| parse_time(text).ok()).filter(|step| !step.is_zero());
        let advice =
            "give the time between the values that it is to write, as in `interpolate = \"1min\"`";
        step.map(Some).ok_or(failure("interpolate", advice))
    }
}

impl Names {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}
