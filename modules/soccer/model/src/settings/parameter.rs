//! Declaring a parameter once. Parsing, help, the reference page and the messages that tell
//! clients of it all derive from that.

use std::fmt;
use std::ops::RangeInclusive;

use super::Options;

/// Far beyond any sensible value, and small enough that no product of a few overflows.
const HUGE: f64 = 1e15;

pub(super) const ANY: RangeInclusive<f64> = -HUGE..=HUGE;
pub(super) const SIZE: RangeInclusive<f64> = 0.0..=HUGE;
pub(super) const POSITIVE: RangeInclusive<f64> = 1e-9..=HUGE;
pub(super) const SHARE: RangeInclusive<f64> = 0.0..=1.0;
pub(super) const COUNT: RangeInclusive<f64> = 0.0..=i32::MAX as f64;
/// A count for which a negative number means "none" or "no limit".
pub(super) const COUNT_OR_OFF: RangeInclusive<f64> = i32::MIN as f64..=i32::MAX as f64;
/// Zero is any that is free.
pub(super) const PORT: RangeInclusive<f64> = 0.0..=65535.0;
/// Short enough that all parameters fit in one datagram.
pub(super) const TEXT: RangeInclusive<f64> = 0.0..=2000.0;
pub(super) const MILLISECONDS: RangeInclusive<f64> = 1.0..=60_000.0;

/// Parameters that no player is told of have this as their first protocol.
pub(super) const LOGS_ONLY: u32 = 999;

/// A parameter's value.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting<'a> {
    Flag(bool),
    Whole(i32),
    Real(f64),
    Text(&'a str),
}

#[doc(hidden)]
#[non_exhaustive]
pub struct Parameter {
    /// Such as `server::half_time`.
    pub full_name: &'static str,
    /// The first protocol whose clients are told of it.
    pub since: u32,
    /// What a number may be.
    pub range: RangeInclusive<f64>,
    /// It is accepted, and told to clients, but changes nothing.
    pub inert: bool,
    pub(super) meaning: &'static str,
    pub(super) get: fn(&Options) -> Setting<'_>,
    pub(super) set: fn(&mut Options, &str, &RangeInclusive<f64>) -> Result<(), String>,
}

impl Parameter {
    /// `server`, `player` or `CSVSaver`.
    pub fn group(&self) -> &'static str {
        self.full_name.split_once("::").unwrap_or_default().0
    }

    /// The name within its group.
    pub fn name(&self) -> &'static str {
        self.full_name.split_once("::").unwrap_or_default().1
    }

    pub fn meaning(&self) -> &'static str {
        self.meaning.trim()
    }

    pub fn get<'a>(&self, options: &'a Options) -> Setting<'a> {
        (self.get)(options)
    }

    /// The nearest number that it may be, if the text is a number that it may not.
    pub fn nearest_to(&self, text: &str) -> Option<f64> {
        let range = match self.get(&Options::default()) {
            Setting::Whole(_) => whole(&self.range),
            Setting::Real(_) => self.range.clone(),
            Setting::Flag(_) | Setting::Text(_) => return None,
        };
        let number = text.parse::<f64>().ok().filter(|it| !it.is_nan() && !range.contains(it))?;
        Some(number.clamp(*range.start(), *range.end()))
    }

    pub fn set(&self, options: &mut Options, text: &str) -> Result<(), String> {
        (self.set)(options, text, &self.range)
            .map_err(|wanted| format!("{} must be {wanted}, not {text:?}", self.full_name))
    }
}

impl fmt::Display for Setting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(value) => value.fmt(f),
            Self::Whole(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

/// A type that a parameter can have.
pub(super) trait Kind: Sized {
    fn setting(&self) -> Setting<'_>;
    /// The error says what is wanted.
    fn parse(text: &str, range: &RangeInclusive<f64>) -> Result<Self, String>;
}

fn number(text: &str, range: &RangeInclusive<f64>, what: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{what} from {} to {}", range.start(), range.end()))
}

/// The part of a range that an `i32` can hold.
fn whole(range: &RangeInclusive<f64>) -> RangeInclusive<f64> {
    range.start().ceil().max(i32::MIN.into())..=range.end().min(i32::MAX.into())
}

impl Kind for f64 {
    fn setting(&self) -> Setting<'_> {
        Setting::Real(*self)
    }

    fn parse(text: &str, range: &RangeInclusive<f64>) -> Result<Self, String> {
        number(text, range, "a number")
    }
}

impl Kind for i32 {
    fn setting(&self) -> Setting<'_> {
        Setting::Whole(*self)
    }

    fn parse(text: &str, range: &RangeInclusive<f64>) -> Result<Self, String> {
        let number = number(text, &whole(range), "a whole number")?;
        if number.fract() == 0.0 { Ok(number as i32) } else { Err("a whole number".into()) }
    }
}

impl Kind for bool {
    fn setting(&self) -> Setting<'_> {
        Setting::Flag(*self)
    }

    fn parse(text: &str, _: &RangeInclusive<f64>) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "true" | "on" | "1" => Ok(true),
            "false" | "off" | "0" => Ok(false),
            _ => Err("true or false, on or off, or 1 or 0".into()),
        }
    }
}

impl Kind for String {
    fn setting(&self) -> Setting<'_> {
        Setting::Text(self)
    }

    /// For text, the range is that of the length.
    fn parse(text: &str, range: &RangeInclusive<f64>) -> Result<Self, String> {
        if range.contains(&(text.len() as f64)) && !text.contains('\0') {
            Ok(text.replace(['\r', '\n'], " "))
        } else {
            Err(format!("text of at most {} bytes", range.end()))
        }
    }
}

/// Each line is `name: type = default, range, first protocol[, inert];` under its meaning.
macro_rules! parameters {
    (
        $(#[$doc:meta])* $options:ident at $field:ident, listed in $list:ident as $group:literal;
        $(#[doc = $meaning:literal]
        $name:ident: $kind:ty = $default:expr, $range:expr, $since:expr $(, $inert:ident)?;)+
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $options {
            $(#[doc = $meaning] pub $name: $kind,)+
        }

        impl Default for $options {
            fn default() -> Self {
                Self { $($name: $default.into(),)+ }
            }
        }

        pub(super) static $list: &[Parameter] = &[$(Parameter {
            full_name: concat!($group, "::", stringify!($name)),
            since: $since,
            range: $range,
            inert: !concat!("", $(stringify!($inert))?).is_empty(),
            meaning: $meaning,
            get: |options| options.$field.$name.setting(),
            set: |options, text, range| {
                <$kind as Kind>::parse(text, range).map(|value| options.$field.$name = value)
            },
        },)+];
    };
}

pub(super) use parameters;
