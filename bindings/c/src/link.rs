//! A link's life: connecting, waiting for phases, and leaving.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::OnceLock;
use std::thread::{self, Thread};

use fuss_client::Target;
use fuss_client::blocking::Member;
use fuss_sdk::dynamic::Fault;

use crate::arguments::FussKey;
use crate::parameter_values::Parameters;
use crate::pointers::{null, place, text};
use crate::sigpipe::Muted;
use crate::status::{Error, FussStatus, Result, c_string, parameter_blamed_by, report};

/// A module's connection to its run.
pub struct FussLink {
    pub(crate) member: Member,
    pub(crate) parameters: Parameters,
    /// The names of the phases that it has joined, in that order. C keeps pointers to them.
    pub(crate) phases: Vec<CString>,
    /// What `fuss_keys` gave last, and the texts that those point to.
    pub(crate) keys: (Vec<FussKey>, Vec<Option<CString>>),
}

/// Rust never frees the main thread's handle, and points only into its middle, which valgrind
/// reports as a possible leak. This points to its start.
static FIRST_THREAD: OnceLock<Thread> = OnceLock::new();

fn no_link() -> Error {
    null("link", "what `fuss_connect` gave")
}

/// The whole body of an exported function that takes a link.
pub unsafe fn with_link(
    function: &str,
    link: *mut FussLink,
    work: impl FnOnce(&mut FussLink) -> Result,
) -> FussStatus {
    report(function, || work(unsafe { link.as_mut() }.ok_or_else(no_link)?))
}

/// Joins a run, waiting for its kernel if need be. On an error `*link` is NULL.
///
/// `name` is the module's in the scenario, or NULL for the one in `FUSS_MODULE`. The kernel is
/// found by `FUSS_KERNEL` and `FUSS_CREDENTIALS`. A scenario's `command` has all that it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_connect(name: *const c_char, link: *mut *mut FussLink) -> FussStatus {
    report("fuss_connect", || {
        let link = unsafe { place(link, "link") }?.write(ptr::null_mut());
        let name = (!name.is_null()).then(|| unsafe { text(name, "name") }).transpose()?;
        let target = Target::new(None, None, None).map_err(Fault::Usage)?;
        FIRST_THREAD.get_or_init(thread::current);
        let _muted = Muted::new();
        let member = Member::connect(name, target, &mut || Ok(()))?;
        let parameters = Parameters::new(c_string(member.parameters()))?;
        *link = Box::into_raw(Box::new(FussLink {
            member,
            parameters,
            phases: Vec::new(),
            keys: Default::default(),
        }));
        Ok(())
    })
}

/// Answers the phase that is open, and waits for the next. The first call ends the declaration.
///
/// Returns `FUSS_OK` with a phase open, or `FUSS_ENDED`, or an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_next_phase(link: *mut FussLink) -> FussStatus {
    let mut has_ended = false;
    let wait = |link: &mut FussLink| {
        let _muted = Muted::new();
        has_ended = !link.member.next_phase(&mut || Ok(()))?;
        Ok(())
    };
    let status = unsafe { with_link("fuss_next_phase", link, wait) };
    if has_ended { FussStatus::FussEnded } else { status }
}

/// Fails the run, whose launcher prints `message` with the module's name. Close the link next.
///
/// If `message` is `fuss_last_error()` and that is about a parameter, it is shown at its line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_fail(link: *mut FussLink, message: *const c_char) -> FussStatus {
    unsafe {
        with_link("fuss_fail", link, |link| {
            let message = text(message, "message")?;
            let _muted = Muted::new();
            link.member.fail(message, &parameter_blamed_by(message));
            Ok(())
        })
    }
}

/// Answers the phase that is open, and frees the link, even if it returns an error.
///
/// If the run is still going on, this waits until the module is next called, and ends the run then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuss_close(link: *mut FussLink) -> FussStatus {
    report("fuss_close", || {
        if link.is_null() {
            return Err(no_link());
        }
        let _muted = Muted::new();
        let mut link = unsafe { Box::from_raw(link) };
        let finished = link.member.finish(&mut || Ok(()));
        // Or else the run would learn only that the module was lost.
        Ok(finished.inspect_err(|fault| _ = link.member.fail(&fault.to_string(), ""))?)
    })
}
