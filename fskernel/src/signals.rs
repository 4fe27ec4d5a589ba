//! Ctrl-C and its like, for the whole process. The first ends the run in good order, and the second
//! waits for nothing. They have threads of their own, so that nothing that hangs can hide them.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{env, thread};

use fskernel_core::{Ending, INTERRUPTED_STATUS, Kernel};
use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use parking_lot::Mutex;
use signal_hook::iterator::Signals;

use crate::hub::Hub;
use crate::interrupt::{self, is_urgent};
use crate::wait::Wait;

/// Set by a program that starts this one, and holds the other end of its standard input. A byte
/// there is as a first Ctrl-C, and so is the end, which means that the caller is gone.
pub const LIFELINE_VARIABLE: &str = "FUSS_LIFELINE";

/// How long the step under way may take after Ctrl-C, before the run ends without it.
const STEP_PATIENCE: Duration = Duration::from_secs(2);
/// The same if a checkpoint depends on it.
const CHECKPOINT_PATIENCE: Duration = Duration::from_secs(60);
/// How long the process may go on when nothing is left to save, as to print into a full pipe.
const EXIT_PATIENCE: Duration = Duration::from_secs(5);
/// The same after a second signal.
const HURRIED_PATIENCE: Duration = Duration::from_secs(2);
/// How long a run may save once its caller is gone, since nobody is left to send a second signal.
const ORPHAN_PATIENCE: Duration = Duration::from_secs(30);
/// A terminal and a wrapper such as `timeout` may both pass on one signal.
const ECHO: Duration = Duration::from_millis(100);

static IS_LISTENING: AtomicBool = AtomicBool::new(false);
static EXIT_DELAYS: AtomicUsize = AtomicUsize::new(0);
/// The run that has yet to finish.
static RUN: Mutex<Weak<Hub>> = Mutex::new(Weak::new());

/// Until [`release`], a signal ends this run. One that is ignored, as under `nohup`, stays so.
pub fn guard(run: &Arc<Hub>, always_heeds_ctrl_c: bool) -> io::Result<()> {
    *RUN.lock() = Arc::downgrade(run);
    listen(always_heeds_ctrl_c)
}

/// From now on a first signal shows in [`interrupt::has_come`], and leaves a few seconds to save.
pub fn listen(always_heeds_ctrl_c: bool) -> io::Result<()> {
    if IS_LISTENING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    survive_the_file_size_limit()?;
    let is_heeded = |&signal: &i32| signal == SIGINT && always_heeds_ctrl_c || !is_ignored(signal);
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded))?;
    spawn("signals", move || {
        for _ in signals.forever() {
            if interrupt::time_since_first() > Some(ECHO) {
                interrupt::note_second();
                thread::sleep(HURRIED_PATIENCE);
                exit();
            }
            end_the_run();
        }
    })
}

/// The run has nothing left to save.
pub fn release() {
    *RUN.lock() = Weak::new();
}

/// While there is one, a first signal does not end the process, though its run has finished.
pub struct ExitDelay(());

impl ExitDelay {
    pub fn begin() -> Self {
        EXIT_DELAYS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for ExitDelay {
    fn drop(&mut self) {
        EXIT_DELAYS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Makes a file at its size limit an error, as on a full disk, and not the end of the process.
pub fn survive_the_file_size_limit() -> io::Result<()> {
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

/// If the caller has given this process a lifeline, sees to it that it does not outlive the caller.
pub fn end_with_caller() -> io::Result<()> {
    if env::var_os(LIFELINE_VARIABLE).is_none() {
        return Ok(());
    }
    spawn("lifeline", || {
        while io::stdin().read_exact(&mut [0]).is_ok() {
            end_the_run();
        }
        end_the_run();
        thread::sleep(ORPHAN_PATIENCE);
        exit();
    })
}

fn end_the_run() {
    let is_first = interrupt::note();
    if !IS_LISTENING.load(Ordering::Relaxed) || is_first && spawn("ending", wind_down).is_err() {
        exit();
    }
}

fn wind_down() {
    let (mut stepping, mut saving, mut leaving) = <(Wait, Wait, Wait)>::default();
    while leaving.length() < EXIT_PATIENCE {
        let run = RUN.lock().upgrade();
        let Some(run) = run else {
            leaving.go_on();
            if EXIT_DELAYS.load(Ordering::Relaxed) > 0 {
                leaving = Wait::default();
                thread::sleep(ECHO);
            }
            continue;
        };
        run.act(|kernel| kernel.end_after_step(Ending::Interrupted));
        if !is_urgent() && run.look(Kernel::is_saving) {
            saving.go_on_for(|| "the modules to save their state".into());
            continue;
        }
        let owes_a_checkpoint = run.look(Kernel::owes_a_checkpoint);
        if !is_urgent() && owes_a_checkpoint && stepping.length() < CHECKPOINT_PATIENCE {
            stepping.go_on_for(|| "the step under way, to write a last checkpoint".into());
            continue;
        }
        if is_urgent() || stepping.length() >= STEP_PATIENCE {
            run.act(|kernel| kernel.end(Ending::Interrupted));
        }
        stepping.go_on();
    }
    exit();
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop)
}

fn exit() -> ! {
    signal_hook::low_level::exit(INTERRUPTED_STATUS.into())
}

#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
