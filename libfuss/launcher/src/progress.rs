//! Showing how far a long run has got, at a terminal or to the program that started it.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use fskernel_core::{Kernel, Limits};
use humantime::format_duration;
use serde_json::json;

use crate::{Run, caller};

/// A shorter run shows nothing.
const FIRST_AFTER: Duration = Duration::from_secs(2);
const EVERY: Duration = Duration::from_millis(500);
const ERASE_LINE: &str = "\x1b[K";

/// Returns when the run has ended.
pub fn show(run: &Run) {
    let is_watched = io::stderr().is_terminal() && !fskernel::logs_are_json() && is_in_foreground();
    if !(is_watched || caller::is_listening()) || run.has_ended(FIRST_AFTER) {
        return;
    }
    // The cursor goes back to the line's start, so that any message takes the line's place.
    let print = |line: &str| match is_watched {
        true => {
            _ = io::stderr().write_all(format!("\x1b[?7l{line}{ERASE_LINE}\x1b[?7h\r").as_bytes())
        }
        false => caller::tell(json!({ "progress": line })),
    };
    let mut first = None;
    while !run.has_ended(EVERY) {
        if run.look(|kernel| kernel.state() == fuss_proto::kernel::status::State::Running) {
            let (steps, time, limits) = run.look(Kernel::progress);
            let share = share_done(steps, time, limits);
            let (since, from) = *first.get_or_insert((Instant::now(), share.unwrap_or(0.0)));
            print(&line(
                steps,
                time,
                share,
                share.map_or(0.0, |share| share - from) / since.elapsed().as_secs_f64(),
            ));
        }
    }
    first.into_iter().for_each(|_| print(""));
}

fn is_in_foreground() -> bool {
    rustix::termios::tcgetpgrp(io::stderr()).is_ok_and(|group| group == rustix::process::getpgrp())
}

fn share_done(steps: u64, time: Duration, limits: Limits) -> Option<f64> {
    let shares = [
        limits.steps.map(|most| steps as f64 / most as f64),
        limits.until.map(|end| time.div_duration_f64(end)),
    ];
    shares.into_iter().flatten().reduce(f64::max).map(|share| share.min(1.0))
}

/// `rate` is the share that a second adds.
fn line(steps: u64, time: Duration, share: Option<f64>, rate: f64) -> String {
    let rounded = if time.as_secs() > 0 { Duration::from_secs(time.as_secs()) } else { time };
    let place = format!("step {steps}, time {}", format_duration(rounded));
    let Some(share) = share else { return place };
    let left = Duration::try_from_secs_f64(((1.0 - share) / rate).ceil()).ok();
    let left =
        left.map(|left| format!(", about {} to go", format_duration(left))).unwrap_or_default();
    format!("{:.0}%  {place}{left}", (100.0 * share).floor())
}

#[test]
fn the_nearer_limit_counts() {
    let (hour, limits) = (
        Duration::from_secs(3600),
        Limits { steps: Some(40), until: Some(Duration::from_secs(36_000)) },
    );
    assert_eq!(
        line(10, hour, share_done(10, hour, limits), 0.01),
        "25%  step 10, time 1h, about 1m 15s to go"
    );
    assert_eq!(line(1, hour, share_done(1, hour, limits), 0.0), "10%  step 1, time 1h");
    assert_eq!(line(1, hour, share_done(1, hour, Limits::default()), 0.0), "step 1, time 1h");
}
