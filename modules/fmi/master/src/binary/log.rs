//! What an FMU says through its logger.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::{self, Write};

/// Of one call.
const MOST_MESSAGES: usize = 50;
const WARNING: c_int = 1;

thread_local! {
    /// Each with its status. They are kept by thread, since not all FMUs pass their environment back.
    static SAID: RefCell<Vec<(c_int, String)>> = const { RefCell::new(Vec::new()) };
}

unsafe extern "C" {
    fn fuss_fmi2_log();
    safe fn fuss_fmi_print_lines_at_once();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fuss_fmi_note(
    _: *mut c_void,
    status: c_int,
    _: *const c_char,
    message: *const c_char,
) {
    if !message.is_null() {
        // SAFETY: the standard has it be a string that ends with a zero.
        let message = unsafe { CStr::from_ptr(message) }.to_string_lossy().trim().to_owned();
        SAID.try_with(|said| {
            let mut said = said.borrow_mut();
            let excess = (said.len() + 1).saturating_sub(MOST_MESSAGES);
            said.drain(..excess);
            said.push((status, message));
        })
        .ok();
    }
}

pub(super) fn for_fmi_2() -> *const c_void {
    fuss_fmi2_log as *const c_void
}

pub(super) fn for_fmi_3() -> *const c_void {
    fuss_fmi_note as *const c_void
}

#[derive(Clone)]
pub struct Log {
    pub module: String,
    /// The launcher then puts the module's name and the time before all that the process prints.
    is_isolated: bool,
    /// The FMU's own.
    pub time: f64,
    /// It repeats what an earlier instance has done, and has said.
    pub is_quiet: bool,
    pub(super) wants_only_faults: bool,
}

impl Log {
    pub fn new(module: &str, is_isolated: bool) -> Self {
        if is_isolated {
            fuss_fmi_print_lines_at_once();
        }
        Self {
            module: module.into(),
            is_isolated,
            time: 0.0,
            is_quiet: false,
            wants_only_faults: false,
        }
    }

    /// Shows what has been said in the last call, or gives it if that `has_failed`.
    pub(super) fn take(&self, has_failed: bool) -> Option<String> {
        let said = SAID.with_borrow_mut(|said| (!said.is_empty()).then(|| std::mem::take(said)))?;
        if has_failed {
            return Some(Vec::from_iter(said.into_iter().map(|(_, message)| message)).join("\n"));
        }
        let (module, time) = (&self.module, self.time);
        for (_, message) in said
            .iter()
            .filter(|(status, _)| !self.is_quiet && (*status >= WARNING || !self.wants_only_faults))
        {
            match self.is_isolated {
                true => _ = writeln!(io::stderr(), "{message}"),
                false => tracing::info!(module, "module `{module}` at time {time}s: {message}"),
            }
        }
        None
    }
}
