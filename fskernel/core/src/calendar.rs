//! The date at which a run starts, and so the date of each virtual time.

use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use jiff::{SignedDuration, Timestamp};

use crate::error::ScenarioError;

#[derive(Clone, Debug)]
pub struct Calendar {
    pub start: Timestamp,
    /// `None` if the scenario has only a local time. That is then counted as if it were UTC.
    pub zone: Option<TimeZone>,
}

/// From the rules that are built in, since those of two machines may differ.
pub fn find_zone(name: &str) -> Result<TimeZone, ScenarioError> {
    let offset = || Pieces::parse(&format!("2000-01-01T00:00{name}")).ok()?.to_numeric_offset();
    let found =
        TimeZoneDatabase::bundled().get(name).ok().or_else(|| offset().map(TimeZone::fixed));
    found.ok_or_else(|| ScenarioError::BadZone(name.into()))
}

impl Calendar {
    /// Without a zone, it keeps the offset of `start` all year.
    pub fn new(start: &str, zone: Option<TimeZone>) -> Result<Self, ScenarioError> {
        let bad = || ScenarioError::BadStart(start.into());
        let pieces = Pieces::parse(start).map_err(|_| bad())?;
        if pieces.time_zone_annotation().is_some() {
            return Err(bad());
        }
        let local = DateTime::from_parts(pieces.date(), pieces.time().unwrap_or_default());
        let own_zone = pieces.to_numeric_offset().map(TimeZone::fixed);
        let counted_in = own_zone.clone().or(zone.clone()).unwrap_or(TimeZone::UTC);
        let start = counted_in.to_ambiguous_timestamp(local).unambiguous();
        Ok(Self {
            start: start.map_err(|_| ScenarioError::AmbiguousStart)?,
            zone: zone.or(own_zone),
        })
    }

    /// As RFC 3339 has it. It is empty beyond the year 9999.
    pub fn date_at(&self, time_ns: u64) -> String {
        let elapsed = SignedDuration::from_nanos_i128(time_ns.into());
        match (self.start.checked_add(elapsed), &self.zone) {
            (Ok(now), Some(zone)) => now.display_with_offset(zone.to_offset(now)).to_string(),
            (Ok(now), None) => TimeZone::UTC.to_datetime(now).to_string(),
            (Err(_), _) => String::new(),
        }
    }
}
