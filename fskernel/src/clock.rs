//! The kernel's wall time, which stands still while its process is suspended.

use std::time::{Duration, Instant};

/// A thread that wakes later than this was not just kept waiting by others.
const SUSPENSION: Duration = Duration::from_millis(250);
/// What one counts for. It is more than nothing, so that time passes on any machine.
const COUNTED: Duration = Duration::from_millis(10);

pub struct Clock {
    /// The moment that is time zero, which each suspension moves on.
    zero: Instant,
    now: Duration,
    /// When a thread is sure to read the clock, if any is.
    pub alarm: Option<Duration>,
}

impl Clock {
    pub fn new(zero: Instant) -> Self {
        Self { zero, now: Duration::ZERO, alarm: None }
    }

    /// It never goes back, though another thread may have come first with a later `moment`.
    pub fn read(&mut self, moment: Instant) -> Duration {
        let mut time = moment.saturating_duration_since(self.zero).max(self.now);
        if self.alarm.is_some_and(|alarm| time > alarm.max(self.now) + SUSPENSION) {
            self.zero += time - self.now - COUNTED;
            time = self.now + COUNTED;
        }
        self.now = time;
        time
    }

    pub fn moment_of(&self, time: Duration) -> Instant {
        self.zero + time
    }
}

#[test]
fn only_time_in_which_the_alarm_could_not_ring_is_left_out() {
    let (zero, ms) = (Instant::now(), Duration::from_millis);
    let mut clock = Clock::new(zero);
    assert_eq!(clock.read(zero + ms(5000)), ms(5000));
    clock.alarm = Some(ms(5050));
    assert_eq!(clock.read(zero + ms(5020)), ms(5020));
    assert_eq!(clock.read(zero + ms(9000)), ms(5030));
    assert_eq!(clock.read(zero + ms(9100)), ms(5130));
    assert_eq!(clock.read(zero + ms(8000)), ms(5130));
}
