//! Waiting at the end of a run, and saying for what.

use std::thread;
use std::time::Duration;

use crate::interrupt;

/// Most waits are brief, so the naps start short.
const SHORTEST_NAP: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(20);
/// A wait is reported after this long, and again each time it has doubled.
const FIRST_REPORT: Duration = Duration::from_secs(1);

/// It counts its own naps, so that time in which the process was suspended is left out.
#[derive(Default)]
pub struct Wait {
    length: Duration,
    reported: Duration,
}

impl Wait {
    pub fn length(&self) -> Duration {
        self.length
    }

    pub fn go_on(&mut self) {
        let nap = (self.length / 8).clamp(SHORTEST_NAP, LONGEST_NAP);
        thread::sleep(nap);
        self.length += nap;
    }

    pub fn go_on_for(&mut self, what: impl FnOnce() -> String) {
        self.go_on();
        if self.length >= FIRST_REPORT.max(self.reported * 2) {
            self.reported = self.length;
            let advice = if interrupt::has_come() { ". Ctrl-C again ends it at once." } else { "" };
            let seconds = self.length.as_secs();
            tracing::info!("{seconds} s into its ending, the run waits for {}{advice}", what());
        }
    }
}
