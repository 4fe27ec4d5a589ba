//! Times and keys, as C gives them.

use std::ffi::c_char;
use std::ptr;
use std::time::Duration;

use fuss_sdk::dynamic::Key;

use crate::pointers::text;
use crate::status::{Error, Result};

/// A table's row: `{.number = 7}`, or `{.text = "house-7"}` if the table is keyed by text.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FussKey {
    pub number: u64,
    pub text: *const c_char,
}

impl FussKey {
    pub(crate) const NONE: Self = Self { number: 0, text: ptr::null() };

    pub(crate) unsafe fn read<'a>(self) -> Result<Key<'a>> {
        match (!self.text.is_null()).then(|| unsafe { text(self.text, "key.text") }).transpose()? {
            None => Ok(Key::Number(self.number)),
            Some("") => Err(Error::argument("`key.text` is empty".into())),
            Some(text) => Ok(Key::Text(text)),
        }
    }
}

/// Rounds as the Python package does, so that both can place the same timer.
pub fn duration(seconds: f64, argument: &str, least_nanoseconds: f64) -> Result<Duration> {
    let nanoseconds = (seconds * 1e9).round_ties_even();
    if seconds >= 0.0 && (least_nanoseconds..u64::MAX as f64).contains(&nanoseconds) {
        return Ok(Duration::from_nanos(nanoseconds as u64));
    }
    Err(Error::argument(format!(
        "`{argument}` must be seconds, from {least_nanoseconds} ns up to 584 years, not {seconds:?}"
    )))
}
