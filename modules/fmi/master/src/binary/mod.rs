//! An instance of an FMU's library, with the same calls for FMI 2 and 3. All unsafe code is here and in
//! the files beside this one. Each call trusts the library to have the signature that the standard gives.
#![allow(unsafe_code)]

mod log;
mod state;
mod values;

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};

use fuss_sdk::Result;
use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

pub use self::log::Log;
pub use self::state::in_a_copy;
use crate::archive::Unpacked;
use crate::description::{Description, Type, Version};

const DISCARD: c_int = 2;
const IN_URIS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

type Handle = *mut c_void;
/// Null if the library lacks it.
type Address = *const c_void;

/// Calls a function of the library with the instance and these arguments, and gives its status.
macro_rules! call {
    ($self:ident, $address:expr $(, $argument:expr => $type:ty)*) => {
        match $address {
            address if address.is_null() => $crate::binary::MISSING,
            // SAFETY: the types are those of the standard's header, and the pointers outlive the call.
            address => unsafe {
                let function: unsafe extern "C" fn($crate::binary::Handle $(, $type)*) -> std::ffi::c_int = std::mem::transmute(address);
                function($self.handle $(, $argument)*)
            },
        }
    };
}
use call;
const MISSING: c_int = -1;

pub struct Instance {
    handle: Handle,
    version: Version,
    /// It is never closed, since many FMUs leave threads or exit handlers behind.
    library: &'static Library,
    do_step: Address,
    /// By type.
    getters: [Address; 13],
    setters: [Address; 13],
    pub log: Log,
    pub uses_events: bool,
    is_running: bool,
    /// After a fatal error, the standard allows no further call.
    is_broken: bool,
    _callbacks: Box<Callbacks>,
    _files: Unpacked,
}

// SAFETY: the standard lets any thread call an instance, so long as only one does at a time.
unsafe impl Send for Instance {}

/// FMI 2's.
#[repr(C)]
struct Callbacks {
    logger: Address,
    allocate: unsafe extern "C" fn(usize, usize) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void),
    step_finished: Address,
    environment: Address,
}

/// How a step has ended.
#[derive(Default)]
pub struct Stepped {
    /// The time that it has got to, if it has stopped short.
    pub early_at: Option<f64>,
    pub has_event: bool,
    pub is_finished: bool,
}

#[derive(Default)]
pub struct Updated {
    pub needs_another: bool,
    pub is_finished: bool,
    pub next_event: Option<f64>,
}

impl Instance {
    /// `library` is its path among the `files`.
    pub fn new(
        description: &Description,
        (files, library): (Unpacked, &Path),
        uses_events: bool,
        log: Log,
    ) -> Result<Self> {
        // SAFETY: loading runs the library's own initialisers, which is what the user has asked for.
        let opened =
            unsafe { Library::open(Some(files.path().join(library)), RTLD_LAZY | RTLD_LOCAL) };
        let library = opened.map_err(|error| {
            let cause =
                std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
            let cause = cause.replace(&format!("{}/", files.path().display()), "");
            let advice = match cause.contains("symbol: Py") || cause.contains("symbol: _Py") {
                true => "It needs Python in its process, so use the `fuss` of the Python package.",
                false => "Install what it needs, or export it for this system.",
            };
            format!("its library cannot be loaded: {cause}. {advice}")
        })?;
        let callbacks = Callbacks {
            logger: log::for_fmi_2(),
            allocate: libc::calloc,
            free: libc::free,
            step_finished: null(),
            environment: null(),
        };
        let mut it = Self {
            handle: null_mut(),
            version: description.version,
            library: Box::leak(Box::new(library)),
            do_step: null(),
            getters: [null(); 13],
            setters: [null(); 13],
            log,
            uses_events,
            is_running: false,
            is_broken: false,
            _callbacks: Box::new(callbacks),
            _files: files,
        };
        it.do_step = it.find("DoStep");
        it.getters = Type::ALL.map(|kind| it.find(&format!("Get{}", it.name_of(kind))));
        it.setters = Type::ALL.map(|kind| it.find(&format!("Set{}", it.name_of(kind))));
        // Some say that they have event mode, and then refuse it.
        it.uses_events = uses_events && it.instantiate(description, true).is_ok();
        if !it.uses_events {
            it.instantiate(description, false)?;
        }
        it.ask_for_faults(&description.fault_categories).map(|()| it)
    }

    fn instantiate(&mut self, description: &Description, uses_events: bool) -> Result {
        let resources = self._files.path().join("resources");
        let resources = resources.as_os_str().as_encoded_bytes();
        let (name, token) = (CString::new(&*self.log.module)?, CString::new(&*description.token)?);
        let function =
            if self.version == Version::Two { "Instantiate" } else { "InstantiateCoSimulation" };
        let address = self.find(function);
        self.check(function, if address.is_null() { MISSING } else { 0 })?;
        type Text = *const c_char;
        // SAFETY: as in `call`. The callbacks live as long as the instance.
        self.handle = unsafe {
            if self.version == Version::Two {
                const CO_SIMULATION: c_int = 1;
                let uri = CString::new(format!("file://{}", percent_encode(resources, IN_URIS)))?;
                let make: unsafe extern "C" fn(
                    Text,
                    c_int,
                    Text,
                    Text,
                    *const Callbacks,
                    c_int,
                    c_int,
                ) -> Handle = std::mem::transmute(address);
                make(
                    name.as_ptr(),
                    CO_SIMULATION,
                    token.as_ptr(),
                    uri.as_ptr(),
                    &*self._callbacks,
                    0,
                    0,
                )
            } else {
                let path = CString::new([resources, b"/"].concat())?;
                let make: unsafe extern "C" fn(
                    Text,
                    Text,
                    Text,
                    bool,
                    bool,
                    bool,
                    bool,
                    *const u32,
                    usize,
                    Address,
                    Address,
                    Address,
                ) -> Handle = std::mem::transmute(address);
                let returns_early = uses_events && description.abilities.returns_early;
                make(
                    name.as_ptr(),
                    token.as_ptr(),
                    path.as_ptr(),
                    false,
                    false,
                    uses_events,
                    returns_early,
                    null(),
                    0,
                    null(),
                    log::for_fmi_3(),
                    null(),
                )
            }
        };
        self.check(function, if self.handle.is_null() { 3 } else { 0 })
    }

    /// Some FMUs say why they have failed only if they are asked to.
    fn ask_for_faults(&mut self, categories: &[String]) -> Result {
        let categories = categories
            .iter()
            .map(|it| CString::new(&**it))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let pointers = Vec::from_iter(categories.iter().map(|it| it.as_ptr()));
        if !pointers.is_empty() {
            self.log.wants_only_faults = true;
            // It is no loss if this fails. A `bool` of FMI 3 is passed as the same register.
            call!(self, self.find("SetDebugLogging"), 1 => c_int, pointers.len() => usize, pointers.as_ptr() => *const *const c_char);
            self.log.take(false);
        }
        Ok(())
    }

    fn prefix(&self) -> &'static str {
        if self.version == Version::Two { "fmi2" } else { "fmi3" }
    }

    fn name_of(&self, kind: Type) -> String {
        match (self.version, kind) {
            (Version::Two, Type::Float64) => "Real".into(),
            (Version::Two, Type::Int32) => "Integer".into(),
            _ => format!("{kind:?}"),
        }
    }

    fn find(&self, function: &str) -> Address {
        // SAFETY: only the address is taken.
        let symbol = unsafe { self.library.get::<Address>(format!("{}{function}", self.prefix())) };
        symbol.map_or(null(), |symbol| *symbol)
    }

    /// A warning is no failure. The error has what the FMU has said of it.
    fn check(&mut self, function: &str, status: c_int) -> Result {
        let has_failed = !(0..DISCARD).contains(&status);
        let said = self.log.take(has_failed);
        if !has_failed {
            return Ok(());
        }
        (self.is_running, self.is_broken) = (false, status > 3);
        let prefix = self.prefix();
        Err(match (status, said) {
            (MISSING, _) => format!("its library has no function {prefix}{function}"),
            (_, Some(said)) => format!("{prefix}{function} has failed: {said}"),
            (DISCARD, None) => format!(
                "{prefix}{function} was discarded, with no message. A shorter `step` may help."
            ),
            (_, None) => format!("{prefix}{function} has failed, with no message"),
        }
        .into())
    }

    /// One that takes nothing but the instance, such as `EnterEventMode`.
    pub fn plain(&mut self, function: &str) -> Result {
        let status = call!(self, self.find(function));
        self.is_running |= function == "ExitInitializationMode";
        self.check(function, status)
    }

    /// FMI 2 has a call of its own for the experiment, which comes before the start values.
    pub fn set_up(&mut self, start: f64, tolerance: Option<f64>) -> Result {
        if self.version == Version::Three {
            return Ok(());
        }
        let (has_tolerance, tolerance) = (tolerance.is_some().into(), tolerance.unwrap_or(0.0));
        let status = call!(self, self.find("SetupExperiment"), has_tolerance => c_int, tolerance => f64, start => f64, 0 => c_int, 0.0 => f64);
        self.check("SetupExperiment", status)
    }

    pub fn enter_initialisation(&mut self, start: f64, tolerance: Option<f64>) -> Result {
        const FUNCTION: &str = "EnterInitializationMode";
        if self.version == Version::Two {
            return self.plain(FUNCTION);
        }
        let status = call!(self, self.find(FUNCTION), tolerance.is_some() => bool, tolerance.unwrap_or(0.0) => f64, start => f64, false => bool, 0.0 => f64);
        self.check(FUNCTION, status)
    }

    pub fn step(&mut self, from: f64, to: f64) -> Result<Stepped> {
        let (mut stepped, mut is_early, mut reached) = (Stepped::default(), false, to);
        let mut status = match self.version {
            Version::Two => call!(self, self.do_step, from => f64, to - from => f64, 1 => c_int),
            Version::Three => call!(
                self, self.do_step, from => f64, to - from => f64, true => bool, &raw mut stepped.has_event => *mut bool,
                &raw mut stepped.is_finished => *mut bool, &raw mut is_early => *mut bool, &raw mut reached => *mut f64
            ),
        };
        if status == DISCARD && self.version == Version::Two {
            const LAST_SUCCESSFUL_TIME: c_int = 2;
            const TERMINATED: c_int = 3;
            let mut is_finished = 0;
            if call!(self, self.find("GetBooleanStatus"), TERMINATED => c_int, &raw mut is_finished => *mut c_int)
                == 0
                && is_finished != 0
            {
                call!(self, self.find("GetRealStatus"), LAST_SUCCESSFUL_TIME => c_int, &raw mut reached => *mut f64);
                (stepped.is_finished, is_early, status) = (true, true, 0);
            }
        }
        self.check("DoStep", status)
            .map(|()| Stepped { early_at: is_early.then_some(reached), ..stepped })
    }

    pub fn update_discrete_states(&mut self) -> Result<Updated> {
        const FUNCTION: &str = "UpdateDiscreteStates";
        let (mut updated, mut unused, mut has_next, mut next) =
            (Updated::default(), [false; 2], false, 0.0);
        let status = call!(
            self, self.find(FUNCTION), &raw mut updated.needs_another => *mut bool, &raw mut updated.is_finished => *mut bool,
            &raw mut unused[0] => *mut bool, &raw mut unused[1] => *mut bool, &raw mut has_next => *mut bool, &raw mut next => *mut f64
        );
        self.check(FUNCTION, status)
            .map(|()| Updated { next_event: has_next.then_some(next), ..updated })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.is_running {
            self.plain("Terminate").ok();
        }
        let free = self.find("FreeInstance");
        if !self.handle.is_null() && !self.is_broken && !free.is_null() {
            // SAFETY: as in `call`. The handle is not used again.
            unsafe {
                std::mem::transmute::<Address, unsafe extern "C" fn(Handle)>(free)(self.handle)
            }
        }
    }
}
