//! Turning a panic into an error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Result;

/// A module's panic is that module's failure, in whichever process it runs.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let literal = panic.downcast_ref::<&str>().copied();
        let text = literal.or(panic.downcast_ref::<String>().map(String::as_str));
        Err(format!("it panicked: {}", text.unwrap_or("with no message")).into())
    })
}
