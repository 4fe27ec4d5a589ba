//! The module's `parameters` in the scenario.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};

use serde_json::Value;

use crate::link::{FussLink, with_link};
use crate::pointers::{place, text};
use crate::status::{Error, FussStatus, Result};

pub struct Parameters {
    json: CString,
    values: BTreeMap<String, Value>,
    /// Those that are texts, as C keeps pointers to them.
    texts: BTreeMap<String, CString>,
}

impl Parameters {
    pub fn new(json: CString) -> Result<Self> {
        let values: BTreeMap<String, Value> =
            serde_json::from_slice(json.as_bytes()).map_err(|error| {
                let message = format!("the kernel's parameters are no JSON object: {error}");
                Error::new(FussStatus::FussErrorConnection, message)
            })?;
        let texts = values
            .iter()
            .filter_map(|(name, value)| Some((name.clone(), CString::new(value.as_str()?).ok()?)))
            .collect();
        Ok(Self { json, values, texts })
    }

    /// Why `name` did not give what was expected.
    fn refusal(&self, name: &str, expected: &str) -> Error {
        let error = match self.values.get(name) {
            Some(value) => {
                Error::new(FussStatus::FussErrorType, format!("expected {expected}, not {value}"))
            }
            None => {
                let given: Vec<_> = self.values.keys().map(|name| format!("`{name}`")).collect();
                let given = if given.is_empty() { "none".into() } else { given.join(", ") };
                let message = format!("expected {expected}, but the scenario gives only: {given}");
                Error::new(FussStatus::FussErrorMissing, message)
            }
        };
        error.in_parameter(name)
    }
}

/// Gives a parameter that is a number. With `FUSS_ERROR_MISSING`, `*number` keeps your default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_parameter_number(
    link: *mut FussLink,
    name: *const c_char,
    number: *mut f64,
) -> FussStatus {
    unsafe {
        with_link("fuss_parameter_number", link, |FussLink { parameters, .. }| {
            let name = text(name, "name")?;
            let number = place(number, "number").map_err(|error| error.about("parameter", name))?;
            let found = parameters.values.get(name).and_then(Value::as_f64);
            number.write(found.ok_or_else(|| parameters.refusal(name, "a number"))?);
            Ok(())
        })
    }
}

/// Gives a parameter that is a text. With `FUSS_ERROR_MISSING`, `*string` keeps your default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_parameter_text(
    link: *mut FussLink,
    name: *const c_char,
    string: *mut *const c_char,
) -> FussStatus {
    unsafe {
        with_link("fuss_parameter_text", link, |FussLink { parameters, .. }| {
            let name = text(name, "name")?;
            let string = place(string, "string").map_err(|error| error.about("parameter", name))?;
            let found = parameters.texts.get(name);
            string.write(found.ok_or_else(|| parameters.refusal(name, "a text"))?.as_ptr());
            Ok(())
        })
    }
}

/// Gives all parameters, as a JSON object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_parameters(
    link: *mut FussLink,
    json: *mut *const c_char,
) -> FussStatus {
    unsafe {
        with_link("fuss_parameters", link, |link| {
            place(json, "json")?.write(link.parameters.json.as_ptr());
            Ok(())
        })
    }
}
