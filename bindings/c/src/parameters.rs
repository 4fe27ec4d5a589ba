//! The module's `parameters` in the scenario.

use std::ffi::c_char;

use serde_json::Value;

use crate::link::{FussLink, with_link};
use crate::pointers::{place, text};
use crate::status::FussStatus;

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
