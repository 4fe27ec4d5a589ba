//! Asking for a time to wake at, in languages whose times are floats of seconds.

use std::time::Duration;

use fuss_proto::NEVER;

use super::{Fault, Member, Result};
use crate::phase::nanoseconds;

impl Member {
    /// `now` is the time as the caller knows it. Rounding never turns that into the past, or a later
    /// time into the present, at which a module that waits for it would be woken for ever.
    pub fn wake_at(&mut self, seconds: f64, now: f64) -> Result {
        let (now_ns, time_ns) = (nanoseconds(self.cycle()?.time()), rounded(seconds)?);
        self.wake_at_ns(match seconds {
            _ if seconds == now => now_ns,
            _ if seconds > now => time_ns.max(now_ns.saturating_add(1)),
            _ => time_ns,
        })
    }

    pub fn interval(&self) -> Result<f64> {
        let interval = self.cycle()?.interval().map_err(|error| Fault::Usage(error.to_string()))?;
        Ok(nanoseconds(interval) as f64 / 1e9)
    }

    pub fn wake_in(&mut self, seconds: f64) -> Result {
        let wait_ns = rounded(seconds)?.max((seconds > 0.0).into());
        self.wake_at_ns(nanoseconds(self.cycle()?.time()).saturating_add(wait_ns))
    }

    fn wake_at_ns(&mut self, time_ns: u64) -> Result {
        let (replica, join) = self.open()?;
        let checked = replica.check_alarm(join, Duration::from_nanos(time_ns));
        checked.map_err(|error| Fault::Time(error.to_string()))?;
        self.answer_mut().map(|answer| answer.wake_at_ns = Some(time_ns))
    }
}

fn rounded(seconds: f64) -> Result<u64> {
    match (seconds * 1e9).round_ties_even() {
        f64::INFINITY => Ok(NEVER),
        count if (0.0..NEVER as f64).contains(&count) => Ok(count as u64),
        count if count < 0.0 => {
            Err(Fault::Time(format!("{seconds:?} s is in the past. Ask for now or later.")))
        }
        _ => Err(Fault::Time(format!(
            "{seconds:?} is no time to wake at. Give seconds up to 584 years, or infinity for never."
        ))),
    }
}
