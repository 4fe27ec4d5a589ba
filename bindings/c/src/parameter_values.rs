//! The module's parameters, kept in the forms that C is given pointers to.

use std::collections::BTreeMap;
use std::ffi::CString;

use serde_json::Value;

use crate::status::{Error, FussStatus, Result};

pub struct Parameters {
    pub json: CString,
    pub values: BTreeMap<String, Value>,
    /// Those that are texts, as C keeps pointers to them.
    pub texts: BTreeMap<String, CString>,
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
    pub fn refusal(&self, name: &str, expected: &str) -> Error {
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
