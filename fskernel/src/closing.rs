//! From the end of a run to its report: waiting for the modules and the kernel to finish their files.

use std::time::Duration;

use fskernel_core::{Closing, Ending, Kernel};

use crate::hub::Hub;
use crate::wait::Wait;
use crate::{interrupt, process};

/// How long a module that the run needs has to finish its work, once the run is complete.
const PATIENCE: Duration = Duration::from_secs(30);
/// The same for any other, or if the run was cut short.
const SHORT_PATIENCE: Duration = Duration::from_secs(5);

/// `is_running` says whether a module still has a process that the caller has started.
pub fn wait_for_modules(hub: &Hub, is_running: impl Fn(&str) -> bool) {
    let is_complete = hub.look(|kernel| matches!(kernel.ending(), Some(Ending::Completed(_))));
    let mut wait = Wait::default();
    let overdue = loop {
        let mut left = hub.look(Kernel::closing);
        left.retain(|module| module.pid.is_some() || is_running(&module.name));
        match left.iter().find(|module| wait.length() < patience(module, is_complete)) {
            Some(module) => wait.go_on_for(|| format!("module `{}` to finish", module.name)),
            None => break left,
        }
    };
    for module in overdue {
        let name = &module.name;
        tracing::warn!(module = name, "module `{name}` has not finished. Its output may be cut.");
        if module.pid.is_some() && patience(&module, is_complete) == PATIENCE {
            let fault = format!("it had not finished {}s after the run", PATIENCE.as_secs());
            hub.act(|kernel| kernel.note_bad_closing(name, &fault));
        }
    }
}

fn patience(module: &Closing, is_complete: bool) -> Duration {
    let is_stuck = || module.is_busy || module.pid.is_some_and(process::is_suspended);
    match interrupt::has_come() {
        true if interrupt::is_urgent() || is_stuck() => Duration::ZERO,
        false if is_complete && module.is_required && !module.is_busy => PATIENCE,
        _ => SHORT_PATIENCE,
    }
}

pub fn wait_for_files(hub: &Hub) {
    /// After a second signal: enough for files that are not stuck.
    const LAST_CHANCE: Duration = Duration::from_millis(500);
    let mut wait = Wait::default();
    while let Some(file) = hub.file_in_work()
        && !(interrupt::is_urgent() && wait.length() >= LAST_CHANCE)
    {
        wait.go_on_for(|| format!("{file} to be written"));
    }
}
