//! The parts of the protocol that a kernel or a module may be too old to know. Fields that are not
//! known are skipped, so one that would change a result needs a name here.

use crate::kernel::join_phase::Place;
use crate::kernel::{Achieved, BlockKind, Declaration, JoinPhase};

/// `Declaration.catches_up`.
pub const CATCHING_UP: &str = "catching-up";
/// Event phases, `Achieved.wake_at_ns`, and waking on a value or a table.
pub const EVENTS: &str = "events";
/// `Change.after_ns`.
pub const DELAYS: &str = "delays";
/// `Declaration.handles_rounds` and `Achieved.another_round`.
pub const LOOPS: &str = "loops";
/// `Registered.seed`.
pub const SEED: &str = "seed";
/// `Block.keyed_by_text` and `Payload.name`.
pub const TEXT_KEYS: &str = "text-keys";
/// `Block.unit`.
pub const UNITS: &str = "units";
/// `Achieved.replaces`.
pub const WHOLE_TABLES: &str = "whole-tables";
/// `Registered.instances` and `Declaration.instances`.
pub const INSTANCES: &str = "instances";

/// Those of this release, for `Register` and `Registered`.
pub fn known() -> Vec<String> {
    [CATCHING_UP, EVENTS, DELAYS, LOOPS, SEED, TEXT_KEYS, UNITS, WHOLE_TABLES, INSTANCES]
        .map(String::from)
        .into()
}

/// Those without which a kernel would run this module wrongly.
pub fn needed_by(declaration: &Declaration) -> impl Iterator<Item = &'static str> + use<> {
    let has_events = |join: &JoinPhase| {
        let mut blocks = join.wakes_on.iter().flat_map(|&it| declaration.blocks.get(it as usize));
        matches!(join.place, Some(Place::Event(_)))
            || blocks.any(|block| block.kind() != BlockKind::Channel)
    };
    those([
        (CATCHING_UP, declaration.catches_up),
        (EVENTS, declaration.phases.iter().any(has_events)),
        (LOOPS, declaration.handles_rounds),
        (TEXT_KEYS, declaration.blocks.iter().any(|block| block.keyed_by_text)),
        (UNITS, declaration.blocks.iter().any(|block| !block.unit.is_empty())),
        (INSTANCES, declaration.instances > 0),
    ])
}

/// Those without which a kernel would take this answer wrongly.
pub fn needed_for(answer: &Achieved) -> impl Iterator<Item = &'static str> + use<> {
    those([
        (EVENTS, answer.wake_at_ns.is_some()),
        (DELAYS, answer.changes.iter().any(|change| change.after_ns > 0)),
        (LOOPS, answer.another_round),
        (WHOLE_TABLES, !answer.replaces.is_empty()),
    ])
}

fn those<const N: usize>(
    features: [(&'static str, bool); N],
) -> impl Iterator<Item = &'static str> {
    features.into_iter().filter_map(|(name, is_needed)| is_needed.then_some(name))
}
