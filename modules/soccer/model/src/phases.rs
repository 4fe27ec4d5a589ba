//! The phases of a match, in the order in which they run. A new module can join any of them, or
//! hang a phase of its own on [`FIELD`] with a tightness between two of theirs. After it,
//! [`REFEREE`] has 100, [`COACH`] 75 and [`PUBLISH`] 50. Before it, [`PLAYER`] has 50, [`ACT`] 75
//! and [`REFEREE_BEFORE`] 100.

use fuss_sdk::Phase;

use crate::blocks::REQUESTS;

/// Once the field has written the settings and the world, player proxies open their ports...
#[doc(hidden)]
pub const OPEN_PORTS: &str = "open-ports";
/// ...and then the logs are opened, so that a server that cannot start spoils no files.
#[doc(hidden)]
pub const OPEN_LOGS: &str = "open-logs";

/// Player proxies upload the cycle's commands.
pub const PLAYER: &str = "player";
/// The field applies kicks, tackles, catches and moves.
pub const ACT: &str = "act";
/// The referee judges those, before anything moves.
pub const REFEREE_BEFORE: &str = "referee-before";
/// The timer: dashes, turns, motion, collisions and stamina.
pub const FIELD: &str = "field";
/// The referee judges the new positions.
pub const REFEREE: &str = "referee";
/// Player types at kick-off, and coaches' queued messages.
pub const COACH: &str = "coach";
/// Senses, monitor frames and logs.
pub const PUBLISH: &str = "publish";
/// A commentator puts into words what an analyst has just found.
pub const COMMENT: &str = "comment";

/// The field serves its part of a request: joins, and moves by hand.
pub const REQUEST: &str = "request";
/// The referee serves its part: play modes, free kicks and cards.
pub const REQUEST_REFEREE: &str = "request-referee";
/// The coach module serves its part: coaches, substitutions and advice.
pub const REQUEST_COACH: &str = "request-coach";
/// Player proxies answer, and pass on the news.
pub const REPLY: &str = "reply";
/// A monitor is answered last, so that its command is in force for whatever a player sends next.
#[doc(hidden)]
pub const REPLY_MONITORS: &str = "reply-monitors";

/// The phases of a cycle, in their order. Their places follow from it, and the arena goes by it.
#[doc(hidden)]
pub const CYCLE: [&str; 7] = [PLAYER, ACT, REFEREE_BEFORE, FIELD, REFEREE, COACH, PUBLISH];

/// One of the phases above, with its place. The field gives the timer's.
pub fn placed(name: &str) -> Phase {
    match name {
        OPEN_PORTS => Phase::after(name, Phase::SETUP, 100),
        OPEN_LOGS => Phase::after(name, Phase::SETUP, 50),
        COMMENT => Phase::after(name, PUBLISH, 50),
        REQUEST => Phase::request(name, REQUESTS),
        REQUEST_REFEREE => Phase::after(name, REQUEST, 100),
        REQUEST_COACH => Phase::after(name, REQUEST, 75),
        REPLY => Phase::after(name, REQUEST, 50),
        REPLY_MONITORS => Phase::after(name, REQUEST, 25),
        _ => placed_in_cycle(name).unwrap_or_else(|| Phase::named(name)),
    }
}

/// The timer's neighbours have a tightness of 100, and each that is further from it 25 less.
fn placed_in_cycle(name: &str) -> Option<Phase> {
    let position = |name| Some(CYCLE.iter().position(|&phase| phase == name)? as i32);
    match position(name)? - position(FIELD)? {
        0 => None,
        after @ 1.. => Some(Phase::after(name, FIELD, 125 - 25 * after)),
        before => Some(Phase::before(name, FIELD, 125 + 25 * before)),
    }
}
