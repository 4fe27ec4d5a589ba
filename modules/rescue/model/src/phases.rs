//! The phases of a step, in the order in which they run. A new module can join any of them, or
//! hang a phase of its own on [`TRAFFIC`] with a tightness between two of theirs. Before it,
//! [`PERCEIVE`] has 10, [`SENSE`] 30, [`THINK`] 50, [`DISPATCH`] 70 and [`INJURE`] 90. After it,
//! [`WORK`] has 90, [`COLLAPSE`] 50 and [`SCORE`] 10.

use std::time::Duration;

use fuss_sdk::Phase;

/// Once the city has been built, proxies open their ports.
pub const OPEN_PORTS: &str = "open-ports";

/// Who sees what.
pub const PERCEIVE: &str = "perceive";
/// Proxies send their agents' senses.
pub const SENSE: &str = "sense";
/// Agents and civilians give their commands.
pub const THINK: &str = "think";
/// Commands that do not count are dropped.
pub const DISPATCH: &str = "dispatch";
/// Burials, new injuries, and the course of old ones.
pub const INJURE: &str = "injure";
/// The timer: moving, loading and unloading.
pub const TRAFFIC: &str = "traffic";
/// Clearing, digging, beds, speech and fire.
pub const WORK: &str = "work";
/// The earthquake and its aftershocks.
pub const COLLAPSE: &str = "collapse";
/// The score, and the end of the run.
pub const SCORE: &str = "score";

/// One of the phases above, with its place.
pub fn placed(name: &str) -> Phase {
    match name {
        OPEN_PORTS => Phase::after(name, Phase::SETUP, 50),
        PERCEIVE => Phase::before(name, TRAFFIC, 10),
        SENSE => Phase::before(name, TRAFFIC, 30),
        THINK => Phase::before(name, TRAFFIC, 50),
        DISPATCH => Phase::before(name, TRAFFIC, 70),
        INJURE => Phase::before(name, TRAFFIC, 90),
        TRAFFIC => Phase::timer(name, Duration::from_secs(60)),
        WORK => Phase::after(name, TRAFFIC, 90),
        COLLAPSE => Phase::after(name, TRAFFIC, 50),
        SCORE => Phase::after(name, TRAFFIC, 10),
        _ => Phase::named(name),
    }
}
