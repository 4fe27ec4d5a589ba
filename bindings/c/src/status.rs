//! How a call's end reaches C: as a code, and a message that is kept for each thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fuss_sdk::dynamic::Fault;

/// How a call went. Errors are negative, and `fuss_last_error` explains them.
///
/// Later releases may add errors, so test for a negative status and not for a list of them.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "C has one namespace for all")]
pub enum FussStatus {
    /// The call did its work.
    FussOk = 0,
    /// From `fuss_next_phase` only: the run has ended in good order.
    FussEnded = 1,
    /// A pointer is NULL, a text is not UTF-8, or a number is out of range.
    FussErrorArgument = -1,
    /// The call makes no sense now, such as a download before the first phase.
    FussErrorUsage = -2,
    /// The block is not declared, or not for this use in this phase.
    FussErrorBlock = -3,
    /// The block or parameter has another type.
    FussErrorType = -4,
    /// The buffer is too small, or the contents have another length than was expected.
    FussErrorLength = -5,
    /// The scenario does not give the parameter.
    FussErrorMissing = -6,
    /// No kernel could be joined, or it was lost.
    FussErrorConnection = -7,
    /// The run has failed, or has dropped this module.
    FussErrorRun = -8,
    /// A bug in FUSS. Close the link.
    FussErrorInternal = -9,
    /// The table has no row with this key.
    FussErrorNoRow = -10,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

pub struct Error {
    status: FussStatus,
    message: String,
    /// The parameter at fault, or empty.
    parameter: String,
}

impl Error {
    pub fn new(status: FussStatus, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), parameter: String::new() }
    }

    pub fn argument(message: String) -> Self {
        Self::new(FussStatus::FussErrorArgument, message)
    }

    /// `subject` is what the call was about, such as a block.
    pub fn about(self, subject: &str, name: &str) -> Self {
        Self { message: format!("{subject} `{name}`: {}", self.message), ..self }
    }

    pub fn in_parameter(self, name: &str) -> Self {
        Self { parameter: name.into(), ..self.about("parameter", name) }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let status = match fault {
            Fault::Block(_) => FussStatus::FussErrorBlock,
            Fault::Type(_) => FussStatus::FussErrorType,
            Fault::Time(_) => FussStatus::FussErrorArgument,
            Fault::Usage(_) => FussStatus::FussErrorUsage,
            Fault::Connection(_) => FussStatus::FussErrorConnection,
            Fault::Run(_) => FussStatus::FussErrorRun,
            Fault::Interrupted(_) => FussStatus::FussErrorInternal,
        };
        Self::new(status, fault.to_string())
    }
}

#[derive(Default)]
struct LastError {
    message: CString,
    parameter: String,
}

thread_local! {
    // Use only `try_with`: this is gone by the time that `atexit` handlers run.
    static LAST_ERROR: RefCell<LastError> = RefCell::default();
}

/// The whole body of an exported function. No panic gets past it.
pub fn report(function: &str, work: impl FnOnce() -> Result) -> FussStatus {
    let error = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return FussStatus::FussOk,
        Ok(Err(error)) => error,
        Err(panic) => {
            let literal = panic.downcast_ref::<&str>().copied();
            let text = literal.or(panic.downcast_ref::<String>().map(String::as_str));
            let message = format!("FUSS has a bug: {}", text.unwrap_or("it panicked"));
            Error::new(FussStatus::FussErrorInternal, message)
        }
    };
    let message = c_string(&format!("{function}: {}", error.message));
    LAST_ERROR
        .try_with(|last| last.replace(LastError { message, parameter: error.parameter }))
        .ok();
    error.status
}

/// Empty unless `message` is the last error, and that was about a parameter.
pub fn parameter_blamed_by(message: &str) -> String {
    let blamed = LAST_ERROR.try_with(|last| {
        let last = last.borrow();
        (last.message.as_bytes() == message.as_bytes()).then(|| last.parameter.clone())
    });
    blamed.ok().flatten().unwrap_or_default()
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// The message of this thread's last error, which lasts until its next one. It is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fuss_last_error() -> *const c_char {
    let message = LAST_ERROR.try_with(|last| last.borrow().message.as_ptr());
    message.unwrap_or(c"no message is kept once the thread is exiting".as_ptr())
}
